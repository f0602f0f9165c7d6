"""The release of Luanti that brought each feature, for `check` and for drawing with --client.

An element and its parameters state their own, with `Since` in their class.
"""

import re

from formspec_anim.base.errors import FormspecError
from formspec_anim.syntax.signature import VERSION_OF_RELEASE, Since

NEWEST = Since(max(VERSION_OF_RELEASE))


def _by_name(names: dict[int, str]) -> dict[str, Since]:
    return {name: Since(minor) for minor, words in names.items() for name in words.split()}


ELEMENTS_SINCE = {"background9": Since(1)}  # where one class serves several names
PROPERTIES_SINCE = _by_name(
    {
        1: "alpha bgcolor bgimg bgimg_pressed border noclip textcolor",
        2: "bgcolor_hovered bgcolor_pressed bgimg_hovered bgimg_middle "
        "fgimg fgimg_hovered fgimg_pressed",
        3: "content_offset padding",
        4: "bordercolors borderwidths colors font font_size size sound spacing",
        6: "fgimg_middle",
        17: "halign valign",
    }
)
STATES_SINCE = _by_name({3: "default hovered pressed", 8: "focused"})
SELECTOR_LISTS_SINCE, ANY_SELECTOR_SINCE = Since(2), Since(3)
MODIFIERS_SINCE = _by_name({5: "png", 8: "colorizehsl contrast fill hardlight hsl overlay screen"})
MOD_FONTS_SINCE = Since(11)
GLTF_SINCE, FRACTIONAL_FRAMES_SINCE = Since(10), Since(13)
WINDOW_SINCE, TOUCH_SINCE = Since(7), Since(9)  # the client tells the server of them
# The protocol of 5.0.0, 5.1.0 and so on. Mods tell a client's age by it.
PROTOCOLS = (37, 38, 39, 39, 39, 40, 41, 42, 43, 44, 46, 47, 48, 49, 50, 51, 52, 53)


def read_release(text: object) -> Since:
    """Reads a version such as "5.4". It must be text: as a number, 5.10 would be 5.1."""
    pattern = r"5\.(\d{1,3})(\.\d+)?"
    if not (isinstance(text, str) and (match := re.fullmatch(pattern, text.strip(), re.ASCII))):
        raise FormspecError(
            f'the client must be a version from 5.0 on, as text like "5.4", not {text!r}'
        )
    return Since(int(match[1]))
