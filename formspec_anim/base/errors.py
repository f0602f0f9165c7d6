"""The exceptions that a caller can meet. A faulty form is not one: it gets diagnostics."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from heapq import nlargest

# A close comparison is slow, so among many choices only the likeliest few get one.
_MANY, _FEW = 100, 12


class FormspecError(Exception):
    """A call or an input is unusable. The message names the cause and is fit to show."""


class LimitError(FormspecError):
    """An input is past one of the limits in `limits.py`."""


def nearest(word: str, choices: Iterable[str]) -> str | None:
    """The choice that `word` is most likely a misspelling of."""
    from difflib import get_close_matches

    word, among = word[:100], tuple(choices)
    likely = _likeliest(word, among) if len(among) > _MANY else among
    return next(iter(get_close_matches(word, likely, n=1)), None)


def _pairs(word: str) -> set[str]:
    padded = f" {word} "
    return {padded[at : at + 2] for at in range(len(word) + 1)}


@lru_cache(maxsize=4)
def _by_pair(choices: tuple[str, ...]) -> dict[str, list[str]]:
    index: dict[str, list[str]] = {}
    for choice in choices:
        for pair in _pairs(choice):
            index.setdefault(pair, []).append(choice)
    return index


def _likeliest(word: str, choices: tuple[str, ...]) -> list[str]:
    """Those that share the most pairs of letters with `word`, for their length."""
    index, shared = _by_pair(choices), Counter[str]()
    for pair in sorted(_pairs(word)):
        shared.update(index.get(pair, ()))
    return nlargest(_FEW, shared, key=lambda each: shared[each] / (len(each) + len(word) + 2))


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A clause to end a message with, or "" when no choice is close."""
    match = nearest(word, choices)
    return "" if match is None else f"; did you mean `{match}`?"
