"""`check` does not pass what it has not seen, nor blame what Lua accepts."""

import json

import pytest
from click.testing import CliRunner

from formspec_anim.cli import cli
from formspec_anim.lint.lua import checked_forms

SHOW = 'core.show_formspec("p", "demo:f", "formspec_version[6]size[8,5]%s")\n'
TYPO = SHOW % "lable[1,1;x]"


def check(*words, **more):
    done = CliRunner().invoke(cli, ["check", *map(str, words), "--format=json"], **more)
    return done, [(each["file"], each["line"], each["code"]) for each in json.loads(done.stdout)]


def test_a_linked_mod_is_checked_once_and_loops_of_links_end(mod, link, tmp_path):
    real, game = mod(TYPO), tmp_path / "game"
    link(game / "mods/linked", real)
    link(game / "mods/twice", real)
    link(real / "itself", real)
    link(real / "up", tmp_path)
    (game / "game.conf").write_text("")
    assert check(game)[1] == [(str(game / "mods/linked/init.lua"), 1, "unknown-element")]


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_lua_in_a_wide_encoding_does_not_load(mod, encoding):
    done, found = check(mod("print(1)".encode(encoding)))
    assert [each[1:] for each in found] == [(1, "lua-syntax")]
    assert "save it as UTF-8" in done.stdout


@pytest.mark.parametrize("start", [SHOW, 'form = "%s"'])
def test_a_form_past_a_limit_fails_and_its_other_elements_are_checked(mod, start):
    done, found = check(mod(start % "list[current_player;main;0,0;1000,1000;]lable[1,1;x]"))
    assert [code for *_, code in found] == ["unknown-element"]
    assert done.exit_code == 2
    assert "init.lua:1: " in done.stderr and "100,000 inventory slots" in done.stderr


@pytest.mark.parametrize(
    "lua",
    [
        'a = "--[["',
        "a = ' --[==['",
        'a = "\\n--[[" b = "]]"',
        '-- it\'s\na = "--[[" --[[ " ]]',
        'a = "a\0b"',
        "a = [[a\0b]] -- \0",
    ],
)
def test_any_text_may_be_in_a_string(faults, lua):
    assert faults(f"{lua} \n{TYPO}") == [(2 + lua.count("\n"), "unknown-element")]


@pytest.mark.parametrize(
    ("store", "codes"),
    [
        ('meta:set_string("title", core.formspec_escape(fields.title))', []),
        ('local safe = F(fields.title:trim()) meta:set_string("title", safe)', []),
        ('meta:set_string("title", fields.title)', ["missing-escape"]),
        (
            'meta:set_string("title", F(fields.title))\nmeta:set_string("title", fields.title)',
            ["missing-escape"],
        ),
    ],
)
def test_text_that_was_escaped_when_it_was_stored(faults, store, codes):
    lua = SHOW % """field[1,1;3,1;title;;" .. meta:get_string("title") .. "]"""
    assert [code for _, code in faults(f"{lua}function handle(fields) {store} end")] == codes


@pytest.mark.parametrize(
    ("element", "codes"),
    [
        ('list[detached:" .. (name or "") .. ";main;1,1;2,1;]', []),
        ('list[current_player;" .. (name or "") .. ";1,1;2,1;]', []),
        ('list[" .. (where or "contxt") .. ";main;1,1;2,1;]', ["bad-inventory-location"]),
    ],
)
def test_an_empty_text_in_place_of_nil_is_no_fault(faults, element, codes):
    assert [code for _, code in faults(SHOW % element)] == codes


@pytest.mark.parametrize("start", ["", "-- A shop\n", "local list = {}\nlist[1] = 2\n"])
def test_lua_on_standard_input_is_read_as_lua(start):
    line = 1 + start.count("\n")
    assert check("-", input=start + TYPO)[1] == [("<stdin>", line, "unknown-element")]


def test_standard_input_stands_for_a_file_of_a_mod_and_is_never_saved(mod):
    folder = mod('demo = {style = "gren"}', **{"form.lua": "-- saved"})
    lua = '\nform = "label[1,1;a; b]box[0,0;1,1;" .. demo.style .. "]"'
    _, found = check("-", "--stdin-filename", file := folder / "form.lua", "--fix", input=lua)
    assert found == [(str(file), 2, "unescaped-semicolon")]
    assert file.read_text() == "-- saved"


def test_each_fix_is_compared_only_with_the_forms_that_have_its_literal(faults, monkeypatch):
    calls, original = [], checked_forms.in_literals
    monkeypatch.setattr(checked_forms, "in_literals", lambda *a: calls.append(a) or original(*a))
    assert len(faults("".join(SHOW % f"label[1,1;a; b{n}]" for n in range(30)))) == 30
    assert len(calls) == 30
