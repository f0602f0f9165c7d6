import pytest
from editor_client import Editor, applied
from in_process import run, write

pytest.importorskip("pygls")

HEAD = "formspec_version[6]size[8,5]"
TWO = f'core.show_formspec("a", "b", "{HEAD}" ..\n\t"label[1,1;😀|; b]" ..\n\t"label[1,2;c; d]")\n'
LEGACY = 'local form = "size[8,5]" ..\n\t"label[|1,1;Hi]"\ncore.show_formspec("a", "b", form)\n'


def after(editor, file, text, word):
    """The text after the one action whose title starts with a word."""
    (action,) = (a for a in editor.at("codeAction", file, text) if a["title"].startswith(word))
    return applied(text.replace("|", ""), action["edit"]["changes"][file.as_uri()])


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_the_fixes_are_those_of_fix_one_at_a_time(editor, lua, line_end):
    text = TWO.replace("\n", line_end)
    once = after(editor, lua, text, "Fix")
    assert once == text.replace("|;", "\\\\;")
    twice = after(editor, lua, once.replace("c;", "c|;"), "Fix")
    run("check", "--fix", write(lua, text.replace("|", "")).parent)
    assert twice == lua.read_bytes().decode()


@pytest.mark.parametrize("start", [f"{HEAD}\r\n", f"\ufeff{HEAD}"])
def test_a_forms_own_file_is_fixed(editor, lua, start):
    text = f"{start}label[1,2;c|; d]\r\n"
    assert after(editor, lua.with_name("a.formspec"), text, "Fix") == text.replace("|", "\\")


def test_nothing_is_changed_in_half_typed_lua(editor, lua):
    editor.type(lua, TWO.replace("|", ""))
    assert editor.at("codeAction", lua, TWO + "if") == []


@pytest.mark.parametrize(
    "form",
    [
        '"%s" ..\r\n\t"image[1,1;1,1;|no.png]"',
        "[[%s\n\tlabel[1,1;a]\n\timage[1,1;1,1;|no.png]\n]]",
        '"%s" ..\n-- formspec-anim: ignore meaning\n"image[1,1;1,1;|no.png]image[1,3;1,1;]"',
    ],
)
def test_the_comment_silences_the_fault(editor, lua, form):
    text = after(editor, lua, f'core.show_formspec("a", "b", {form % HEAD})', "Ignore missing-tex")
    assert text.count("formspec-anim: ignore") == 1
    assert ("\r\n" in form) == (text.count("\r\n") == text.count("\n"))
    assert editor.type(lua, text) == []


@pytest.mark.parametrize(
    ("name", "text"), [("init.lua", LEGACY), ("a.formspec", "size[8,5]\r\nlabel[|1,1;Hi]\r\n")]
)
def test_the_upgrade_is_that_of_the_command(editor, lua, name, text):
    upgraded = after(editor, file := lua.with_name(name), text, "Upgrade")
    run("upgrade", "--write", write(file, text.replace("|", "")))
    assert "formspec_version[2]" in upgraded
    # An editor gives new lines its own line ends.
    assert upgraded.splitlines() == file.read_text().splitlines()
    assert not editor.at("codeAction", file, upgraded.replace("label[", "label[|"))


def test_an_upgrade_is_worked_out_once_it_is_chosen(lua):
    lazy = {"textDocument": {"codeAction": {"resolveSupport": {"properties": ["edit"]}}}}
    with Editor(capabilities=lazy) as editor:
        (action,) = editor.at("codeAction", lua, LEGACY)
        assert "edit" not in action
        assert editor.ask("codeAction/resolve", **action)["edit"]["changes"][lua.as_uri()]
        *_, action = editor.at("codeAction", lua, LEGACY.replace('1,1;Hi]"', '" .. f() .. "]"'))
        assert "edit" not in editor.ask("codeAction/resolve", **action)
        assert "init.lua:2" in editor.messages[0]
