"""`formspec-anim render`."""

import os
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from formspec_anim.base.disk import scratch_folder
from formspec_anim.base.errors import FormspecError
from formspec_anim.base.filetypes import FORMSPEC, RECORDING, STORY, ending_of, files_under
from formspec_anim.base.paths import free_name
from formspec_anim.cli import messages
from formspec_anim.cli import options as shared
from formspec_anim.cli.drawing import draw, print_faults
from formspec_anim.cli.form_files import files_at
from formspec_anim.media.folders import walking_once
from formspec_anim.media.mods import holds_mods
from formspec_anim.paint.export.output import FORMATS
from formspec_anim.project.config import options_for
from formspec_anim.project.options import Options
from formspec_anim.syntax.form_files import STDIN

if TYPE_CHECKING:
    from formspec_anim.film.repeats import SeenPictures


@click.command("render", short_help="Draw a form as a picture or an animation.")
@click.argument("files", type=shared.PATH, nargs=-1, required=True, metavar="FILE...")
@shared.picture_output()
@click.option(
    "--format",
    "kind",
    type=click.Choice(FORMATS),
    help="The format when OUT is a folder. Default: gif for a form that moves, else png.",
)
@click.option("--play", is_flag=True, help="Play the mod in a folder, even if it has form files.")
@click.option("--sketch", is_flag=True, help="Draw a mod's forms from its Lua, with no server.")
@click.option("--strict", is_flag=True, help="Exit 1 if there is an error or a warning.")
@shared.environment_options
@shared.options("client")
@shared.picture_options
@shared.time_options
@shared.options("model_fps", "reset_inputs", "show_chat")
@shared.lua_options
@shared.play_options
def command(
    files: Sequence[Path],
    output: Path,
    kind: str | None,
    play: bool,
    sketch: bool,
    strict: bool,
    **values: Any,
) -> None:
    """Draw FILE: a .formspec, .lua, .story or .recording file, or - for standard input.

    A faulty form is drawn as the client would draw it, and its faults are printed.

    With several files, or a folder of forms, stories and recordings, OUT is a folder. A mod
    that has no such files is played on the server, and each form that `capture` finds is drawn.
    """
    from formspec_anim.film.pipeline import load_film

    given = shared.given_options(values)
    if sketch:
        from formspec_anim.cli.sketching import draw_sketches

        if play:
            raise FormspecError("give --sketch or --play, not both")
        _require_folder(output)
        raise SystemExit(draw_sketches(files, output, kind or "png", given))
    if play or all(map(_is_mod_without_forms, files)):
        raise SystemExit(_draw_mods(files, output, kind, given, strict))
    found = dict(_found(files))
    several = len(files) > 1 or list(found) != [files[0]]
    like_folder = os.path.isdir(output) or not (output.suffix or output == STDIN)  # noqa: PTH112
    if not _names_a_picture(output) and (several or like_folder or kind):
        raise SystemExit(_draw_all(_targets(found, output), kind, given, strict))
    if len(found) > 1:
        raise FormspecError(f"there are {len(found)} forms to draw, so -o must name a folder")
    if kind and ending_of(output) != f".{kind}":
        raise FormspecError(f"--format is for a folder; the name {output} picks its own")
    options = options_for(file := next(iter(found)), given)
    if draw(lambda: load_film(file, options, messages.planning), output, options) and strict:
        raise SystemExit(1)


def _names_a_picture(output: Path) -> bool:
    """Whether a path has a picture's ending, even one that we cannot write."""
    return ending_of(output)[1:] in (*FORMATS, "jpg", "jpeg", "bmp", "tga", "svg", "avif")


def _require_folder(output: Path) -> None:
    if _names_a_picture(output) or output == STDIN:
        raise FormspecError(f"a mod may have many forms, so -o must name a folder, not {output}")


def _is_mod_without_forms(path: Path) -> bool:
    return holds_mods(path) and not files_under(path, (FORMSPEC, STORY, RECORDING))


