"""`formspec-anim render`."""

import os
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import click

from formspec_anim.base.errors import FormspecError
from formspec_anim.base.filetypes import FORMSPEC, RECORDING, STORY, ending_of
from formspec_anim.inputs.project.config import options_for
from formspec_anim.inputs.reading import STDIN
from formspec_anim.media.folders import walking_once
from formspec_anim.paint.export.output import FORMATS
from formspec_anim.tools.cli import messages
from formspec_anim.tools.cli import options as shared
from formspec_anim.tools.cli.drawing import draw
from formspec_anim.tools.cli.plain import files_at


@click.command("render", short_help="Draw a form as a picture or an animation.")
@click.argument("files", type=shared.PATH, nargs=-1, required=True, metavar="FILE...")
@shared.picture_output()
@click.option(
    "--format",
    "kind",
    type=click.Choice(FORMATS),
    help="Of the pictures in a folder. Default: gif for a form that moves, else png.",
)
@click.option("--strict", is_flag=True, help="Exit 1 if there is an error or a warning.")
@shared.environment_options
@shared.options("client")
@shared.picture_options
@shared.time_options
@shared.options("model_fps", "reset_inputs")
@shared.lua_options
@shared.play_options
def command(
    files: Sequence[Path], output: Path, kind: str | None, strict: bool, **values: Any
) -> None:
    """Draw FILE: a .formspec, .lua, .story or .recording file, or - for standard input.

    A faulty form is drawn as the client would draw it, and its faults are printed.

    With several files, or a folder of forms, stories and recordings, OUT is a folder.
    """
    from formspec_anim.film.pipeline import load_film

    given, found = shared.given_options(values), dict(_found(files))
    several = len(files) > 1 or list(found) != [files[0]]
    like_folder = os.path.isdir(output) or not (output.suffix or output == STDIN)  # noqa: PTH112
    if ending_of(output)[1:] not in FORMATS and (several or like_folder or kind):
        raise SystemExit(_draw_all(_targets(found, output), kind, given, strict))
    if len(found) > 1:
        raise FormspecError(f"there are {len(found)} forms to draw, so -o must name a folder")
    if kind and ending_of(output) != f".{kind}":
        raise FormspecError(f"--format is for a folder; the name {output} picks its own")
    options = options_for(file := next(iter(found)), given)
    if draw(lambda: load_film(file, options, messages.planning), output, options) and strict:
        raise SystemExit(1)


def _found(paths: Sequence[Path]) -> Iterator[tuple[Path, Path]]:
    """Each file, and its name within the folder that it was found in."""
    for path in paths:
        for file in files_at(path, FORMSPEC, STORY, RECORDING):
            inside = file != path and file.is_relative_to(path)
            name = "stdin" if file == STDIN else file.relative_to(path) if inside else file.name
            yield file, Path(name or "form")


def _targets(found: Mapping[Path, Path], folder: Path) -> dict[Path, Path]:
    """Without their endings. Where a.formspec and a.story would meet, they keep their own."""
    stems = Counter(str(name.with_suffix("")).casefold() for name in found.values())
    targets, sources = {}, dict[str, Path]()
    for file, name in found.items():
        alone = stems[str(name.with_suffix("")).casefold()] == 1
        targets[file] = folder / (name.with_suffix("") if alone else name)
        if (other := sources.setdefault(str(targets[file]).casefold(), file)) != file:
            raise FormspecError(
                f"{other} and {file} would get the same picture; give the folder that holds both"
            )
    return targets


@walking_once()
def _draw_all(
    targets: Mapping[Path, Path], kind: str | None, given: Mapping[str, Any], strict: bool
) -> int:
    """Returns the exit status. One that fails does not stop the others."""
    status = 0
    for file, target in targets.items():
        try:
            status = max(status, _draw_one(file, target, kind, given) and strict)
        except FormspecError as error:
            messages.error(error if str(file) in str(error) else f"{file}: {error}")
            status = 2
    return int(status)


def _draw_one(file: Path, target: Path, kind: str | None, given: Mapping[str, Any]) -> bool:
    from formspec_anim.film.frames import reel_of
    from formspec_anim.film.pipeline import load_film

    film = load_film(file, options := options_for(file, given), messages.planning)
    kind = kind or ("png" if "time" in given or len(reel_of(film, options).cuts) == 1 else "gif")
    faulty = draw(lambda: film, output := Path(f"{target}.{kind}"), options)
    click.echo(f"wrote {output}", err=True)
    return faulty
