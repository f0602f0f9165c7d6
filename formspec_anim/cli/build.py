"""`formspec-anim build`."""

from collections import Counter
from pathlib import Path
from typing import Any

import click

from formspec_anim.base.errors import FormspecError
from formspec_anim.base.guard import real_path
from formspec_anim.cli import messages
from formspec_anim.cli.options import CONSENTS, PATH, given_options, options
from formspec_anim.project.config import FILE_NAME, find_config


@click.command("build", short_help=f"Make the pictures that {FILE_NAME} lists.")
@click.argument("path", type=PATH, default=".")
@click.option(
    "--check", is_flag=True, help="Write nothing, and exit 1 if a picture is out of date."
)
@click.option("--strict", is_flag=True, help="Exit 1 if a form has an error or a warning.")
@click.option("--force", is_flag=True, help="Also draw the pictures that are up to date.")
@click.option(
    "-j",
    "--jobs",
    type=click.IntRange(1, 61),
    metavar="N",
    help="Use this many processes. Default: one for each core.",
)
@click.option(
    "--diffs",
    type=PATH,
    metavar="DIR",
    help="Save before, after and the difference of each changed picture here.",
)
@options(*CONSENTS)
def command(
    path: Path,
    check: bool,
    strict: bool,
    force: bool,
    jobs: int | None,
    diffs: Path | None,
    **values: Any,
) -> None:
    """Make each [[picture]] of the formspec-anim.toml at or above PATH that is not up to date."""
    from formspec_anim.pictures.build import build
    from formspec_anim.project.project import load_project

    project = load_project(config_at(path))
    if not project.pictures:
        raise FormspecError(f"{project.path} has no [[picture]], so there is nothing to build")
    tally: Counter[str] = Counter()
    said: set[str] = set()  # pictures of one form have its faults in common
    faulty = False
    for output, stamp, stale, notes, error in build(
        project,
        given_options(values),
        write=not check,
        force=force,
        workers=jobs,
        note=messages.note,
        diffs=diffs,
    ):
        if stamp is None:
            messages.error(f"{output}: {error}")
            tally["failed"] += 1
            continue
        for message in stamp.messages:
            if message not in said:
                click.echo(message, err=True)
        said.update(stamp.messages)
        faulty |= stamp.faulty
        tally["up to date" if not stale else "stale" if check else "written"] += 1
        for file, reason in stale:
            name = _named(file, project.path.parent)
            click.echo(f"{name} is stale: {reason}" if check else f"wrote {name}")
        if stale and not check:
            messages.note(*(f"{output}: {note}" for note in notes))
    advice = "; run `formspec-anim build` and commit the result" * bool(tally["stale"])
    click.echo(", ".join(f"{count} {state}" for state, count in tally.items()) + advice)
    raise SystemExit(2 if tally["failed"] else int(bool(tally["stale"]) or (strict and faulty)))


def _named(file: Path, project_folder: Path) -> Path:
    """The name to show: the real path, if that is outside the project or the file is a link."""
    real = real_path(file)
    return (
        file if real.is_relative_to(real_path(project_folder)) and not file.is_symlink() else real
    )


def config_at(path: Path) -> Path:
    if not path.exists():
        raise FormspecError(f"{path} does not exist")
    if path.suffix.lower() == ".toml" and path.is_file():
        return path
    if (found := find_config(path)) is None:
        raise FormspecError(
            f"no {FILE_NAME} is at or above {path.absolute()}; `formspec-anim init` writes one"
        )
    return found
