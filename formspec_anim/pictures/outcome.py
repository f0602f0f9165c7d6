"""What `build` hands to a worker process, and what comes back."""

from pathlib import Path
from typing import NamedTuple

from formspec_anim.pictures.stamps import Stamp
from formspec_anim.pipeline.options import Options


class Job(NamedTuple):
    source: Path
    output: Path
    options: Options
    recipe: str
    write: bool


class Outcome(NamedTuple):
    output: Path
    stamp: Stamp | None = None  # None if the picture could not be made
    stale: str | None = None  # how the file that was there differed
    notes: tuple[str, ...] = ()
    error: str = ""
