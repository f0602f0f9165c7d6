"""One side of a comparison: a picture file, and the forms that it shows."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from formspec_anim.film.frames import save_film, snapshots_of
from formspec_anim.film.pipeline import film_from
from formspec_anim.load import load
from formspec_anim.pictures.compare import Difference, compare_files
from formspec_anim.pictures.diff.elements import ElementChange, changes_between
from formspec_anim.project.forms import Forms
from formspec_anim.project.options import Options


class Version(NamedTuple):
    picture: Path
    forms: Sequence[str] | None = None  # None if there is only the picture


class VersionDiff(NamedTuple):
    changes: list[ElementChange]
    difference: Difference | None  # of the pictures

    @property
    def differs(self) -> bool:
        return bool(self.changes or self.difference)


def compared(old: Version, new: Version) -> VersionDiff:
    known = old.forms is not None and new.forms is not None
    changes = changes_between(old.forms or (), new.forms or ()) if known else []
    return VersionDiff(changes, compare_files(old.picture, new.picture))


def drawn(source: Path, options: Options, draft: Path) -> tuple[Version, dict[Path, Version]]:
    """Saves the input as `draft`. A story's snapshots go beside that, and not where it says."""
    loaded, options = load(source, options), options._replace(max_size=None)
    if isinstance(loaded, Forms):
        sources = [each.source for each in loaded.forms[0 if loaded.animated else -1 :]]
    else:
        sources = [shot.sent.source for shot in loaded.shots if shot.showing]
    save_film(film := film_from(loaded, source, options), draft, options)
    snapshots = {}
    for number, (path, still) in enumerate(snapshots_of(film)):
        snapshots[path] = Version(draft.with_name(f"{draft.stem}-{number}.png"))
        save_film(still, snapshots[path].picture, options)
    return Version(draft, [text for text, _ in groupby(each.text for each in sources)]), snapshots
