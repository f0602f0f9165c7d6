"""Drawing one of a project's pictures, and comparing it with the file that is there."""

from pathlib import Path
from typing import NamedTuple

from formspec_anim.base import files, guard
from formspec_anim.base.diagnostics import shortened
from formspec_anim.base.disk import scratch_folder
from formspec_anim.base.paths import relative
from formspec_anim.film.film import Film
from formspec_anim.film.frames import save_film, snapshots_of
from formspec_anim.film.pipeline import load_film
from formspec_anim.lint.report import failing
from formspec_anim.paint.export.output import copy, output_kind
from formspec_anim.paint.export.sequence import MANIFEST, read_manifest
from formspec_anim.pictures.compare import difference, readable
from formspec_anim.pictures.fingerprints import stamp_of
from formspec_anim.pictures.outcome import BuildOutcome, Job
from formspec_anim.pictures.sheets import save_sheet, sheet_name
from formspec_anim.project.permissions import require_inside, require_no_link_out

_MOST_MESSAGES = 10


class _Written(NamedTuple):
    files: list[Path]
    stale: str | None
    notes: list[str]


def make(job: Job) -> BuildOutcome:
    source, output, options, recipe, *_ = job
    output_kind(output)  # refuse an unknown type before any work
    with guard.run(apart=True), files.noting_reads() as read:
        film = load_film(source, options)
        targets = [(output, film), *snapshots_of(film)]
        for target, _ in targets:
            if job.write:
                require_inside(target, job.project, options)
            guard.check(target, writing=False)  # a read-only picture may be up to date
        written = {target: _write(each, target, job) for target, each in targets}
    messages = shortened(film.diagnostics, most=_MOST_MESSAGES)
    faulty = bool(failing(film.diagnostics, strict=True))
    made = [file for each in written.values() for file in each.files]
    stamp = stamp_of(recipe, set(read), film.client.media, options, made)
    stale = tuple((target, each.stale) for target, each in written.items() if each.stale)
    notes = tuple(written[output].notes)
    return BuildOutcome(output, stamp._replace(messages=messages, faulty=faulty), stale, notes)


def _write(film: Film, output: Path, job: Job) -> _Written:
    """Saves a picture, unless its file already shows it: git then sees no change."""
    with scratch_folder() as scratch:
        notes = save_film(film, draft := scratch / output.name, job.options)
        drafts = sorted(scratch.iterdir())
        made = [output.with_name(each.name) for each in drafts]
        for each in made:
            if each.name != MANIFEST:
                guard.check(each, writing=False)
        stale = next(filter(None, map(_difference, made, drafts)), None)
        if stale and job.diffs:
            _save_sheet(made, drafts, job.diffs, job.project)
        if stale and job.write:
            notes += copy(draft, output)
    return _Written(made, stale, notes)


def _save_sheet(made: list[Path], drafts: list[Path], folder: Path, project: Path) -> None:
    """Saves a comparison for the first file that differs. A video gets none."""
    for old, new in zip(made, drafts, strict=True):
        if _difference(old, new) and readable(new):
            name = sheet_name(str(relative(old, project)))
            require_no_link_out(folder / name, project)
            save_sheet(old if readable(old) else None, new, folder / name)
            return


def _difference(old: Path, new: Path) -> str | None:
    if new.name != MANIFEST:
        return difference(old, new)
    return None if read_manifest(old) == read_manifest(new) else f"its {MANIFEST} differs"
