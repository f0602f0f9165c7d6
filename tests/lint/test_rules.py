"""Each rule's own examples."""

import re
from pathlib import Path

import pytest
from PIL import Image

import formspec_anim
from formspec_anim.lint.batch import Batch
from formspec_anim.lint.catalog import RULES
from formspec_anim.project.places import find_server

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("media")
    for frame in 1, 2, 3:
        Image.new("RGB", (4, 4)).save(folder / f"dial_{frame}.png")
    (folder / "boat.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    (folder / "huge.obj").write_bytes(b" " * 17_000_000)
    (folder / "boat.de.tr").write_text("# textdomain: boat\nRow=Rudern\n", "utf-8-sig")
    (folder / "cut_short.obj").write_text("v 0 0 0\n")
    (folder / "cut_short.png").write_bytes((folder / "dial_1.png").read_bytes()[:20])
    (folder / "oven.formspec").write_text("size[4,2]button[0,0;2,1;start;Start]")
    return folder


def codes(rule, example, folder):
    given = dict(rule.given)
    if "media" in given:
        given["media"] = folder
    if given.pop("command", None) == "render":
        found = formspec_anim.animate(example, **given).diagnostics
    elif given.pop("play", False):
        try:
            find_server()
        except formspec_anim.FormspecError:
            pytest.skip("no Luanti server is installed (Debian: minetest-server)")
        (mod := folder / "harbour").mkdir(exist_ok=True)
        (mod / "init.lua").write_text(example)
        (batch := Batch({}, given)).play(mod, 300, lambda steps: None)
        assert not batch.failures
        found = batch.found
    elif rule.ending:
        if rule.ending == ".lua":
            pytest.importorskip("lupa")
        (path := folder / f"form{rule.ending}").write_text(example)
        probe = given.pop("awkward_text", False)
        found = Batch(given, {}, awkward_text=probe).diagnostics_of(path)
    else:
        found = formspec_anim.check(example, **given)
    return [each.code for each in found]


@pytest.mark.parametrize("code", RULES)
def test_the_bad_example_has_that_fault_alone_and_the_good_one_has_none(code, folder):
    rule = RULES[code]
    assert codes(rule, rule.bad, folder) == [code]
    assert codes(rule, rule.good, folder) == []
    assert rule.summary.endswith(".")
    assert rule.explanation


def test_check_and_render_agree_on_a_missing_mesh(folder):
    form = RULES["missing-mesh"].bad
    rendered = formspec_anim.animate(form, media=folder).diagnostics
    assert [each.severity for each in formspec_anim.check(form, media=folder) + rendered] == [
        "warning"
    ] * 2


def test_every_code_that_a_stage_reports_is_a_rule():
    reported = re.compile(r'"([a-z]+(?:-[a-z]+)+)",\s+"(?:error|warning|note)"')
    stages = ("form", "media", "inputs")
    files = (file for stage in stages for file in (ROOT / "formspec_anim" / stage).rglob("*.py"))
    found = {code for file in files for code in reported.findall(file.read_text("utf-8"))}
    assert len(found) > 10
    assert found <= RULES.keys()
