import os
import shutil
from pathlib import Path

import pytest
from in_process import run, texture, write
from PIL import Image, ImageSequence

from formspec_anim.pictures import making

FORM = "formspec_version[6]size[2,2]image[0,0;1,1;a.png]label[0,1.5;\x1b(T@m)Hi\x1bE]"
MOVING = "formspec_version[6]size[2,2]animated_image[0,0;2,2;f:2,{}]"
PICTURE = Path("docs/a.png")
CACHE = ".formspec-anim-cache"


def project(*pictures, top=""):
    tables = (f'[[picture]]\nsource = "{a}"\noutput = "{b}"\n' for a, b in pictures)
    write("formspec-anim.toml", top + "\n" + "".join(tables))


def build(*words, status=0):
    return run("build", "-j1", *words, status=status)


def snapshot():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.fixture
def drawn(monkeypatch):
    sources, load_film = [], making.load_film
    monkeypatch.setattr(making, "load_film", lambda *a: sources.append(a[0]) or load_film(*a))
    return sources


@pytest.fixture
def built():
    write("a.formspec", FORM)
    texture("textures/a.png", "red")
    project(("a.formspec", "docs/a.png"), top='language = "de"')
    assert f"wrote {PICTURE}" in build().stdout


@pytest.fixture
def moving():
    write("a.formspec", MOVING.format(100))
    texture("f_1.png", "red")
    texture("f_2.png", "blue")


def test_it_writes_what_render_writes(built):
    run("render", "a.formspec", "-o", "rendered.png")
    assert Path("docs/a.png").read_bytes() == Path("rendered.png").read_bytes()


def test_times_and_unused_files_do_not_matter(built, drawn):
    for path in snapshot():
        os.utime(path, (2**31 - 1, 2**31 - 1))
    texture("textures/unused.png", "blue")
    assert build().stdout == "1 up to date\n"
    assert drawn == []
    build("--force")
    assert len(drawn) == 1


CHANGES = {
    "form": lambda: write("a.formspec", FORM.replace("Hi", "Ho")),
    "texture": lambda: texture("textures/a.png", "blue"),
    "texture gone": lambda: Path("textures/a.png").unlink(),
    "texture shadowed": lambda: texture("models/a.png", "blue"),
    "new scene": lambda: write("a.json", '{"prepend": "bgcolor[blue]"}'),
    "new translation": lambda: write("textures/m.de.tr", "# textdomain: m\nHi=Hallo\n"),
    "option": lambda: project(("a.formspec", "docs/a.png"), top="scale = 2"),
    "project's prepend": lambda: project(
        ("a.formspec", "docs/a.png"), top='prepend="bgcolor[red]"'
    ),
    "output gone": lambda: Path("docs/a.png").unlink(),
    "output replaced": lambda: texture("docs/a.png", "red"),
    "output broken": lambda: write("docs/a.png", "version https://git-lfs"),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_makes_it_stale(built, change):
    CHANGES[change]()
    before = snapshot()
    assert f"{PICTURE} is stale" in build("--check", status=1).stdout
    assert snapshot() == before
    assert f"wrote {PICTURE}" in build().stdout
    build("--check")


def test_a_missing_texture_is_reported_each_time_until_it_appears():
    write("a.formspec", FORM)
    project(("a.formspec", "docs/a.png"))
    assert "missing-texture" in build().stderr
    assert "missing-texture" in build("--strict", status=1).stderr
    texture("a.png", "red")
    assert "wrote" in build("--strict").stdout


def test_a_story_depends_on_the_forms_that_it_shows_and_makes_its_snapshots(drawn):
    write("forms/a.formspec", FORM)
    write("a.story", 'show "forms/a.formspec" # "main[1]"\nwait 100ms\nsnapshot still.png\n')
    project(("a.story", "a.gif"))
    assert "still.png is stale" in build("--check", status=1).stdout
    assert not Path("still.png").exists()
    assert "wrote still.png" in build().stdout
    drawn.clear()
    build()
    assert drawn == []
    for change in (
        lambda: texture("forms/textures/a.png", "red"),
        lambda: write("forms/a.json", '{"prepend": "bgcolor[blue]"}'),
        lambda: write("forms/a.formspec", FORM.replace("Hi", "Ho")),
        lambda: Path("still.png").unlink(),
    ):
        change()
        assert "wrote still.png" in build().stdout


def test_another_version_draws_again(built, drawn, monkeypatch):
    monkeypatch.setattr("formspec_anim.pictures.fingerprints._program", lambda: "another")
    assert build().stdout == "1 up to date\n"
    assert len(drawn) == 1


@pytest.mark.parametrize("junk", ["", "[]", '{"a": 1}', '{"a": {"recipe": 1}}'])
def test_a_broken_cache_is_ignored(built, junk):
    write(f"{CACHE}/stamps.json", junk)
    assert build().stdout == "1 up to date\n"


@pytest.mark.parametrize("name", ["a.png", "a.gif", "a.apng", "a.webp"])
def test_a_fresh_clone_with_another_encoder_is_up_to_date(moving, name):
    project(("a.formspec", name))
    build()
    shutil.rmtree(CACHE)
    ours = Path(name).read_bytes()
    with Image.open(name) as file:
        first, *rest = [frame.convert("RGBA") for frame in ImageSequence.Iterator(file)]
    more = {"save_all": True, "append_images": rest, "duration": 100, "loop": 0} if rest else {}
    first.save(name, lossless=True, **more)
    before = snapshot()
    assert Path(name).read_bytes() != ours
    build("--check")
    assert snapshot() == before
    build()
    assert Path(name).read_bytes() == before[Path(name)]


@pytest.mark.parametrize("name", ["a.gif", "a.apng", "a.webp", "frames/%02d.png"])
def test_timing_counts(moving, name):
    project(("a.formspec", name))
    build()
    build("--check", "--force")
    write("a.formspec", MOVING.format(200))
    build("--check", status=1)
    build()
    project(("a.formspec", name), top="loop = false")
    build("--check", status=1)


@pytest.mark.parametrize("jobs", [1, 2])
def test_one_bad_picture_does_not_stop_the_others(moving, jobs):
    project(("gone.formspec", "x.png"), ("a.formspec", "y.bmp"), ("a.formspec", "z.png"))
    result = run("build", "--jobs", jobs, status=2)
    assert "x.png: cannot read gone.formspec" in result.stderr
    assert "unknown output type" in result.stderr
    assert Path("z.png").exists()


def test_sources_may_lie_outside_and_keep_their_own_media():
    write("demo/a.formspec", FORM)
    write("demo/formspec-anim.toml", "scale = 0")
    texture("demo/a.png", "red")
    write("docs/formspec-anim.toml", '[[picture]]\nsource="../demo/a.formspec"\noutput="a.png"')
    assert f"wrote {PICTURE}" in build("docs", "--strict").stdout


def test_outputs_that_would_lose_something_are_refused(moving):
    project(("a.formspec", "x.png"), ("a.formspec", "./x.png"))
    assert "picture[1] and picture[2] both write" in build(status=2).stderr
    project(("a.formspec", "f_1.png"))
    before = Path("f_1.png").read_bytes()
    assert "is made from f_1.png" in build(status=2).stderr
    assert Path("f_1.png").read_bytes() == before


def test_nothing_to_build():
    assert "`formspec-anim init` writes one" in build(status=2).stderr
    project()
    assert "has no [[picture]]" in build("--check", status=2).stderr
