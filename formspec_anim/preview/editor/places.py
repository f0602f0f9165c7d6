"""Where the text of a form is written."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

from formspec_anim.base.findings import Edit, Span
from formspec_anim.lua.change.plan import FormPlan
from formspec_anim.lua.change.saving import Contents
from formspec_anim.preview.editor.saving import spliced


class FormChange(NamedTuple):
    plan: FormPlan
    edits: Sequence[Edit]  # the plan, as edits of the form's text
    selected: Sequence[int]  # by their numbers in the edited form


class Rewritten(NamedTuple):
    contents: Contents  # of the files that change
    question: str = ""  # what the author must agree to first


class Places(Protocol):
    @property
    def read(self) -> Contents:
        """The files that may be written, as they were when the form was made from them."""

    def require_written(self, span: Span) -> None:
        """Raise unless one of those files spells out all of this text, for forms alone."""

    def warning(self, span: Span) -> str:
        """Say what else an edit of this text might change, or return ""."""

    def drawbacks(self, at: int) -> tuple[bool, int]:
        """For an element put before this one: whether more would change, and its conditions."""

    def rewritten(self, change: FormChange) -> Rewritten:
        """Make a change in memory, or raise the reason why not."""


class PlainPlaces(NamedTuple):
    """The places of a form that is simply the text of one file."""

    file: Path
    read: Contents

    def require_written(self, span: Span) -> None:
        pass

    def warning(self, span: Span) -> str:
        return ""

    def drawbacks(self, at: int) -> tuple[bool, int]:
        return False, 0

    def rewritten(self, change: FormChange) -> Rewritten:
        return Rewritten({self.file: spliced(self.read[self.file], sorted(change.edits))})
