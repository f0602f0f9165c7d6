"""`formspec-anim import`."""

from __future__ import annotations

import re
from pathlib import Path
from typing import TYPE_CHECKING

import click

from formspec_anim.base import files, guard
from formspec_anim.base.errors import FormspecError, did_you_mean
from formspec_anim.base.geometry import Size
from formspec_anim.base.terminal import print_data
from formspec_anim.cli import messages
from formspec_anim.cli.options import PATH

if TYPE_CHECKING:
    from formspec_anim.film.importing.artwork import Artwork


def _grid_in(text: str) -> Size:
    if not (match := re.fullmatch(r"([1-9]\d{0,5})[xX]([1-9]\d{0,5})", text)):
        raise ValueError(f"`{text}` is not columns and rows, such as 4x2")
    return int(match[1]), int(match[2])


@click.command("import", short_help="Turn a GIF or a sprite sheet into textures and an element.")
@click.argument("file", type=PATH)
@click.option(
    "-o", "--output", type=PATH, required=True, metavar="DIR", help="Write the textures here."
)
@click.option(
    "--dialect",
    type=click.Choice(("engine", "mod")),
    default="engine",
    show_default=True,
    help="Strips, which need no mod; or a file for each frame, for the formspec_anim mod.",
)
@click.option("--name", metavar="NAME", help="What the textures are called. Default: FILE's name.")
@click.option("--tag", metavar="NAME", help="Take only this tag of an Aseprite sheet.")
@click.option("--grid", type=_grid_in, metavar="COLSxROWS", help="Cut a sheet into equal frames.")
@click.option(
    "--frame-duration",
    type=click.IntRange(1, 2**31 - 1),
    metavar="MS",
    help="Show each frame this long. Default: what FILE says, or else 100.",
)
@click.option("--loop/--once", default=None, help="Repeat or not. Default: what FILE says.")
@click.option("--force", is_flag=True, help="Replace textures that exist.")
def command(
    file: Path,
    output: Path,
    dialect: str,
    name: str | None,
    tag: str | None,
    grid: Size | None,
    frame_duration: int | None,
    loop: bool | None,
    force: bool,
) -> None:
    """Write the textures of the animation in FILE, and print its animated_image[].

    FILE is a GIF, APNG or WebP, an Aseprite sheet or its JSON, a sheet with --grid, or a folder
    of frames. An Aseprite sheet gives one element for each tag.
    """
    from formspec_anim.film.importing.dialects import imported, texture_name
    from formspec_anim.film.importing.reading import read_artworks
    from formspec_anim.paint.export.png import still_png

    if name is not None and not re.fullmatch(r"[A-Za-z0-9_.-]{1,100}", name):
        raise FormspecError("--name can have only the letters A to Z, digits, `_`, `-` and `.`")
    artworks = _with_tag(read_artworks(file, grid), tag, file)
    if frame_duration:
        artworks = [
            each._replace(durations=[frame_duration] * len(each.frames)) for each in artworks
        ]
    if loop is not None:
        artworks = [each._replace(loop=loop) for each in artworks]
    if name and tag:
        artworks = [each._replace(tag="") for each in artworks]
    name = name.removesuffix(".png") if name else texture_name(file.resolve().stem)
    results = list(imported(artworks, name or "animation", dialect))
    textures = {output / key: image for each in results for key, image in each.textures.items()}
    for path in textures:
        guard.check(path)
        if not force and path.exists():
            raise FormspecError(f"{path} exists. Give --force to replace it, or another --name")
    for path, image in textures.items():
        files.write_bytes(path, still_png(image, 1))
    for artwork, (element, written, notes) in zip(artworks, results, strict=True):
        first, *others = written
        more = f" {'to' if dialect == 'mod' else 'and'} {others[-1]}" if others else ""
        click.echo(f"wrote {output / first}{more}", err=True)
        messages.note(*(f"{artwork.tag}: {note}" if artwork.tag else note for note in notes))
        print_data(element + "\n")


def _with_tag(artworks: list[Artwork], tag: str | None, file: Path) -> list[Artwork]:
    tags = [each.tag for each in artworks if each.tag]
    if tag is not None and tag not in tags:
        advice = did_you_mean(tag, tags) or f"; it has {', '.join(tags) or 'none'}"
        raise FormspecError(f"{file} has no tag `{tag}`{advice}")
    return [each for each in artworks if tag in (None, each.tag)]
