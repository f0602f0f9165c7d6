"""`check --fix` changes only text that is nothing but a part of a form."""

import pytest

from formspec_anim.lint.batch import Batch
from formspec_anim.lint.report import fixable
from formspec_anim.lua.reader.calls import Reader

SHOW = 'core.show_formspec(name, "m:f", "formspec_version[6]size[8,5]{}")\n'


@pytest.fixture
def fixed(tmp_path):
    def fixed(lua):
        (path := tmp_path / "init.lua").write_text(lua)
        promised = sum(map(fixable, Batch({}, {}).diagnostics_of(tmp_path)))
        (batch := Batch({}, {}, fix=True)).diagnostics_of(tmp_path)
        assert batch.fixed == promised
        return path.read_text()

    return fixed


@pytest.mark.parametrize(
    "use",
    [
        "",
        "storage:get_int(text)",
        'core.register_craftitem("m:a", {description = S(text)})',
        SHOW.format('label[1,1;" .. F(S(text)) .. "]'),
        SHOW.format('textarea[1,1;4,2;;;" .. F(text) .. "]'),
    ],
)
def test_a_value_is_fixed_unless_it_has_another_use(fixed, use):
    lua = 'local text = "a; b"\n' + SHOW.format('label[1,1;" .. text .. "]') + use
    assert fixed(lua) == (lua if use else lua.replace("a; b", "a\\\\; b"))


def test_a_missing_bracket_is_not_added_to_an_items_name(fixed):
    lua = 'local item = "m:apple"\ncore.register_craftitem(item, {})\n'
    lua += SHOW.format('item_image[1,1;1,1;" .. item .. "label[1,3;x]')
    assert fixed(lua) == lua


@pytest.mark.parametrize("test", ["fs:find({}, 1, true)", "fs == {}"])
def test_a_text_that_is_looked_for_is_not_fixed(fixed, test):
    lua = f"function patch(fs) return {test} end".format('"label[1,1;Rest; sail]"')
    assert fixed(lua) == lua


def test_all_fixes_are_proved_by_one_more_reading(fixed, monkeypatch):
    readings, read = [], Reader.read
    monkeypatch.setattr(Reader, "read", lambda *given: readings.append(read(*given)))
    lua = "".join(SHOW.format(f"label[1,1;a; b{n}]") for n in range(30))
    assert fixed(lua).count("a\\\\; b") == 30
    assert len(readings) == 2 + 3  # `--fix` also checks what it has saved
