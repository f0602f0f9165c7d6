"""`check` and `rule` on the command line."""

import codecs
import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from formspec_anim import FormspecError, check
from formspec_anim.cli import cli
from formspec_anim.lint.report import full_text
from formspec_anim.media.scene.recording import RecordedForm, write_recording

HEAD = "formspec_version[6]size[8,5]"
BROKEN = HEAD + "\nlabel[1,1;Rest; sail]\nbutton[1,3;3,1;quit;Go]\n"


@pytest.fixture(autouse=True)
def form(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (path := tmp_path / "a.formspec").write_text(BROKEN)
    return path


def run(*words, **more):
    return CliRunner().invoke(cli, words, catch_exceptions=False, **more)


def found(*words, **more):
    return json.loads(run("check", "--format", "json", *words, **more).stdout)


def codes(*words):
    return [each["code"] for each in found(*words)]


def test_the_full_format():
    done = run("check", "a.formspec", "--select", "syntax")
    assert done.exit_code == 1
    assert done.stdout.splitlines() == [
        "error[unescaped-semicolon] [*]: this `;` starts another parameter, so the client drops "
        "label[]",
        " --> a.formspec:2:15",
        "  |",
        "2 | label[1,1;Rest; sail]",
        "  |               ^",
        "help: write `\\;` in text, as core.formspec_escape() does",
        "",
        "Found 1 error in 1 file. --fix fixes 1.",
    ]


def test_an_excerpt_is_a_window_with_its_carets_under_the_fault():
    filler = "box[0,0;1,1;red]" * 40
    text = HEAD + filler + "label[1,2;\x1b(c@red)港]box[1,1;1,1;gren]" + filler
    *_, line, carets, _ = full_text(check(text, select="bad-color")[0]).splitlines()
    assert len(line) <= 100
    assert line.startswith("1 | ...")
    assert line.endswith("...")
    assert "␛(c@red)" in line
    assert carets.index("^^^^") == line.index("gren") + 1  # the wide character takes two columns


def test_the_formats_for_programs():
    first = found("a.formspec")[0]
    place = {"file": "a.formspec", "line": 2, "column": 15, "offset": BROKEN.index("; sail")}
    assert first.items() >= (place | {"severity": "error", "fixable": True}).items()
    concise = run("check", "a.formspec", "--format", "concise").stdout
    assert concise.startswith("a.formspec:2:15: error[unescaped-semicolon]: ")
    error, warning = run("check", "a.formspec", "--format", "github").stdout.splitlines()
    assert error.startswith("::error file=a.formspec,line=2,col=15,title=unescaped-semicolon::")
    assert warning.startswith("::warning ")


def test_selection_and_exit_status():
    assert codes("a.formspec", "--ignore", "syntax") == ["reserved-name"]
    assert codes("a.formspec", "--select", "layout,reserved-name") == ["reserved-name"]
    assert codes("a.formspec", "--select", "reserved-name", "--ignore", "meaning") == [
        "reserved-name"
    ]
    assert run("check", "a.formspec", "--ignore", "syntax").exit_code == 0
    assert run("check", "a.formspec", "--ignore", "syntax", "--strict").exit_code == 1
    done = run("check", "a.formspec", "--select", "reserved-nam")
    assert (done.exit_code, "did you mean `reserved-name`" in done.stderr) == (2, True)
    for client in "4.17", 5.1:
        with pytest.raises(FormspecError, match="the client must be"):
            check(HEAD, client=client)


def test_the_project_chooses_unless_the_user_does(tmp_path, form):
    (tmp_path / "formspec-anim.toml").write_text('[lint]\nignore = ["meaning"]\n')
    assert codes("a.formspec") == [each.code for each in check(form)] == ["unescaped-semicolon"]
    assert codes("a.formspec", "--ignore", "syntax") == ["reserved-name"]


def test_folders_stdin_and_a_file_that_cannot_be_read(tmp_path):
    for name in "sub/b.formspec", ".git/c.formspec", "init.lua":
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("lable[]")
    files = {each["file"].replace("\\", "/") for each in found(".", "-", input="lable[]")}
    assert files == {"a.formspec", "init.lua", "sub/b.formspec", "<stdin>"}
    done = run("check", "absent.formspec", "a.formspec")
    assert done.exit_code == 2
    assert "absent.formspec" in done.stderr
    assert "unescaped-semicolon" in done.stdout


@pytest.mark.parametrize(
    ("mark", "encoding", "line_end"),
    [
        (b"", "utf-8", "\n"),
        (codecs.BOM_UTF8, "utf-8", "\r\n"),
        (codecs.BOM_UTF16_BE, "utf-16-be", "\r\n"),
    ],
)
def test_fix_makes_the_certain_fixes_and_keeps_the_rest(form, mark, encoding, line_end):
    def saved(text):
        return mark + (HEAD + text).replace("\n", line_end).encode(encoding)

    unsure = "\nbutton[0,5,3;3,1;ok;Où]\n"
    form.write_bytes(
        saved("\nLabel[1,1;a; b]\nlabel[1,2;Hi\nbox[5,1;1,1;f80]position[0.5,0.5]" + unsure)
    )
    done = run("check", "--fix", "a.formspec")
    assert done.exit_code == 1
    assert "Fixed 5 faults. Found 1 error" in done.stdout
    fixed = "position[0.5,0.5]\nlabel[1,1;a\\; b]\nlabel[1,2;Hi]\nbox[5,1;1,1;#f80]"
    assert form.read_bytes() == saved(fixed + unsure)


def test_fix_leaves_lua_and_pasted_strings_alone(tmp_path, form):
    pytest.importorskip("lupa")
    quoted = f'"{HEAD}label[1,1;a;b]"'
    form.write_text(quoted)
    (tmp_path / "a.lua").write_text(f"return {quoted}")
    faults = found("--fix", "a.formspec", "a.lua")
    assert [(each["code"], each["fixable"]) for each in faults] == [
        ("unescaped-semicolon", False)
    ] * 2
    assert form.read_text() == quoted
    assert (tmp_path / "a.lua").read_text() == f"return {quoted}"


def test_the_frames_of_a_recording_repeat_no_fault(tmp_path):
    texts = [f"{HEAD}box[1,1;{width},1;gren]" for width in (1, 2.5, "nan")]
    shots = [RecordedForm(100 * index, text, {}, "") for index, text in enumerate(texts)]
    write_recording(tmp_path / "a.recording", shots)
    assert [(each["file"], each["code"]) for each in found("a.recording")] == [
        ("a.recording[1]", "bad-color"),
        ("a.recording[3]", "bad-number"),
    ]


def test_rule():
    assert "bgcolor[#2040, true]" in run("rule", "wrong-separator").stdout
    assert "clipped-text" in run("rule").stdout
    assert run("rule", "nonsense").exit_code == 2


def test_checking_loads_no_numpy_and_pillow_only_for_text():
    script = f"""
import sys, formspec_anim
formspec_anim.parse("{HEAD}")
formspec_anim.check("{HEAD}image[1,1;1,1;air.png^[brighten]model[1,1;2,2;m;a.obj;air.png]")
assert "PIL" not in sys.modules
scene = {{"items": {{"a:b": {{"type": "node", "tiles": ["air.png"]}}}}}}
formspec_anim.check("{HEAD}item_image_button[1,1;1,1;a:b;i;Hi]", scene=scene)
assert "numpy" not in sys.modules
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_fix_leaves_alone_a_file_that_is_no_form(tmp_path):
    (notes := tmp_path / "README.md").write_text(text := "Write it so: [a]label[1,1;a; b]\n")
    done = run("check", "--fix", "README.md")
    assert (done.exit_code, notes.read_text()) == (2, text)


@pytest.mark.parametrize("command", ["check", "fmt"])
def test_a_folder_without_forms_does_not_pass(tmp_path, command):
    (tmp_path / "empty").mkdir()
    done = run(command, "empty")
    assert (done.exit_code, "empty holds no .formspec" in done.stderr) == (2, True)


def test_a_clear_image_covers_nothing():
    form = HEAD + "button[1,1;1,1;ok;OK]image[0,0;8,5;%s]"
    assert check(form % "blank.png") == []
    assert [each.code for each in check(form % "air.png")] == ["covered-control"]


def test_an_annotation_of_a_paste_lands_in_its_file(form):
    form.write_text('"size[5,5]\\nbox[1,1;1,1;gren]"')
    printed = run("check", "--format", "github", "a.formspec").stdout
    assert "file=a.formspec,line=1,col=1,title=bad-color::a.formspec[unquoted]:2:13: " in printed
