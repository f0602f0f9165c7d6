"""`formspec-anim diff`."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import click

from formspec_anim.base import files, guard
from formspec_anim.base.disk import scratch_folder
from formspec_anim.base.errors import FormspecError
from formspec_anim.base.filetypes import PICTURES, ending_of
from formspec_anim.base.terminal import print_data
from formspec_anim.cli import messages
from formspec_anim.cli import options as shared
from formspec_anim.cli.build import config_at
from formspec_anim.paint.export.output import VIDEOS, output_kind
from formspec_anim.project.config import options_for

_READABLE = (*PICTURES, ".jpg", ".jpeg", ".bmp")


@click.command("diff", short_help="Show what changed between two forms, or since a git revision.")
@click.argument("paths", type=shared.PATH, nargs=-1, metavar="OLD NEW")
@click.option(
    "-o",
    "--output",
    type=shared.PATH,
    metavar="OUT",
    help="Save before, after and the difference as a picture. With --rev: the page, a .md file "
    "or a folder; its pictures go beside it.",
)
@click.option("--rev", metavar="REV", help="Compare the project's pictures with this git revision.")
@shared.environment_options
@shared.options(
    "client", "pointer", "hover", "pressed", "full_window", "backdrop", "scale", "width", "time"
)
@shared.lua_options
@shared.play_options
def command(paths: Sequence[Path], output: Path | None, rev: str | None, **values: Any) -> None:
    """Compare two forms, stories or pictures. Exit 1 if they differ.

    With --rev, give no files, or the project's folder. Each picture of formspec-anim.toml is
    compared, and the result is a Markdown page for a pull request.
    """
    given = shared.given_options(values)
    if rev is None and len(paths) != 2:
        raise click.UsageError("give two files, OLD and NEW, or --rev")
    if rev is not None and (len(paths) > 1 or given.keys() - shared.CONSENTS):
        raise click.UsageError("--rev takes its files and their options from formspec-anim.toml")
    with scratch_folder() as scratch:
        if rev is None:
            differs = _of_files(paths, output, given, scratch)
        else:
            differs = _of_revision(paths[0] if paths else Path(), rev, output, given, scratch)
    raise SystemExit(int(differs))


def _of_files(
    paths: Sequence[Path], output: Path | None, given: Mapping[str, Any], scratch: Path
) -> bool:
    from formspec_anim.pictures.diff.versions import Version, compared, drawn
    from formspec_anim.pictures.sheets import save_sheet

    if output:
        output_kind(output)  # refuse an unknown type before any work
    # A form is drawn in the format of the picture that it is compared with.
    ending = next(filter(PICTURES.__contains__, map(ending_of, paths)), None)
    ending = ending or (".png" if "time" in given else ".apng")

    def version(path: Path, name: str) -> Version:
        if ending_of(path)[1:] in VIDEOS:
            raise FormspecError(f"cannot compare the video {path}; compare the forms")
        if ending_of(path) in _READABLE:
            return Version(path)
        options = options_for(path, given)
        options = options if "trace" in given else options.without_trace()
        return drawn(path, options, scratch / f"{name}{ending}")[0]

    old, new = map(version, paths, ("old", "new"))
    changes, difference = comparison = compared(old, new)
    if output:
        messages.note(*save_sheet(old.picture, new.picture, output))
    for change in changes:
        click.echo(change)
    click.echo(difference.change if difference else "they look the same")
    return comparison.differs


def _of_revision(
    path: Path, revision: str, output: Path | None, given: Mapping[str, Any], scratch: Path
) -> bool:
    from formspec_anim.pictures.diff.page import PAGE, page_of
    from formspec_anim.pictures.diff.revision import entries_since
    from formspec_anim.pictures.sheets import save_sheet, sheet_name
    from formspec_anim.project.permissions import require_no_link_out
    from formspec_anim.project.project import load_project

    if output and ending_of(output) != ".md":
        if ending_of(output) in _READABLE:
            raise FormspecError("with --rev, -o names a .md file or a folder")
        output /= "diff.md"
    project = load_project(config_at(path))
    if output:
        require_no_link_out(output, project.path.parent)
        guard.check(output, PAGE)
    entries = list(entries_since(project, given, revision, scratch))
    sheets: dict[str, str] = {}
    for name, old, new, comparison, _ in entries:
        if output and (comparison is None or comparison.difference):
            sheets[name] = sheet_name(name)
            require_no_link_out(output.with_name(sheets[name]), project.path.parent)
            pictures = (each.picture if each else None for each in (old, new))
            save_sheet(next(pictures), next(pictures), output.with_name(sheets[name]))
    page = page_of(entries, revision, sheets)
    if output:
        files.write_text(output, page, PAGE)
        click.echo(f"wrote {output}", err=True)
    else:
        print_data(page)
    return any(entry.differs for entry in entries)
