"""The bundled fonts and stand-ins, against figures measured in the client's own files."""

import runpy
from importlib.resources import files
from pathlib import Path

import pytest
from PIL import Image, ImageChops, ImageFont

ASSETS = Path(str(files("formspec_anim.assets")))
CLIENT = Path(__file__).parents[3] / "shared/reference/luanti"
# Not every letter agrees, such as the mu: docs/reference/media.md says how many do not.
SAMPLE = "AVATAR 11 To you, Zoë: Fuzz Αθήνα Главная"
# At 16 px: ascent, descent, and the width of SAMPLE in 64ths of a pixel, which shows kerning.
FACES = {
    "Arimo-Regular": (15, 4, 21496),
    "Arimo-Bold": (15, 4, 22968),
    "Arimo-Italic": (15, 4, 21498),
    "Arimo-BoldItalic": (15, 4, 22715),
    "Cousine-Regular": (14, 5, 26240),
    "Cousine-Bold": (14, 5, 26240),
    "Cousine-Italic": (14, 5, 26240),
    "Cousine-BoldItalic": (14, 5, 26240),
}


def font(folder, face, size):
    path = folder / "fonts" / f"{face}.ttf"
    return ImageFont.truetype(path, size, layout_engine=ImageFont.Layout.BASIC)


@pytest.mark.parametrize("face", FACES)
def test_fonts_measure_as_the_clients_do(face):
    ours = font(ASSETS, face, 16)
    assert (*ours.getmetrics(), ours.getlength(SAMPLE) * 64) == FACES[face]


@pytest.mark.skipif(not CLIENT.is_dir(), reason="needs the client's files")
@pytest.mark.parametrize("face", FACES)
def test_ascii_advances_are_the_clients_at_common_sizes(face):
    letters = [chr(code) for code in range(32, 127)]
    for size in range(16, 26):
        ours, theirs = font(ASSETS, face, size), font(CLIENT, face, size)
        assert [*map(ours.getlength, letters)] == [*map(theirs.getlength, letters)]


@pytest.mark.skipif(not CLIENT.is_dir(), reason="needs the client's files")
def test_stand_ins_have_the_clients_names_and_sizes():
    for path in (ASSETS / "textures").glob("*.png"):
        with (
            Image.open(path) as ours,
            Image.open(CLIENT / "textures/base/pack" / path.name) as real,
        ):
            assert ours.size == real.size, path.name


def test_stand_ins_are_what_their_script_draws():
    script = runpy.run_path(str(ASSETS / "textures/draw.py"))
    drawn = dict([*script["world"](), *script["controls"]()])
    assert set(drawn) == {path.stem for path in (ASSETS / "textures").glob("*.png")}
    # Pillow's versions round the edges of shapes differently, so only pixel work is compared.
    for name in ("blank", "air", "unknown_item", "crack_anylength"):
        with Image.open(ASSETS / f"textures/{name}.png") as stored:
            assert ImageChops.difference(stored, drawn[name]).getbbox(alpha_only=False) is None
