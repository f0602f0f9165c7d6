import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from PIL import Image

from formspec_anim.pictures.snapshots import file_name
from formspec_anim.pytest_plugin import assert_valid

pytest_plugins = ["pytester"]

PLUGIN = "formspec_anim.pytest_plugin"
SUITE = """
def test_oven(formspec_snapshot, assert_valid_formspec):
    form = "formspec_version[6]size[2,2]box[0,0;1,1;%s]"
    assert_valid_formspec(form)
    formspec_snapshot(form)
    formspec_snapshot(form, scale=2)
    formspec_snapshot(form, "moving.gif")
"""


def test_snapshots_are_written_matched_and_compared(pytester, monkeypatch):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    monkeypatch.setenv("PYTHONIOENCODING", "utf-8")  # which pytester expects, also on Windows

    def run(color, *flags):
        pytester.makepyfile(test_forms=SUITE % color)
        return pytester.runpytest_subprocess("-p", PLUGIN, *flags)

    folder = pytester.path / "snapshots" / "test_forms"
    run("red").stdout.fnmatch_lines(["*it does not exist*", "*--formspec-update*", "*1 failed*"])
    assert not folder.exists()
    run("red", "--formspec-update").assert_outcomes(passed=1)
    saved = {path.name: path.read_bytes() for path in folder.iterdir()}
    assert saved.keys() == {"test_oven.png", "test_oven-2.png", "test_oven-moving.gif"}
    run("red").assert_outcomes(passed=1)

    failed = run("blue")
    failed.assert_outcomes(failed=1)
    assert saved == {path.name: path.read_bytes() for path in folder.iterdir()}
    with Image.open(re.search(r"side by side: (.*)", failed.stdout.str())[1]) as sheet:
        old, new, marked = (sheet.getpixel((sheet.width * n // 3 + 20, 40)) for n in range(3))
    assert old[0] > old[2]
    assert new[2] > new[0]
    assert marked == (255, 0, 255)


def test_assert_valid_shows_the_fault_and_lets_warnings_pass():
    with pytest.raises(AssertionError, match=r"(?s)unknown-element.*\^.*did you mean `label`"):
        assert_valid("size[2,2]labl[0,0;a]")
    assert_valid("size[2,2]labl[0,0;a]", ignore="unknown-element")
    assert_valid("size[2,2]image[0,0;1,1;gone.png]")
    with pytest.raises(AssertionError, match="warning"):
        assert_valid("size[2,2]image[0,0;1,1;gone.png]", strict=True, media=".")


def test_each_case_gets_a_file_of_its_own():
    names = {file_name(f"TestA::test_b[{case}]", None, 1) for case in ("a/b", "a:b", "a_b")}
    assert len(names) == 3
    assert all(re.fullmatch(r"[\w.\[\]-]+", name) for name in names)


def test_it_is_an_entry_point_that_loads_nothing_else():
    project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text("utf-8"))
    assert [*project["project"]["entry-points"]["pytest11"].values()] == [PLUGIN]
    code = (
        f"import pytest, sys; a = {{*sys.modules}}; import {PLUGIN}; print(*sys.modules.keys() - a)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert set(loaded.split()) == {"formspec_anim", PLUGIN}
