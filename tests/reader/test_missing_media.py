"""How `check` words a file that none of several mods has."""

import pytest

from formspec_anim.lint.batch import Batch


@pytest.mark.parametrize("count", [2, 3])
def test_many_mods_are_not_listed(tmp_path, count):
    mods = [tmp_path / name for name in "abc"[:count]]
    for mod in mods:
        mod.mkdir()
        (mod / "mod.conf").write_text(f"name = {mod.name}")
        (mod / "init.lua").write_text("")
    (mods[0] / "init.lua").write_text('form = "size[2,2]image[0,0;1,1;a_absent.png]"')
    batch = Batch({}, {})
    batch.check(batch.files_of(mods), mods)
    [found] = batch.found
    places = "any of the mods" if count == 3 else f"{mods[0]}, {mods[1]}"
    assert found.message == f"texture `a_absent.png` is not in {places} or the base textures"
