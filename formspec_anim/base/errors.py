"""The exceptions that a caller can meet. A faulty form is not one: it gets diagnostics."""

from collections.abc import Iterable
from pathlib import Path

# difflib is slow, and rapidfuzz takes long to import. It picks a few out of many choices.
_MANY, _FEW = 500, 12


class FormspecError(Exception):
    """A call or an input is unusable. The message names the cause and is fit to show."""

    def __init__(self, message: str = "", filename: str | Path = "", lineno: int = 0) -> None:
        """`filename` and `lineno` are the place in an input that the message names."""
        super().__init__(message)
        self.filename, self.lineno = str(filename), lineno

    def naming(self, path: Path) -> str:
        """The message for one of several inputs. It starts with `path`, unless it names that."""
        is_named = self.filename and Path(self.filename).is_relative_to(path)
        return str(self) if is_named else f"{path}: {self}"


class LimitError(FormspecError):
    """An input is past one of the limits in `limits.py`."""


def nearest(word: str, choices: Iterable[str]) -> str | None:
    """The choice that `word` is most likely a misspelling of."""
    from difflib import get_close_matches

    word, among = word[:100], list(choices)
    if len(among) > _MANY:
        from rapidfuzz import fuzz, process

        among = [each[0] for each in process.extract(word, among, scorer=fuzz.ratio, limit=_FEW)]
    return next(iter(get_close_matches(word, among, n=1)), None)


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A clause to end a message with, or "" when no choice is close."""
    match = nearest(word, choices)
    return "" if match is None else f"; did you mean `{match}`?"
