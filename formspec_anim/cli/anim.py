"""`formspec-anim anim`: the library of named animations."""

from __future__ import annotations

import json
import math
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from formspec_anim.base.diagnostics import visible
from formspec_anim.base.errors import FormspecError
from formspec_anim.base.source import Source
from formspec_anim.base.terminal import print_data
from formspec_anim.cli import messages
from formspec_anim.cli import options as shared
from formspec_anim.cli.drawing import draw
from formspec_anim.playing.animations import library as libraries
from formspec_anim.playing.animations.editing import delete_entry, save_entry
from formspec_anim.playing.animations.reference import Reference, normalize, read_value
from formspec_anim.project.config import options_for
from formspec_anim.syntax.form_files import read_source

if TYPE_CHECKING:
    from formspec_anim.playing.animations.performance import Performance


def _library_file(given: Path | None, near: Path | None = None) -> Path:
    if given is None:
        return libraries.library_path(near or Path(libraries.FILE_NAME))
    return libraries.library_path(given / libraries.FILE_NAME) if given.is_dir() else given


def _pair(ctx: click.Context, param: click.Parameter, text: str) -> tuple[float, float]:
    try:
        x, y = map(float, text.split(","))
    except ValueError:
        x = y = math.nan
    if not math.isfinite(x + y):
        raise click.BadParameter(f"`{text}` is not two numbers with a comma between them")
    return x, y


def _reference(text: str) -> Reference:
    normalized = normalize(read_value(text))
    reference = normalized.complete()
    messages.note(*normalized.notes)
    return reference


def _performance(text: str, path: Path) -> Performance:
    from formspec_anim.playing.animations.performance import resolve

    return resolve(_reference(text), libraries.load_library(path))


def _whole_library(path: Path) -> libraries.Library:
    if not path.exists():
        raise FormspecError(f"{path} does not exist; `anim save NAME CLIP` makes it")
    return libraries.load_library(path)


_library_option = click.option(
    "--library",
    type=shared.PATH,
    metavar="FILE|DIR",
    help="The library. Default: the animations.toml of the mod that holds the current folder.",
)


@click.group("anim", short_help="Keep a library of named animations.")
def command() -> None:
    """Keep a mod's library of named animations, its animations.toml.

    A REFERENCE is a name, a clip such as gear:8,100, or a JSON object.
    """


@command.command("list")
@_library_option
@click.option(
    "--format",
    "style",
    type=click.Choice(["text", "json"]),
    default="text",
    show_default=True,
    help="How the entries are printed.",
)
def list_entries(library: Path | None, style: str) -> None:
    """List the sequences and activities."""
    path, sequences, activities, notes = libraries.load_library(_library_file(library))
    messages.note(*(notes if path.exists() else [f"{path} does not exist"]))
    pools = {
        name: {key: value for key, value in activity._asdict().items() if value}
        for name, activity in activities.items()
    }
    if style == "json":
        click.echo(json.dumps({"sequences": sequences, "activities": pools}, indent=2))
        return
    width = max(map(len, [*sequences, *pools]), default=0)
    for kind, entries in ("sequence", sequences), ("activity", pools):
        for name, entry in entries.items():
            click.echo(f"{name:{width}}  {kind}  {json.dumps(entry, ensure_ascii=False)}")


@command.command()
@click.argument("name")
@click.argument("clip", required=False)
@click.option("--pool", metavar="A,B,...", help="Save an activity of these sequences.")
@click.option("--intro", metavar="NAME", help="The sequence that the activity starts with.")
@_library_option
def save(
    name: str, clip: str | None, pool: str | None, intro: str | None, library: Path | None
) -> None:
    """Save CLIP as a sequence, or --pool as an activity."""
    if (clip is None) == (pool is None) or (clip and intro):
        raise FormspecError("give either a CLIP, or --pool with an optional --intro")
    names = [each.strip() for each in (pool or "").split(",")]
    value = {"pool": names, "intro": intro} if clip is None else read_value(clip)
    messages.note(*save_entry(path := _library_file(library), name, value))
    click.echo(f"saved `{name}` in {path}")


