"""Where the text of a form is written."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

from formspec_anim.base.findings import Edit, Span
from formspec_anim.preview.editor.saving import Contents, spliced


class Places(Protocol):
    @property
    def read(self) -> Contents:
        """The files that may be written, as they were when the form was made from them."""

    def require_written(self, span: Span) -> None:
        """Raise unless one of those files spells out all of this text."""

    def warning(self, span: Span) -> str:
        """Say what else an edit of this text might change, or return ""."""

    def rewritten(self, edits: Sequence[Edit]) -> Contents:
        """Return the new contents of the files that the edits change."""


class PlainPlaces(NamedTuple):
    """The places of a form that is simply the text of one file."""

    file: Path
    read: Contents

    def require_written(self, span: Span) -> None:
        pass

    def warning(self, span: Span) -> str:
        return ""

    def rewritten(self, edits: Sequence[Edit]) -> Contents:
        return {self.file: spliced(self.read[self.file], sorted(edits))}
