import json
import os
import shutil
from pathlib import Path

import pytest
from editor_client import Editor, text_in
from in_process import run, texture, write

pytest.importorskip("pygls")

TESTS = Path(__file__).parent.parent
HEAD = "formspec_version[6]size[8,5]"
FORM = f"""core.show_formspec("a", "oven:b", "{HEAD}" ..
	"label[1,1;Rest; sail]" ..
	"image[1,2;1,1;oven_ice.png]")
"""


def codes(marks):
    return [each["code"] for each in marks]


def as_check_has_them(marks):
    return [
        (*(n + 1 for end in ("start", "end") for n in _place(each["range"][end])), each["code"])
        for each in marks
    ]


def _place(position):
    return position["line"], position["character"]


def checked(*words, status=1, stdin=None):
    faults = json.loads(run("check", *words, "--format=json", status=status, stdin=stdin).stdout)
    keys = "line", "column", "end_line", "end_column", "code"
    return [tuple(each[key] for key in keys) for each in faults]


def test_they_are_those_of_check(editor, tmp_path):
    mod = shutil.copytree(TESTS / "reader/five_slips", tmp_path / "five_slips")
    assert len(wanted := checked(mod)) >= 4
    assert as_check_has_them(editor.type(mod / "init.lua")) == wanted


def test_unsaved_text_is_checked_as_on_standard_input(editor, lua):
    marks = editor.type(lua, FORM)
    assert as_check_has_them(marks) == checked("-", "--stdin-filename", lua, stdin=FORM)
    assert text_in(FORM, marks[1]["range"]) == "oven_ice.png"
    assert editor.type(lua, FORM.replace("; sail", "").replace("ice", "fire")) == []
    assert lua.read_text() == ""


def test_each_edit_gives_what_a_fresh_check_gives(editor, lua):
    texts = [FORM.replace("Rest; sail", each) for each in ("Rest", "a;b;c", "a]b", "Rest; sail")]
    for text in *texts, "\n\n" + FORM, FORM.replace(HEAD, "size[8,5]"), FORM:
        wanted = checked("-", "--stdin-filename", lua, "--strict", stdin=text)
        assert as_check_has_them(editor.type(lua, text)) == wanted


def test_the_project_and_the_comments_are_obeyed(editor, lua):
    write(lua.parent / "formspec-anim.toml", '[lint]\nignore = ["media"]\nexclude = ["old.lua"]\n')
    assert len(editor.type(lua, FORM)) == 1
    assert editor.type(lua, FORM.replace('sail]" ..', 'sail]" .. -- formspec-anim: ignore')) == []
    assert editor.type(lua.with_name("old.lua"), FORM) == []


def test_a_broken_project_file_is_told_and_not_taken_for_no_faults(editor, lua):
    project = write(lua.parent / "formspec-anim.toml", "[lint]\nignor = []\n")
    for marks in editor.type(lua, FORM), editor.type(project):
        assert ["lint.ignor" in each["message"] for each in marks] == [True]


@pytest.mark.parametrize("half", ['local x = "butt', "if x then", "foo(1,", "--[[", "local = ="])
def test_a_half_typed_line_keeps_what_was_known(editor, lua, half):
    known = codes(editor.type(lua, FORM))
    marks = editor.type(lua, text := f"{half}\n{FORM}")
    assert sorted(codes(marks)) == sorted([*known, "lua-syntax"])
    assert text_in(text, marks[1]["range"]) == "oven_ice.png"


def test_what_is_known_stays_between_two_half_typed_lines(editor, lua):
    write(lua, FORM)
    marks = editor.type(lua, text := f"if\n{FORM}foo(")
    assert text_in(text, marks[1]["range"]) == "oven_ice.png"


def test_half_typed_lua_in_an_empty_file_has_one_syntax_error(editor, lua):
    editor.type(lua, "")
    assert codes(editor.type(lua, f"{FORM}foo(")).count("lua-syntax") == 1


def test_a_file_that_grows_past_the_limit_is_refused_until_it_shrinks(editor, lua):
    known = editor.type(lua, FORM)
    assert editor.at("hover", lua, FORM.replace("label", "la|bel") + " " * 2**24) is None
    assert ["past the limit" in each["message"] for each in editor.marks_of(lua)] == [True]
    assert editor.type(lua, FORM) == known


def test_lua_without_forms_is_left_alone(editor, lua):
    assert editor.type(lua, "local t = {}\nt[1] = (") == []


def test_a_change_in_one_file_is_told_in_another(editor, lua):
    handler = "core.register_on_player_receive_fields(function(_, _, fields)\n%s\nend)"
    other = write(lua.with_name("handler.lua"), handler % "if fields.start then go() end")
    form = f'core.show_formspec("a", "b", "{HEAD}button_exit[1,1;2,1;%s;Go]")'
    editor.type(lua, form % "stard")
    assert codes(editor.marks_of(other)) == ["unknown-field"]
    editor.type(lua, form % "start")
    assert editor.marks_of(other) == []