def _draw_mods(
    mods: Sequence[Path], output: Path, kind: str | None, given: Mapping[str, Any], strict: bool
) -> int:
    """Draws each mod's forms, and returns the exit status. A failure does not stop the rest."""
    status = 0
    taken: set[str] = set()
    for mod in mods:
        try:
            status = max(status, _draw_mod(mod, output, kind, given, strict, taken))
        except FormspecError as error:
            messages.error(error.naming(mod) if mods[1:] else error)
            status = 2
    return status


def _draw_mod(
    mod: Path,
    output: Path,
    kind: str | None,
    given: Mapping[str, Any],
    strict: bool,
    taken: set[str],
) -> int:
    """Plays a mod and draws its forms. `taken` collects the names of all mods' pictures."""
    from formspec_anim.film.repeats import SeenPictures
    from formspec_anim.playing.capture.tour import Plan, capture
    from formspec_anim.playing.explore.scope import with_mods_at

    if not os.path.isdir(mod):  # noqa: PTH112
        raise FormspecError(
            f"--play needs the folder of a mod, a modpack or a game, not {mod}", mod
        )
    _require_folder(output)
    options = with_mods_at(mod, options_for(inside := mod / "init.lua", given))
    with scratch_folder() as folder:
        captured = capture(folder, options, Plan(folder=mod), is_portable=False)
        messages.note(*(f"{miss.name}: {miss.reason}" for miss in captured.missed))
        messages.note(*[captured.coverage] * bool(captured.coverage))
        targets = {}
        for file in captured.written:
            targets[file] = output / (name := free_name(file.stem, taken))
            taken.add(name)
        status = _draw_all(targets, kind, given, strict, inside, seen=SeenPictures())
    if captured.failure:
        raise FormspecError(captured.failure)
    if not captured.written:
        raise FormspecError(f"{mod} showed no form; a story can take further steps", mod)
    return status


def _found(paths: Sequence[Path]) -> Iterator[tuple[Path, Path]]:
    """Each file, and its name within the folder that it was found in."""
    for path in paths:
        for file in files_at(path, FORMSPEC, STORY, RECORDING):
            inside = file != path and file.is_relative_to(path)
            name = "stdin" if file == STDIN else file.relative_to(path) if inside else file.name
            yield file, Path(name or "form")


def _targets(found: Mapping[Path, Path], folder: Path) -> dict[Path, Path]:
    """Each file's picture, without an ending. a.formspec and a.story keep theirs, to differ."""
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
    targets: Mapping[Path, Path],
    kind: str | None,
    given: Mapping[str, Any],
    strict: bool,
    project: Path | None = None,
    seen: "SeenPictures | None" = None,
) -> int:
    """Draws each file, and returns the exit status. A failure does not stop the rest.

    `project` is a file whose project gives the defaults, in place of each form's own.
    With `seen`, equal pictures are saved only once.
    """
    status = 0
    for file, target in targets.items():
        try:
            options = options_for(project or file, given)
            faulty = _draw_one(file, target, kind, options, "time" in given, seen)
            status = max(status, faulty and strict)
        except FormspecError as error:
            messages.error(error.naming(file))
            status = 2
    return int(status)


def _draw_one(
    file: Path,
    target: Path,
    kind: str | None,
    options: Options,
    is_still: bool,
    seen: "SeenPictures | None",
) -> bool:
    from formspec_anim.film.frames import reel_of
    from formspec_anim.film.pipeline import load_film

    film = load_film(file, options, messages.planning)
    kind = kind or ("png" if is_still or len(reel_of(film, options).cuts) == 1 else "gif")
    if seen and not seen.is_new(film, options, still=kind == "png"):
        return print_faults(film)
    faulty = draw(lambda: film, output := Path(f"{target}.{kind}"), options)
    click.echo(f"wrote {output}", err=True)
    return faulty
