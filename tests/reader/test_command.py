"""`check` on mods: fixing, silencing, several players, and CI."""

import json
import os
import re
from pathlib import Path

import pytest
from click.testing import CliRunner
from in_process import write

import formspec_anim
from formspec_anim.cli import cli
from formspec_anim.media.scene.recording import RecordedForm, write_recording
from formspec_anim.playing.capture.export import export

HERE = Path(__file__).parent
HOOKS = (HERE.parents[1] / ".pre-commit-hooks.yaml").read_text()
GREN = 'a = "box[0,0;1,1;gren]"'


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("GITHUB_WORKSPACE", raising=False)


def run(*words, **more):
    return CliRunner().invoke(cli, list(map(str, words)), catch_exceptions=False, **more)


def found(*words, **more):
    return json.loads(run("check", *words, "--format", "json", **more).stdout)


def test_five_slips_are_on_their_own_lines():
    assert [
        (each["line"], each["code"]) for each in found(HERE / "five_slips", "--language=all")
    ] == [
        (7, "missing-escape"),
        (8, "parameter-count"),
        (10, "missing-texture"),
        (11, "clipped-text"),
        (24, "unknown-field"),
    ]


def test_the_caret_is_under_the_lua_whether_it_is_read_or_run(mod):
    pytest.importorskip("lupa")
    mod('local a = "size[4,4]"\nreturn a .. "box[0,0;1,1;gren]"')
    excerpt = '2 | return a .. "box[0,0;1,1;gren]"\n  |                          ^^^^\n'
    for path in "demo", "demo/init.lua":
        assert f"init.lua:2:26\n  |\n{excerpt}" in run("check", path).stdout


def test_a_folder_is_not_run_and_a_named_file_is(mod):
    pytest.importorskip("lupa")
    mod('print("ran") return "size[1,1]"')
    said = [run("check", *words).stderr for words in (["demo"], ["demo/init.lua", "--no-run"])]
    assert said == ["", ""]
    assert "ran" in run("check", "demo/init.lua").stderr


def test_a_file_that_cannot_be_run_is_read_but_its_own_error_stays_one(mod):
    pytest.importorskip("lupa")
    mod(f"{GREN}\ncore.get_worldpath()")
    done = run("check", "demo/init.lua")
    assert (done.exit_code, "bad-color" in done.stdout, "only read" in done.stderr) == (
        1,
        True,
        True,
    )
    mod(f'{GREN}\nerror("no")')
    done = run("check", "demo/../demo/init.lua", "--format", "github")
    assert done.exit_code == 2
    assert re.findall(r"::error file=(.*?),line=(\d)", done.stdout) == [
        ("demo/init.lua", "1"),
        ("demo/init.lua", "2"),
    ]


def test_fix_edits_literals_and_keeps_every_other_byte(mod):
    lua = (
        b'\xef\xbb\xbf-- caf\xe9\r\nlocal a = "label[1,1;\xc3\xa9\\t Rest%s; sail]"\n'
        b"local b = [[\r\n  label[1,1;Rest%s; sail]\r\n]]\r"
        b'local c = "list[context;main;0,0;1,1;%s" ..\n\t"listring[]"\n'
        b'local d = "label[1,1;" .. S("Rest; sail") .. "]"'
    )
    folder = mod(lua % (b"", b"", b""))
    assert "Fixed 3 faults. Found 1 error" in run("check", folder, "--fix").stdout
    assert (folder / "init.lua").read_bytes() == lua % (b"\\\\", b"\\", b"]")


def test_a_literal_that_is_right_elsewhere_is_not_fixed(mod):
    lua = 'local s = "list[context;main;0,0;1,1;"\na = s .. "listring[]"\nb = s .. "8]"'
    assert [each["fixable"] for each in found(mod(lua))] == [False]


def test_a_comment_silences_a_line(faults):
    lua = f"""{GREN} -- formspec-anim: ignore bad-color
{GREN} -- formspec-anim: ignore media, clipped-text
-- formspec-anim: ignore
b = [[
  box[0,0;1,1;gren] ]]
{GREN}"""
    assert faults(lua) == [(2, "bad-color"), (6, "bad-color")]


def test_the_project_excludes_paths(mod):
    files = dict.fromkeys(["a/libs/x.lua", "a/old.lua", "old.lua", "a/b_spec.lua"], GREN)
    files["formspec-anim.toml"] = '[lint]\nexclude = ["libs", "a/old.lua", "*_spec.lua"]'
    mod("", **files)
    assert [Path(each["file"]) for each in found("demo")] == [Path("demo/old.lua")]
    assert found("demo/a/old.lua") == []


LABEL = "formspec_version[6]size[14,3]button[1,1;1.9,1;a;\x1b(T@demo)Go\x1bE]box[0,0;1,1;gren]"