@command.command()
@click.argument("name")
@_library_option
def delete(name: str, library: Path | None) -> None:
    """Delete an activity, or else a sequence. seq:NAME forces the sequence."""
    delete_entry(path := _library_file(library), name)
    click.echo(f"deleted `{name}` from {path}")


@command.command()
@click.argument("reference", required=False)
@_library_option
@shared.options("media", "theme", "luanti")
def check(reference: str | None, library: Path | None, **values: Any) -> None:
    """Report which frames and props are in the media.

    Without REFERENCE, check the whole library. Exits 1 if a file is missing.
    """
    from formspec_anim.playing.animations.performance import files_of, resolve
    from formspec_anim.project.environment import environment_for

    path = _library_file(library)
    media = environment_for(path, options_for(path, shared.given_options(values))).client.media
    if reference is not None:
        files = files_of(_performance(reference, path), media)
        for role, name, found in files:
            click.echo(visible(f"{'found' if found else 'missing':7}  {role}: {name}"))
        raise SystemExit(int(not all(file.found for file in files)))
    whole, faulty = _whole_library(path), False
    messages.note(*whole.notes)
    for name, clip in whole.sequences.items():
        files = files_of(resolve(clip, whole), media)
        missing = [file for file in files if not file.found]
        click.echo(f"{name}: {len(files) - len(missing)} of {len(files)} files found")
        for file in missing:
            click.echo(visible(f"  missing  {file.role}: {file.name}"))
        faulty = faulty or bool(missing)
    raise SystemExit(int(faulty))


@command.command()
@click.argument("reference")
@_library_option
def length(reference: str, library: Path | None) -> None:
    """Print the running time in seconds, or `none` for a loop."""
    milliseconds = _performance(reference, _library_file(library)).length
    click.echo("none" if milliseconds is None else f"{milliseconds / 1000:.12g}")


@command.command("normalize")
@click.argument("reference")
def normalize_reference(reference: str) -> None:
    """Print it as the shortest JSON, or `null` if it is incomplete."""
    canonical, notes = normalize(read_value(reference))
    messages.note(*notes)
    print_data(json.dumps(canonical, ensure_ascii=False) + "\n")


@command.command()
@click.argument("reference")
@click.option(
    "--at",
    default="0,0",
    callback=_pair,
    metavar="X,Y",
    show_default=True,
    help="The position, in form units.",
)
@click.option(
    "--size",
    default="1,1",
    callback=_pair,
    metavar="W,H",
    show_default=True,
    help="The size, in form units.",
)
@_library_option
def emit(
    reference: str, at: tuple[float, float], size: tuple[float, float], library: Path | None
) -> None:
    """Print formspec text to paste into a mod."""
    from formspec_anim.playing.animations import plain_text

    text, notes = plain_text.emit(_performance(reference, _library_file(library)), at, size)
    messages.note(*notes)
    print_data(text + "\n")


@command.command()
@click.argument("reference")
@shared.picture_output("preview.gif")
@click.option("--form", type=shared.PATH, metavar="FILE", help="Play it in this form.")
@click.option("--on", "element", metavar="NAME", help="The form's element that it plays on.")
@_library_option
@shared.environment_options
@shared.picture_options
@shared.time_options
@shared.options("model_fps")
def preview(
    reference: str,
    output: Path,
    form: Path | None,
    element: str | None,
    library: Path | None,
    **values: Any,
) -> None:
    """Draw an animation, on its own or in a form."""
    from formspec_anim.film.named_animation import BARE_ELEMENT, BARE_FORM, film_playing

    if (form is None) != (element is None):
        raise FormspecError("--form and --on go together")
    path = _library_file(library, form)
    options = options_for(form or path, shared.given_options(values))
    source = read_source(form) if form else Source(BARE_FORM, "<preview>", path)
    performance, name = _performance(reference, path), element or BARE_ELEMENT
    draw(lambda: film_playing(source, name, performance, options), output, options)
    click.echo(f"wrote {output}")
