"""What we draw, against screenshots of the real client. reference/README.md has their credits."""

import json
from pathlib import Path

import pytest
from PIL import Image, ImageChops

import formspec_anim

REFERENCE = Path(__file__).parent / "reference"
CASES = {
    f"{index.parent.name}/{name}": case
    for index in sorted(REFERENCE.glob("*/cases.json"))
    for name, case in json.loads(index.read_text()).items()
    if case.get("picture", True)
}
# The bundled font is another build of the client's, so the edges of a few glyphs differ a little.
FAINT, MOST_FAINT, CLEAR = 8, 110, 56  # levels, pixels, levels
# A node's icon has samples that fall between two texels, which each driver rounds its own way.
MOST_TIES = 170
# Where the client shows what we may not bundle: its own base textures, or glyphs of its fonts.
NOT_OURS = {
    "elements/label": (533, 439, 549, 450),
    "elements/label_legacy": (498, 471, 514, 482),
    "elements/label_cjk": (416, 190, 570, 280),
    "elements/item_image": (707, 333, 760, 382),
    "elements/item_image_legacy": (746, 330, 799, 379),
    "pointer/item_button": (707, 333, 760, 382),
    "textures/crack": (348, 130, 942, 273),
    "faults/animated_image_seconds": (481, 281, 587, 387),
    "faults/background_in_scroll_container": (428, 228, 746, 705),
    "faults/combine_modifier_not_escaped": (481, 281, 587, 387),
    "faults/combine_modifier_not_escaped_fixed": (481, 281, 587, 387),
    "faults/legacy_draw_order": (481, 265, 746, 424),
    "faults/legacy_draw_order_fixed": (481, 265, 772, 439),
}


def drawn(name):
    case, form = CASES[name], REFERENCE / f"{name}.formspec"
    given = case.keys() & {"window", "gui_scaling", "time", "pointer", "pressed", "client"}
    return formspec_anim.render(
        form,
        media=[*form.parent.glob("media")],
        full_window=True,
        client_support="no_client_support" not in case,
        **{key: case[key] for key in given},
    )


def difference(name):
    """Of each pixel, in its worst channel. A screenshot is clear where it is not to be compared."""
    wanted = Image.open(REFERENCE / f"{name}.png").convert("RGBA")
    red, green, blue = ImageChops.difference(
        wanted.convert("RGB"), drawn(name).convert("RGB")
    ).split()
    worst = ImageChops.lighter(red, ImageChops.lighter(green, blue))
    worst.paste(0, NOT_OURS.get(name, (0, 0, 0, 0)))
    return ImageChops.darker(worst, wanted.getchannel("A"))


@pytest.mark.parametrize("name", CASES)
def test_we_draw_what_the_client_drew(name):
    worst = difference(name)
    faint, clear = (sum(worst.histogram()[level + 1 :]) for level in (FAINT, CLEAR))
    where = worst.point(lambda level: level > FAINT).getbbox()
    if CASES[name].get("meshes"):
        assert faint <= MOST_TIES, where
    else:
        assert clear == 0 and faint <= MOST_FAINT, where