@pytest.mark.parametrize("path", ["demo/a.formspec", "demo/init.lua", "-"])
def test_each_language_is_checked_and_a_fault_is_told_once(mod, path):
    files = {"a.formspec": LABEL, "locale/demo.fr.tr": "# textdomain: demo\nGo=Va"}
    files["locale/demo.de.tr"] = "# textdomain: demo\nGo=Jetzt sofort losgehen, bitte"
    mod(f"return [=[{LABEL} ]=]", **files)
    for languages in ["--language=de", "--language=fr"], ["--language=all"]:
        cut, color = found(path, "--no-run", "--media=demo", *languages, input=LABEL)
        assert (cut["code"], color["code"]) == ("clipped-text", "bad-color")
        assert cut["message"].endswith("(language de)")
        assert "language" not in color["message"]


def test_each_window_is_checked(tmp_path):
    form = "formspec_version[6]size[30,20]button[1,1;2,1;a;Set sail now]"
    (tmp_path / "a.formspec").write_text(form)
    assert found("a.formspec", "--window=2560x1440") == []
    (fault,) = found("a.formspec", "--window=640x480", "--window=2560x1440")
    assert fault["message"].endswith("(window 640x480)")


def test_a_language_must_exist(mod):
    mod(GREN, **{"a.formspec": "size[1,1]"})
    for path in "demo/a.formspec", "demo/init.lua":
        done = run("check", path, "--language=xx")
        assert (done.exit_code, "there is no language `xx`" in done.stderr) == (2, True)
    assert "nothing is translated to `de`" in run("check", "demo", "--language=de").stderr


def test_a_folder_that_cannot_be_read_is_an_error(mod, monkeypatch):
    mod(GREN, **{"locked/a.lua": ""})
    scandir = os.scandir

    def refusing(path):  # permissions do not stop root, nor exist on Windows
        if Path(path).name == "locked":
            raise PermissionError(13, "Permission denied", str(path))
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refusing)
    done = run("check", "demo")
    assert (done.exit_code, "bad-color" in done.stdout) == (2, True)
    assert "locked: Permission denied" in done.stderr


def test_an_annotation_has_the_plain_path(mod, tmp_path):
    mod("", **{"a.formspec": "box[0,0;1,1;gren]", "docs/b.txt": ""})
    for path in "demo/docs/../a.formspec", tmp_path / "demo/a.formspec":
        assert "::error file=demo/a.formspec," in run("check", path, "--format=github").stdout


def test_the_hooks_read_lua_bring_lupa_and_leave_captured_forms(mod, tmp_path):
    check, fmt = (entry.split() for entry in re.findall("entry: formspec-anim (.*)", HOOKS))
    assert re.search(re.findall("files: (.*)", HOOKS)[0], "gui.lua")
    assert "additional_dependencies: [lupa]" in HOOKS
    mod(f'{GREN} error("run")', **{"own.formspec": "size[1,1]box[0,0;1,1;red]", "own.json": "{}"})
    assert run(*check, "demo/init.lua").exit_code == 1
    shot = RecordedForm(0, "size[1,1]box[0,0;1,1;red]", {}, "")
    write_recording(tmp_path / "demo/shop.recording", [shot])
    (captured,) = export(tmp_path / "demo", tmp_path / "out")
    assert (run(*fmt, captured).exit_code, run(*fmt, "demo/own.formspec").exit_code) == (0, 1)


def test_a_recorded_form_is_placed_in_the_mod_that_sent_it(mod, tmp_path):
    mod(f"\n{GREN}\nsend(a)")
    shot = RecordedForm(0, "size[2,2]box[0,0;1,1;gren]", {"media": ["demo"]}, "demo/init.lua:3")
    write_recording(tmp_path / "a.recording", [shot])
    (fault,) = found("a.recording")
    assert (Path(fault["file"]), fault["line"], fault["column"]) == (Path("demo/init.lua"), 2, 18)


@pytest.mark.parametrize("words", [["m"], ["m/a.story", "--no-run"]])
def test_a_story_that_needs_a_server_is_only_read(words):
    write("m/init.lua", "error('this must not run')")
    write("m/a.story", 'chat "/hello"\nclick ok\n')
    result = run("check", *words, "--server", "absent")
    assert (result.exit_code, "only read" in result.stderr) == (0, True)
    write("m/a.story", 'chat "/hello"\nclik ok\n')
    assert [each["code"] for each in found(*words, "--server", "absent")] == ["bad-step"]


def test_a_games_mod_with_no_form_has_its_syntax_checked(tmp_path):
    (mod := tmp_path / "mods" / "ores").mkdir(parents=True)
    (tmp_path / "game.conf").write_text("title = Demo")
    (mod / "init.lua").write_text("local ores = {}\nores[#ores + 1] = = 2")
    assert [(each.line, each.code) for each in formspec_anim.check(tmp_path)] == [(2, "lua-syntax")]
