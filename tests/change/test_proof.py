"""Changes of Lua are made only where reading the mod again shows that they did no more."""

from pathlib import Path

import pytest

from formspec_anim.lua.change.changes import NewElements, NewNumber, NewText, UnprovedError
from formspec_anim.lua.change.proof import prove, prove_each
from formspec_anim.lua.change.saving import ConflictError, save
from formspec_anim.lua.change.source import ModSource
from formspec_anim.lua.file import LuaFile
from formspec_anim.lua.template import Spot


def source_of(text, *others):
    files = [LuaFile(Path(f"{at}.lua"), each.encode()) for at, each in enumerate((text, *others))]
    return ModSource(files, "m")


def spot(source, text, skip=0):
    start = (file := source.files[0]).text.index(text)
    return Spot(file, start + skip, start + len(text))


def retitled(text, new, *others):
    source = source_of(text, *others)
    return prove(source, [NewText(spot(source, "Old"), new)]).after.files[0].text


@pytest.mark.parametrize(
    ("lua", "text", "written"),
    [
        ('return "label[1,1;Old]"', '50% "off"\\, é', '50% \\"off\\"\\\\, é'),
        ('return "label[1,1;Old]"', "100%done", "100%done"),
        ('return string.format("label[1,1;Old]" .. "label[%d,2;a]", 7)', "100% p", "100%% p"),
        ('local t = "label[1,1;Old]label[%s,2;a]"\nreturn t:format(x)', "5%", "5%%"),
        ('return "label[1,1;" .. core.formspec_escape("Old") .. "]"', "a\\, b", "a, b"),
        ('return "label[1,1;" .. F(S("Old")) .. "]"', "a@b\\;\n", "a@@b;@n"),
    ],
)
def test_a_text_is_spelt_for_the_functions_that_it_goes_through(lua, text, written):
    assert retitled(lua, text) == lua.replace("Old", written)


def test_a_long_string_gets_longer_brackets_if_the_text_would_end_it():
    assert retitled("return [[label[1,1;Old] ]]", "a\\]") == "return [=[label[1,1;a\\]] ]=]"


SHOWN = 'core.show_formspec(name, "m:f", "size[4,4]label[1,1;" .. {} .. "]")\n'


@pytest.mark.parametrize(
    "use",
    [
        "storage:get_int(title)",
        "prices[title] = 1",
        "if fields.shop == title then end",
        'core.register_craftitem("m:a", {description = S(title)})',
        'core.chat_send_all("Welcome to " .. title)',
        "local other = title\nfunction m.later() other_mod.open(other) end",
        "local function key(of) return of .. '_count' end\nmeta:set_int(key(title), 1)",
        "local all = {title}\nfor _, each in ipairs(all) do counts[each] = 0 end",
        "text:find(title)",
    ],
)
def test_a_value_with_another_use_is_refused_with_that_line(use):
    with pytest.raises(UnprovedError, match="no form") as refusal:
        retitled('local title = "Old"\n' + SHOWN.format("title") + use, "New")
    assert refusal.value.line.number == 3 + use.count("\n")


def test_a_use_in_a_file_without_forms_counts():
    lua = 'm = {title = "Old", key = "k"}\n' + SHOWN.format("m.title")
    assert "New" in retitled(lua, "New", "storage:get_int(m.key)")
    with pytest.raises(UnprovedError, match=r"1\.lua, line 1"):
        retitled(lua, "New", "storage:get_int(m.title)")


@pytest.mark.parametrize(
    "use",
    [
        "do local title = 1; prices[title] = 1 end",
        'if title ~= "" and title then end',
        "prices.title = 1",
    ],
)
def test_what_does_not_depend_on_the_value_is_no_use(use):
    assert "New" in retitled('local title = "Old"\n' + SHOWN.format("title") + use, "New")


@pytest.mark.parametrize(
    "lua", ['return fs:find("label[1,1;Old]", 1, true)', 'return fs == "label[1,1;Old]"']
)
def test_an_element_that_is_only_looked_for_stays(lua):
    with pytest.raises(UnprovedError, match="no form"):
        retitled(lua, "New")


def test_a_form_may_be_compared_with_the_one_that_was_sent():
    lua = 'local fs = "label[1,1;Old]"\nif fs ~= last then last = fs; other.show(fs) end'
    assert "New" in retitled(lua, "New")


def test_a_literal_that_two_forms_treat_differently_is_refused():
    lua = 'local t = "Old"\n' + SHOWN.format("t") + SHOWN.format("F(t)")
    assert "New" in retitled(lua, "New")
    with pytest.raises(UnprovedError, match="something else"):
        retitled(lua, "a\\, b")


def test_a_directive_that_would_cut_a_number_is_changed_with_it():
    source = source_of('return ("label[%d,%d;%d]"):format(1, y, 3)')
    changes = [NewText(spot(source, "1"), "2.5"), NewNumber(spot(source, " y", 1), "y * 1.25")]
    after = prove(source, changes).after.files[0].text
    assert after == 'return ("label[%s,%s;%d]"):format(2.5, y * 1.25, 3)'


def test_a_number_that_also_counts_something_is_refused():
    source = source_of('local W = 8\ninv:set_size("main", W * 4)\nreturn "size[" .. W .. ",4]"')
    with pytest.raises(UnprovedError, match="line 2"):
        prove(source, [NewText(spot(source, "8"), "9")])


def test_elements_are_put_around_what_another_mod_makes():
    source = source_of('return "size[8,9]" ..\n\tother.bar(0, 4) ..\n\t"label[1,1;a]"')
    hole = spot(source, "other.bar(0, 4)")
    changes = [NewElements(hole, ["a[]"], before=True), NewElements(hole, ["b[]"])]
    lines = prove(source, changes).after.files[0].text.splitlines()
    assert lines[1:4] == ['\t"a[]" ..', "\tother.bar(0, 4) ..", '\t"b[]" ..']


def test_each_group_is_made_whole_or_not_at_all():
    lua = 'local t = "T"\n' + SHOWN.format('t .. "A"') + SHOWN.format('F(t) .. "B"')
    source = source_of(lua + SHOWN.format('"C"'))
    a, c, t = (spot(source, f'"{each}', 1) for each in "ACT")
    proof = prove_each(source, [[NewText(a, "a"), NewText(t, "\\,")], [NewText(c, "c")]])
    assert list(proof.refused) == [0]
    assert proof.after.files[0].text == lua + SHOWN.format('"c"')


def test_saving_keeps_every_other_byte_and_leaves_a_file_that_has_changed(tmp_path):
    data = b'\xef\xbb\xbf-- caf\xe9\r\nreturn "label[1,1;Old]"\r\n'
    (path := tmp_path / "init.lua").write_bytes(data)
    source = ModSource([LuaFile(path)], "m")
    save(proof := prove(source, [NewText(spot(source, "Old"), "New")]))
    assert path.read_bytes() == data.replace(b"Old", b"New")
    with pytest.raises(ConflictError):
        save(proof)
