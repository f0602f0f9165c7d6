"""What an upgrade would change, and what it has to tell the author."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from formspec_anim.base.source import Place


class Left(NamedTuple):
    """A legacy form that stays as it is."""

    form: Place  # where it starts
    place: Place  # of the cause
    cause: str


class LegacyPiece(NamedTuple):
    """A part of an upgraded form that keeps its numbers, after `real_coordinates[false]`."""

    place: Place
    cause: str


class ChangedFile(NamedTuple):
    name: str
    before: str
    after: str


class Upgrade(NamedTuple):
    """The upgrade of a mod or of a form's file. Nothing is written until `save` is called."""

    upgraded: Sequence[Place] = ()  # where each of these forms has its size[]
    left: Sequence[Left] = ()
    staying: Sequence[LegacyPiece] = ()
    files: Sequence[ChangedFile] = ()
    save: Callable[[], None] = lambda: None
