import os
import shutil
import subprocess
from pathlib import Path

import pytest
from in_process import run, texture, write
from PIL import Image

HEAD = "formspec_version[6]size[4,3]anchor[0,0]"  # a unit is 53 pixels
BOX = "box[0,0;1,1;#ff0000ff]"
MARK = (255, 0, 255, 255)
PROJECT = """
media = ["../art"]
[[picture]]
source = "a.formspec"
output = "docs/a.png"
[[picture]]
source = "b.formspec"
output = "docs/b.gif"
"""


def diff(old, new, *words, status=1):
    files = write("old.formspec", HEAD + old), write("new.formspec", HEAD + new)
    return run("diff", *files, *words, status=status).stdout.splitlines()


def marked(path):
    with Image.open(path) as sheet:
        return {color: n for n, color in sheet.convert("RGBA").getcolors(2**24)}.get(MARK, 0)


def test_spelling_and_white_space_are_no_change():
    assert diff(BOX, "\n  box[0.0,0;1,1.00;#ff0000ff]\n", status=0) == ["they look the same"]


def test_each_kind_of_change_is_listed():
    old = "button[0,0;2,1;ok;OK]label[0,2;Hi]checkbox[2,2;c;C]container[0,0]container_end[]"
    new = "button[0,0;2,1;ok;Fine]label[1,2;Hi]container[1,0]container_end[]" + BOX
    assert diff(old, new)[:-1] == [
        "removed checkbox[2,2;c;C]",
        'changed button[0,0;2,1;ok;Fine]: label from "OK" to "Fine"',
        "moved   label[1,2;Hi]: from 0,2 to 1,2",
        "moved   container[1,0]: from 0,0 to 1,0",
        f"added   {BOX}",
    ]


def test_a_change_that_does_not_show_still_counts():
    assert diff("tooltip[b;One]", "tooltip[b;Two]")[-1] == "they look the same"
    lines = diff("label[2,2;a]label[3,2;b]" + BOX, BOX + "label[2,2;a]label[3,2;b]")
    assert lines[0] == f"moved   {BOX}: in the order of the elements"


def test_the_picture_marks_what_differs():
    assert diff("", BOX, "-o", "d.png")[-1] == "2,809 pixels differ"
    assert marked("d.png") == 53 * 53


def test_animations_are_compared_over_time():
    texture("a_1.png", "red")
    texture("a_2.png", "blue")
    old, new = (f"animated_image[0,0;1,1;a:2,{timing}]" for timing in ("100,100", "150,50"))
    assert diff(old, new, "-o", "d.png")[-1] == "frame 1 goes from 100 to 150 ms"
    assert marked("d.png") == 53 * 53
    diff(old, new, "-o", "d.gif")
    with Image.open("d.gif") as sheet:
        assert sheet.n_frames == 3


def test_stories_list_the_changes_of_their_forms_and_save_no_snapshots():
    diff("", BOX)
    stories = [
        write(f"{name}.story", f"show {name}.formspec\nwait 100ms\nsnapshot shot.png\n")
        for name in ("old", "new")
    ]
    assert run("diff", *stories, status=1).stdout.startswith(f"added   {BOX}\n")
    assert not Path("shot.png").exists()


def test_pictures():
    form = write("a.formspec", HEAD + BOX)
    run("render", form, "-o", "a.png")
    run("render", form, "-o", "a.webp")
    run("diff", "a.png", "a.webp")
    run("diff", "a.png", form)
    texture("b.png", "red")
    assert "from 212x159 to 4x4" in run("diff", "a.png", "b.png", status=1).stdout
    assert "made from a.png" in run("diff", "a.png", "b.png", "-o", "a.png", status=2).stderr
    assert "cannot read c.png" in run("diff", "a.png", write("c.png", "x"), status=2).stderr
    assert "cannot read d.png" in run("diff", "d.png", "a.png", status=2).stderr


@pytest.fixture
def project(monkeypatch):
    texture("art/dot.png", "green")
    Path("mod").mkdir()
    monkeypatch.chdir("mod")
    write("formspec-anim.toml", PROJECT)
    write("a.formspec", HEAD)
    write("b.formspec", HEAD + "image[0,0;1,1;dot.png]")


def git(*words):
    who = "-c", "user.name=Test", "-c", "user.email=test@example.org"
    env = {**os.environ, "GIT_CONFIG_GLOBAL": os.devnull}
    return subprocess.check_output(["git", *who, *words], env=env, text=True)


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_a_revision(project):
    write(".gitattributes", "* export-ignore\n")
    for words in ["init", "-q"], ["add", "."], ["commit", "-qm", "First"]:
        git(*words)
    assert "Changed: 0 of 2." in run("diff", "--rev", "HEAD").stdout
    assert "no revision `nope`" in run("diff", "--rev", "nope", status=2).stderr
    write("a.formspec", HEAD + BOX)
    write("formspec-anim.toml", PROJECT + '[[picture]]\nsource = "b.formspec"\noutput = "c.png"')
    for _ in range(2):
        run("diff", "--rev", "HEAD", "-o", "../review", status=1)
    assert Path("../review/diff.md").read_text().split("\n\n") == [
        "## Formspec pictures since `HEAD`",
        "Changed: 2 of 3.",
        *("### `docs/a.png`", "2,809 pixels differ.", f"- added `{BOX}`"),
        "![Before, after and the difference](docs-a.png.diff.png)",
        *("### `c.png`", "This picture is new."),
        "![Before, after and the difference](c.png.diff.png)\n",
    ]
    assert marked("../review/docs-a.png.diff.png") == 53 * 53
    assert git("status", "--short") == " M a.formspec\n M formspec-anim.toml\n"
    run("diff", "--rev", "HEAD", "-o", write("README.md", "# Mine"), status=2)


def test_build_check_saves_the_same_pictures(project):
    run("build", "-j", 1)
    before = shutil.copy("docs/a.png", "before.png")
    write("a.formspec", HEAD + BOX)
    run("build", "--check", "--diffs", "diffs", "-j", 1, status=1)
    run("diff", before, "a.formspec", "-o", "d.png", status=1)
    [sheet] = Path("diffs").iterdir()
    assert sheet.read_bytes() == Path("d.png").read_bytes()
