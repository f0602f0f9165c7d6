"""Drawing one of a project's pictures, and comparing it with the file that is there."""

import json
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from formspec_anim.base import files
from formspec_anim.base.diagnostics import abridged
from formspec_anim.base.errors import FormspecError
from formspec_anim.film.film import Film
from formspec_anim.film.frames import save_film, snapshots_of
from formspec_anim.film.pipeline import load_film
from formspec_anim.lint.report import failing
from formspec_anim.paint.export.output import output_kind
from formspec_anim.paint.export.sequence import MANIFEST
from formspec_anim.tools.pictures.compare import difference
from formspec_anim.tools.pictures.fingerprints import stamp_of
from formspec_anim.tools.pictures.outcome import Job, Outcome

_MOST_MESSAGES = 10


class _Written(NamedTuple):
    files: list[Path]
    stale: str | None
    notes: list[str]


def make(job: Job) -> Outcome:
    source, output, options, recipe, _ = job
    output_kind(output)  # refuse an unknown type before any work
    with files.noting_reads() as read:
        film = load_film(source, options)
        targets = [(output, film), *snapshots_of(film)]
        written = {target: _write(each, target, job) for target, each in targets}
    messages = abridged(film.diagnostics, most=_MOST_MESSAGES)
    faulty = bool(failing(film.diagnostics, strict=True))
    made = [file for each in written.values() for file in each.files]
    stamp = stamp_of(recipe, set(read) - set(made), film.client.media, options, made)
    stale = tuple((target, each.stale) for target, each in written.items() if each.stale)
    notes = tuple(written[output].notes)
    return Outcome(output, stamp._replace(messages=messages, faulty=faulty), stale, notes)


def _write(film: Film, output: Path, job: Job) -> _Written:
    """A file that already shows the picture is left alone, so that git sees no change."""
    with TemporaryDirectory(prefix="formspec-anim-") as scratch:
        notes = save_film(film, draft := Path(scratch, output.name), job.options)
        drafts = sorted(Path(scratch).iterdir())
        made = [output.with_name(each.name) for each in drafts]
        used = {path.resolve() for path in film.client.media.used}
        if own := next((path for path in made if path.resolve() in used), None):
            raise FormspecError(f"{own} is one of the form's textures: name another output")
        stale = next(filter(None, map(_difference, made, drafts)), None)
        if stale and job.write and output_kind(output) == "sequence":
            save_film(film, output, job.options)  # which also clears away frames left over
        elif stale and job.write:
            with files.replacing(output) as file, draft.open("rb") as fresh:
                shutil.copyfileobj(fresh, file)
    return _Written(made, stale, notes)


def _difference(old: Path, new: Path) -> str | None:
    if new.name != MANIFEST:
        return change.words if (change := difference(old, new)) else None
    try:
        same = json.loads(files.read_text(old)) == json.loads(files.read_text(new))
    except (FormspecError, ValueError, RecursionError):
        same = False
    return None if same else f"its {MANIFEST} differs"
