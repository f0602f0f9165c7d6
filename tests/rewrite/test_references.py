"""The rewrites, held against every form that the client was photographed with."""

from functools import reduce
from pathlib import Path

import pytest
from PIL import ImageChops

import formspec_anim
from formspec_anim.base.errors import FormspecError
from formspec_anim.film.rewrite.engine import to_engine
from formspec_anim.film.rewrite.frames import plain_frames
from formspec_anim.film.rewrite.tidy import tidy
from formspec_anim.pictures.compare import changed_pixels
from formspec_anim.project.environment import environment_for
from formspec_anim.project.options import Options
from formspec_anim.schedule.plan import Playback
from formspec_anim.syntax.form_files import read_source

TESTS = Path(__file__).resolve().parents[1]
SHARED = TESTS.parents[1] / "shared" / "reference"
FORMS = sorted((SHARED if SHARED.is_dir() else TESTS / "reference").glob("*/*.formspec"))


def elements(text):
    return [(each.text, each.parameters) for each in formspec_anim.parse(text)]


def test_none_is_taken_for_a_paste_and_fmt_changes_no_element():
    assert FORMS
    for path in FORMS:
        source = read_source(path)
        assert not source.pasted, path
        for minify in True, False:
            assert elements(tidy(source.text, minify=minify)) == elements(source.text), path


@pytest.mark.parametrize(
    "path",
    [path for path in FORMS if path.parent.name == "animation"] + FORMS[::20],
    ids=lambda path: path.stem,
)
def test_pictures_are_unchanged(path):
    text, media, scene = read_source(path).text, path.parent / "media", path.with_suffix(".json")
    options = {"window": "480x270", "scene": scene if scene.exists() else None}
    options["media"] = [media] if media.is_dir() else []

    def picture(form, time):
        return formspec_anim.render(form, time=time, full_window=True, **options)

    first, *later = plain_frames(text, Playback(loop=False)).frames
    assert picture(tidy(text), 0) == picture(first.formspec, 0) == picture(text, 0)
    if not later:
        return
    start, _, formspec = later[0]
    assert picture(formspec, start) == picture(text, start)
    try:
        converted = to_engine(read_source(path), environment_for(None, Options(**options)))
    except FormspecError as error:
        assert "it would play again" in str(error)
    else:
        # A sample exactly between two texels may fall the other way in a taller texture.
        new, old = picture(converted.formspec, start), picture(text, start)
        nearby = (changed_pixels(new, ImageChops.offset(old, 0, step)) for step in (-1, 0, 1))
        assert reduce(ImageChops.darker, nearby).getbbox() is None
