"""One mistake that repeats is reported once, and a misspelling gets its suggestion."""

from in_process import write

import formspec_anim
from formspec_anim.base.errors import nearest


def test_a_numbered_series_of_unescaped_values_is_one_mistake(tmp_path):
    fields = " .. ".join(
        f'"field[1,{at};3,1;{key};;" .. meta:get_string("{key}") .. "]"'
        for at, key in enumerate(("line1", "line2", "line3", "motto"), 1)
    )
    write(tmp_path / "init.lua", f'function form(meta) return "size[8,6]" .. {fields} end')
    series, other = formspec_anim.check(tmp_path, select="missing-escape")
    assert series.message.endswith("(and in 2 more places)")
    assert "more place" not in other.message


def test_the_nearest_of_thousands_of_names():
    names = [f"mod{n % 200}_{word}_{n}" for n in range(1000) for word in ("stone", "glass", "ore")]
    assert nearest("mod17_glas_417", names) == "mod17_glass_417"
    assert nearest("quay", names) is None