def test_closing_drops_the_unsaved_text(editor, lua):
    editor.type(lua.with_name("new.lua"), "")
    assert editor.type(lua, FORM)
    editor.close(lua)
    assert editor.marks_of(lua) == []


@pytest.mark.parametrize("watches", [False, True])
def test_a_new_texture_is_seen(editor, lua, watches):
    assert "missing-texture" in codes(editor.type(lua, FORM))
    texture(ice := lua.parent / "textures/oven_ice.png", "blue")
    if watches:
        editor.tell("workspace/didChangeWatchedFiles", changes=[{"uri": ice.as_uri(), "type": 1}])
    else:
        editor.tell("textDocument/didSave", textDocument={"uri": lua.as_uri()})
    assert "missing-texture" not in codes(editor.marks_of(lua))


def test_a_modpack_brings_its_textures(lua):
    write((pack := lua.parent.parent) / "modpack.conf", "")
    write(pack / "ice/init.lua", "")
    texture(pack / "ice/textures/oven_ice.png", "blue")
    write(lua, FORM)
    with Editor(pack) as editor:
        assert as_check_has_them(editor.type(lua)) == checked(pack)
        assert len(editor.marks_of(lua)) == 1


@pytest.mark.parametrize(("encoding", "width"), [("utf-8", 7), ("utf-16", 4), ("utf-32", 3)])
def test_positions_are_counted_as_the_editor_asks(lua, encoding, width):
    text = "-- \f\u2028\r\n" + FORM.replace('\t"image', '--[[😀é-]]"image').replace("\n", "\r\n")
    with Editor(capabilities={"general": {"positionEncodings": [encoding]}}) as editor:
        assert editor.offers["positionEncoding"] == encoding
        start = editor.type(lua, text)[1]["range"]["start"]
        assert _place(start) == (3, len('--[[]]"image[1,2;1,1;') + width)
        document = {"uri": lua.as_uri()}
        shown = editor.ask("textDocument/hover", textDocument=document, position=start)
        assert "`oven_ice.png` is not found" in shown["contents"]["value"]


def test_the_editors_own_spelling_of_a_uri_is_kept(editor, lua):
    assert len(editor.type(lua.as_uri().replace("init", "%69nit"), FORM)) == 2


def test_a_byte_order_mark_is_not_counted(editor, lua):
    other = write(lua.with_name("other.lua"), "\ufeff" + (text := FORM.replace("\n", "")))
    editor.type(lua)
    assert text_in(text, editor.marks_of(other)[1]["range"]) == "oven_ice.png"


@pytest.mark.skipif(os.name != "nt", reason="only Windows has drives")
def test_a_drive_is_read_as_vs_code_spells_it(editor, lua):
    write(lua, FORM)
    uri = f"file:///{lua.drive[0].lower()}%3A{lua.as_uri()[len('file:///C:') :]}"
    assert len(editor.type(uri, FORM.replace("ice", "fire"))) == 1


def test_a_forms_own_file(editor, lua):
    text = f"{HEAD}\r\nlabel[1,1;Hi]\r\nimage[1,2;1,1;oven_ice.png]\r\n"
    (mark,) = editor.type(lua.with_name("a.formspec"), text)
    assert text_in(text, mark["range"]) == "oven_ice.png"


def test_nothing_runs(lua):
    spy = (
        "import os, sys\n"
        "starts = 'subprocess.Popen', 'os.exec', 'os.fork', 'os.posix_spawn'\n"
        "def spy(event, told):\n"
        "    if event in starts or (event == 'import' and told[0] == 'lupa'): os._exit(9)\n"
        "sys.addaudithook(spy)\n"
        "from formspec_anim.__main__ import main; main()"
    )
    write(lua.parent / "formspec-anim.toml", 'server = "luantiserver"\n')
    write(lua, FORM)
    with Editor(lua.parent, program=("-c", spy)) as editor:
        assert editor.at("hover", lua, FORM.replace("label", "la|bel"))
        assert editor.type(lua.with_name("a.story"), "show init.lua\nwait 1s\n") == []
        marks = editor.type(lua.with_name("b.story"), "open oven:oven\nclik start\n")
        assert codes(marks) == ["bad-step"]
    assert editor.process.returncode == 0


def test_a_story_on_standard_input_is_only_read(lua):
    found = checked("-", "--stdin-filename", lua.with_name("a.story"), stdin="open a:b\nclik c\n")
    assert found == [(2, 1, 2, 5, "bad-step")]


def test_json_has_the_end_of_each_range():
    (found,) = checked("-", stdin=f"{HEAD}\nbutton[1,1;\n2,1]")
    assert found == (2, 1, 3, 5, "parameter-count")
