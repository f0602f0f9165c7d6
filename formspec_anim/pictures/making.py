"""Drawing one of a project's pictures, and comparing it with the file that is there."""

import json
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from formspec_anim import files
from formspec_anim.errors import FormspecError
from formspec_anim.export.output import output_kind
from formspec_anim.export.sequence import MANIFEST
from formspec_anim.films import load_film
from formspec_anim.pictures.likeness import difference
from formspec_anim.pictures.outcome import Job, Outcome
from formspec_anim.pictures.stamps import stamp_of
from formspec_anim.pipeline.frames import save_film

_MOST_MESSAGES = 10


def make(job: Job) -> Outcome:
    """A file that already shows the picture is left alone, so that git sees no change."""
    source, output, options, recipe, write = job
    sequence = output_kind(output) == "sequence"
    with TemporaryDirectory(prefix="formspec-anim-") as scratch, files.noting_reads() as read:
        film, draft = load_film(source, options), Path(scratch, output.name)
        notes = save_film(film, draft, options)
        drafts = sorted(Path(scratch).iterdir())
        made = [output.with_name(each.name) for each in drafts]
        media, inputs = film.client.media, list(read)
        if own := {path.resolve() for path in made} & {path.resolve() for path in media.used}:
            raise FormspecError(f"{own.pop()} is one of the form's textures: name another output")
        stale = next(filter(None, map(_difference, made, drafts)), None)
        if stale and write and sequence:
            save_film(film, output, options)  # which also clears away frames that are left over
        elif stale and write:
            with files.replacing(output) as file, draft.open("rb") as fresh:
                shutil.copyfileobj(fresh, file)
    messages = [str(diagnostic) for diagnostic in film.diagnostics[:_MOST_MESSAGES]]
    if (more := len(film.diagnostics) - _MOST_MESSAGES) > 0:
        messages.append(f"... and {more} more; `formspec-anim check` lists them all")
    faulty = any(diagnostic.severity != "note" for diagnostic in film.diagnostics)
    stamp = stamp_of(recipe, inputs, media, options, made)
    return Outcome(output, stamp._replace(messages=messages, faulty=faulty), stale, tuple(notes))


def _difference(old: Path, new: Path) -> str | None:
    if new.name != MANIFEST:
        return change.words if (change := difference(old, new)) else None
    try:
        same = json.loads(files.read_text(old)) == json.loads(files.read_text(new))
    except (FormspecError, ValueError, RecursionError):
        same = False
    return None if same else f"its {MANIFEST} differs"
