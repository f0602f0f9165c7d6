"""What can be said of a texture string without its pixels, and so without Pillow."""

import re
from collections.abc import Iterator

from formspec_anim.base.findings import Problem
from formspec_anim.media.folders import IMAGE_EXTENSIONS, SENDABLE_NAME
from formspec_anim.media.library import Media
from formspec_anim.media.textures.arguments import MALFORMED
from formspec_anim.media.textures.pieces import Substring, shown
from formspec_anim.media.textures.recipe import FILE, GROUP, Instruction, Recipe, read_recipe

_ESCAPE = re.compile(r"\\(.)", re.DOTALL)


def _steps(recipe: Recipe) -> Iterator[Instruction]:
    pending = list(reversed(recipe))
    while pending:
        yield (step := pending.pop())
        pending.extend(inner for chain in reversed(step.inputs) for inner in reversed(chain))


def problems_in(texture: str) -> list[Problem]:
    """The faults of a texture string, from which the formspec's escapes have been taken."""
    return read_recipe(texture)[1]


def files_in(texture: str) -> list[tuple[str, int]]:
    """The file names with their offsets, except text that `problems_in` says is not a name."""
    files = (step for step in _steps(read_recipe(texture)[0]) if step.action == FILE)
    return [(step.values[0], step.offset) for step in files if step.values[1]]


def lost_escapes(written: str) -> list[Problem]:
    """Each `\\^` that was meant for a modifier's argument, but that the formspec uses up.

    What is left is a valid texture, so this takes it as the form spells it. Offsets are into that.
    """
    if "\\^" not in written:
        return []
    carets = {escape.start(1) for escape in _ESCAPE.finditer(written) if escape[1] == "^"}
    texture = Substring.whole(written).unescaped()
    return [
        Problem(
            MALFORMED,
            "warning",
            "the formspec removes this backslash, so what follows the `^` applies to the whole "
            f"image and not to the texture inside `[{step.action}`",
            texture.offsets[step.end] - 1,
            "double the backslash, as `core.formspec_escape` does",
        )
        for step in _steps(read_recipe(texture.text)[0])
        if step.inputs
        and step.action not in (GROUP, "inventorycube")
        and texture.offsets[step.end] in carets
    ]


def has_files(media: Media, texture: str) -> bool:
    return all(media.find(name) for name, _ in files_in(texture))


def missing_file(media: Media, name: str) -> Problem:
    searched = f"{media.title} or the base textures" if media.title else "the base textures"
    hint = f"; did you mean `{meant}`?" if (meant := media.nearest_image(name)) else ""
    if "/" in name:
        help = "name the file alone, without its folder"
    elif not SENDABLE_NAME.fullmatch(name):
        help = "the name of a media file has only ASCII letters, digits, `_`, `.` and `-`"
    elif not name.endswith(IMAGE_EXTENSIONS):
        help = "the name needs its extension: `.png`, `.jpg` or `.tga`"
    else:
        help = "name the folder, mod or game that has it with --media"
    message = f"texture {shown(name)} is not in {searched}{hint}"
    return Problem("missing-texture", "warning", message, help=help)
