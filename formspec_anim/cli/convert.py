"""`formspec-anim convert`."""

from __future__ import annotations

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from formspec_anim.base import files, guard
from formspec_anim.base.diagnostics import locate
from formspec_anim.base.filetypes import kind_of
from formspec_anim.base.source import Source
from formspec_anim.base.terminal import print_data
from formspec_anim.cli import messages
from formspec_anim.cli import options as shared
from formspec_anim.cli.form_files import read_form
from formspec_anim.project.config import options_for
from formspec_anim.project.options import Options
from formspec_anim.schedule.plan import Playback
from formspec_anim.syntax.form_files import STDIN

if TYPE_CHECKING:
    from formspec_anim.film.rewrite.frames import PlainFrames

_MAY_REPLACE = {
    "engine": guard.FORM,
    "frames": guard.starting_with("a file of frames", rb'\{.*?"frames"\s*:\s*\[[^]]*"formspec"'),
    "lua": guard.starting_with(
        "a module that `convert` wrote", rb"--[^\n]*by `formspec-anim convert"
    ),
}


@click.command("convert", short_help="Rewrite an animated form to work without our mod.")
@click.argument("file", type=shared.PATH)
@click.option(
    "--to",
    "target",
    type=click.Choice(("engine", "frames", "lua")),
    required=True,
    help="The engine's animated_image[]; each frame's plain formspec, as JSON; "
    "or a Lua module that plays those frames.",
)
@click.option(
    "-o", "--output", type=shared.PATH, metavar="FILE", help="Write it here. Default: print it."
)
@click.option(
    "--strips",
    type=shared.PATH,
    metavar="DIR",
    help="With --to engine, write each strip here as a PNG, in place of a [combine.",
)
@shared.options("media", "scene", "prepend", "theme", "luanti", "window", "gui_scaling", "language")
@shared.playback_options
@shared.play_options
def command(
    file: Path, target: str, output: Path | None, strips: Path | None, **values: Any
) -> None:
    """Rewrite the mod dialect and the custom elements of FILE, so that any client shows them.

    FILE is a form, - for standard input, or with --to frames or lua a .story file.
    """
    given = shared.given_options(values)
    if target != "engine" and strips is not None:
        raise click.UsageError("--strips goes with --to engine")
    if target == "engine" and (timing := [name for name in given if name in Playback._fields]):
        raise click.UsageError(f"--{timing[0]} goes with --to frames or --to lua")
    options = options_for(file, given)
    if target == "engine":
        text = _for_engine(file, strips, options)
    else:
        from formspec_anim.film.rewrite.lua_module import lua_module

        plain = _frames(file, options)
        messages.note(*plain.notes)
        text = lua_module(plain) if target == "lua" else _as_json(plain)
    if output is None or output == STDIN:
        print_data(text)
    else:
        files.write_text(output, text, _MAY_REPLACE[target])


def _form(file: Path) -> Source:
    """Reads a form and prints its dropped elements, which would pass through unconverted."""
    from formspec_anim.form.elements.registry import read
    from formspec_anim.form.layout.element import Skipped

    source = read_form(file)
    dropped = (each.finding for each in read(source.text) if isinstance(each, Skipped))
    for diagnostic in locate(filter(None, dropped), source):
        click.echo(diagnostic, err=True)
    return source


def _for_engine(file: Path, folder: Path | None, options: Options) -> str:
    from formspec_anim.film.rewrite.engine import to_engine
    from formspec_anim.paint.export.png import still_png
    from formspec_anim.project.environment import environment_for

    source = _form(file)
    environment = environment_for(source.file, options)
    formspec, strips, notes = to_engine(source, environment, strip_files=folder is not None)
    messages.note(*notes)
    for name in strips:
        guard.check((folder or Path()) / name)
    for name, image in strips.items():
        files.write_bytes(path := (folder or Path()) / name, still_png(image, 1))
        click.echo(f"wrote {path}", err=True)
    return formspec


def _frames(file: Path, options: Options) -> PlainFrames:
    from formspec_anim.film.rewrite.frames import plain_frames

    if kind_of(file).is_story:
        from formspec_anim.film.rewrite.story import story_frames

        return story_frames(file, options)
    return plain_frames(_form(file).text, options.playback)


def _as_json(plain: PlainFrames) -> str:
    data = {"version": 1, "loop": plain.loop, "frames": [frame._asdict() for frame in plain.frames]}
    return json.dumps(data, indent=2, ensure_ascii=False) + "\n"
