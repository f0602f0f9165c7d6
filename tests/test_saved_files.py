"""Files as people save and paste them."""

import codecs
import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from in_process import run, write

from formspec_anim.syntax.lua_strings import quoted
from formspec_anim.syntax.pasted import unpasted

FILES = {
    "a.formspec": "formspec_version[6]\nsize[3,2]\nlabel[0.2,0.5;é\nb]\nlabl[]\n",
    "a.json": '{\n"prepend": "label[0,1;ü]"\n}\n',
    "formspec-anim.toml": "# ß\nscale = 2\n[[picture]]\nsource = 'a.formspec'\noutput = 'b.png'\n",
}
SAVERS = {
    "bom": lambda text: codecs.BOM_UTF8 + text.encode(),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "notepad's unicode": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "unmarked utf-16": lambda text: text.encode("utf-16-le"),
    "unmarked utf-16-be": lambda text: text.encode("utf-16-be"),
    "utf-32": lambda text: text.encode("utf-32"),
}
FORM = 'size[3,2]label[0,0;\x1b(T@m)a\\;"é"\x1bE]'
BODY = r"size[3,2]label[0,0;\27(T@m)a\\;\"é\"\27E]"
LOG = "2026-01-02 03:04:05: ACTION[Server]: "
PASTES = [
    f'"{BODY}"\n',
    f"'{BODY}'",
    BODY,
    json.dumps(FORM),
    repr(FORM),
    f'{LOG}"{BODY}"',
    LOG + FORM,
    f"{LOG}[mymod] {FORM}",
    f"```\n{FORM}\n```",
    f'```lua\n"{BODY}"\n```\n',
    f"[[{FORM}]]",
    f"return [=[\n{FORM}]=]",
    f'-- the form\nlocal fs = "size[3,2]" .. -- it\'s small\n\t"{BODY[9:]}"',
    f'local fs = table.concat({{\n\t"size[3,2]",\n\t"{BODY[9:]}",\n}})',
    f'"size[3,2]" ..\n"{BODY[9:]}" ..',
    FORM.replace("\x1b(", "\\27(").replace("\x1bE", "\\27E"),
]


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def results(save):
    for name, text in FILES.items():
        Path(name).write_bytes(save(text))
    run("render", "a.formspec", "-o", "a.png")
    run("build", "--force")
    return [
        *(Path(name).read_bytes() for name in ("a.png", "b.png")),
        *(run(command, "a.formspec").stdout for command in ("fmt", "parse")),
        run("fmt", "-", stdin=save(FILES["a.formspec"])).stdout,
        run("convert", "a.formspec", "--to", "lua").stdout,
        run("check", "a.formspec", "--format", "json", status=1).stdout,
    ]


@pytest.mark.parametrize("way", SAVERS)
def test_every_command_gives_the_same_result(way):
    assert results(SAVERS[way]) == results(str.encode)


def test_blank_lines_change_no_picture():
    def spaced(text):
        return ("\n \n" + text.replace("]\n", "]\n\n") + "\n\n").encode()

    assert results(spaced)[:3] == results(str.encode)[:3]


@pytest.mark.parametrize("name", FILES)
def test_windows_1252_is_named(name):
    results(str.encode)
    Path(name).write_bytes(FILES[name].encode("cp1252"))
    message = run("render", "a.formspec", "-o", "a.png", status=2).stderr
    assert name in message
    assert "Windows-1252" in message


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.json", "", "the file is empty"),
        ("a.json", "```json\n{}\n```", "remove the Markdown"),
        ("a.json", "{\n  // why\n}", "that comment"),
        ("a.json", '{"prepend": "",\n}', "the last comma"),
        ("formspec-anim.toml", "prepend = \u201cx\u201d", "straight quotes"),
        ("formspec-anim.toml", "scale =\xa02", "invisible character"),
    ],
)
def test_a_slip_of_the_editor_is_named(name, text, cause):
    write(name, text)
    assert cause in run("render", write("a.formspec", FORM), "-o", "a.png", status=2).stderr


@pytest.mark.parametrize("paste", PASTES)
def test_a_paste_is_read(paste):
    assert run("fmt", "--minify", write("a.formspec", paste)).stdout == FORM + "\n"


@given(st.text().map(lambda text: f"label[0,0;{text}]"))
def test_any_quoted_form_is_read_back(form):
    assert unpasted(quoted(form), "") == unpasted(json.dumps(form), "") == form


@pytest.mark.parametrize(
    ("paste", "fault"),
    [
        ('"size[3,2]" ..\n"label[0,0;" .. name .. "]"', ":2: .* what `name` does"),
        ('("size[%d,2]"):format(3)', "what `:` does"),
        ('core.show_formspec(name, "m:f", "size[3,2]")', "what `core.show_formspec` does"),
        ('fs[#fs + 1] = "size[3,2]"', "what `fs` does"),
        (r'"label[0,0;a\;b]"', "Lua has no escape"),
        ('"size[3,2]', "is not closed"),
        pytest.param('"size[3,2]"' + ",," * 50_000, "limit of 100,000", id="endless"),
    ],
)
def test_a_paste_that_cannot_be_read_is_called_what_it_is(paste, fault):
    with pytest.raises(Exception, match=fault) as caught:
        unpasted(paste, "a")
    assert "pasted from Lua" in str(caught.value)


@pytest.mark.parametrize(
    "form",
    [
        'label[0,0;"a" .. "size[b"]',
        '\n label[0,0;return "x[1"]',
        r"label[0,0;C:\\27(T@m) and \27]",
        "label[0,0;\x1b(T@m)type \\27(c@red)\x1bE]",
        "image[[combine:1x1]",
        'the "chest"\nsize[1,1]',
        f"size[1,1]textarea[0,0;1,1;;;\n{LOG}hello]",
        *("", "[]", '"'),
    ],
)
def test_a_formspec_is_not_taken_for_a_paste(form):
    assert unpasted(form, "") is None


def test_a_pasted_file_is_never_rewritten():
    paste = '"invsize[3,2]" .. -- keep me\n"labl[0,0;a;b]field[0,1;2,1;n;l;a;b]"'
    form = write("a.formspec", paste)
    assert "pasted from Lua" in run("fmt", "--write", form, status=2).stderr
    assert "a.formspec[unquoted]:1:1" in run("check", "--fix", form, status=1).stdout
    assert form.read_text() == paste


def test_a_string_s_body_with_written_line_breaks_is_read():
    assert unpasted(r"size[2,2]\nlabel[0,0;a\\;b]", "") == "size[2,2]\nlabel[0,0;a\\;b]"


@pytest.mark.parametrize("way", SAVERS)
def test_a_file_is_written_back_as_it_was_saved(way):
    (form := Path("a.formspec")).write_bytes(SAVERS[way]("size[3,2]\n\n\nlabel[0,0;é]\n"))
    run("fmt", "--write", form)
    assert form.read_bytes() == SAVERS[way]("size[3,2]\nlabel[0,0;é]\n")
