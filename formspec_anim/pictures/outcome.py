"""What `build` hands to a worker process, and what comes back."""

from pathlib import Path
from typing import NamedTuple

from formspec_anim.pictures.fingerprints import Stamp
from formspec_anim.project.options import Options


class Job(NamedTuple):
    source: Path
    output: Path
    options: Options
    recipe: str
    write: bool
    project: Path  # its folder
    diffs: Path | None = None  # the folder for sheets of changes


class BuildOutcome(NamedTuple):
    output: Path
    stamp: Stamp | None = None  # None if the picture could not be made
    # The output, and a story's snapshots: those that differed from their files, and how.
    stale: tuple[tuple[Path, str], ...] = ()
    notes: tuple[str, ...] = ()
    error: str = ""
