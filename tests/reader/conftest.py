import pytest

import formspec_anim


@pytest.fixture
def mod(tmp_path):
    """Writes the mod `demo`, or more files of it."""

    def write(lua, conf="", **files):
        folder = tmp_path / "demo"
        files = {"init.lua": lua, "mod.conf": f"name = demo\n{conf}"} | files
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return folder

    return write


@pytest.fixture
def faults(mod):
    def check(lua, conf="", options=None, **files):
        found = formspec_anim.check(mod(lua, conf, **files), **(options or {}))
        return [(each.line, each.code) for each in found]

    return check
