"""Finding which piece of a mod's templates has made each piece of a form."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from formspec_anim.lua.reader.elements import HOLE, ElementPattern, patterns_of
from formspec_anim.lua.template import Known, Leaf, Template
from formspec_anim.syntax.parser import parse_nodes

_MOST_FITS = 200_000  # for one form
_MOST_KEPT = 512  # elements
_HEAD_START = 8  # in characters, for the template that has made most of the form


class MatchedText(NamedTuple):
    start: int
    end: int
    leaf: Leaf
    in_loop: bool
    is_sure: bool  # no other place in the Lua would make the element just as well


class _Fit(NamedTuple):
    template: int
    position: int
    known: int  # characters
    placed: list[tuple[int, int, Leaf]]


class Matcher:
    def __init__(self, templates: Iterable[Template]) -> None:
        self._patterns = list(map(patterns_of, templates))
        # By the text of an element that is fully known, or else by its name.
        self._index: dict[str, list[tuple[int, int]]] = defaultdict(list)
        for number, patterns in enumerate(self._patterns):
            for position, pattern in enumerate(patterns):
                text = pattern.text
                key = text.partition("[")[0] + "[" if HOLE in text else text
                self._index[key].append((number, position))
        # The forms of one mod have most of their elements in common.
        self._fits_of = lru_cache(_MOST_KEPT)(self._fits)

    def pieces_of(self, form: str) -> list[MatchedText]:
        """The stretches of a form that some template explains, in order."""
        nodes = [node for node in parse_nodes(form) if node.text]
        fits: dict[str, list[_Fit]] = {}
        left = _MOST_FITS
        for text in dict.fromkeys(node.text for node in nodes):
            left -= len(self._places(text))
            fits[text] = self._fits_of(text) if left > 0 else []
        votes: Counter[int] = Counter()
        for found in fits.values():
            votes.update({fit.template: fit.known for fit in sorted(found, key=lambda f: f.known)})
        return list(self._chosen([(node.span, fits[node.text]) for node in nodes], votes))

    def _places(self, text: str) -> list[tuple[int, int]]:
        keys = dict.fromkeys([text, text.partition("[")[0] + "["])
        return [place for key in keys for place in self._index.get(key, ())]

    def _fits(self, text: str) -> list[_Fit]:
        fits = []
        for number, position in self._places(text):
            if placed := self._patterns[number][position].fit(text):
                known = sum(end - start for start, end, leaf in placed if isinstance(leaf, Known))
                fits.append(_Fit(number, position, known, placed))
        return fits

    def _chosen(
        self, elements: list[tuple[tuple[int, int], list[_Fit]]], votes: Counter[int]
    ) -> Iterator[MatchedText]:
        most, reached, last = max(votes.values(), default=0), dict[int, int](), None

        def score(fit: _Fit) -> tuple[int, int]:
            return fit.known + _HEAD_START * (votes[fit.template] == most), votes[fit.template]

        ruled_out = self._ruled_out([fits for _, fits in elements], score)

        def rank(fit: _Fit) -> tuple[int, int, bool, bool]:
            picks = self._patterns[fit.template][fit.position].picks
            is_ahead = fit.position > reached.get(fit.template, -1)
            return *score(fit), ruled_out[fit.template].isdisjoint(picks), is_ahead

        for (start, end), fits in elements:
            if not fits:
                if last and (gap := self._gap_after(last)):
                    yield MatchedText(start, end, gap.pieces[0], gap.in_loop, False)
                continue
            last = max(fits, key=rank)
            rivals = (fit for fit in fits if rank(fit)[:3] == rank(last)[:3] and fit is not last)
            is_sure = all(
                _spots(fit) == _spots(last) or self._are_in_turn(fit, last) for fit in rivals
            )
            reached[last.template] = last.position
            in_loop = self._patterns[last.template][last.position].in_loop
            for left, right, leaf in last.placed:
                if left < right:
                    yield MatchedText(start + left, start + right, leaf, in_loop, is_sure)

    def _are_in_turn(self, one: _Fit, other: _Fit) -> bool:
        """Whether two like elements are always made together, so that order tells them apart."""
        patterns = self._patterns[one.template]
        if one.template != other.template or _spots(one)[:1] == _spots(other)[:1]:
            return False
        first, second = patterns[one.position], patterns[other.position]
        return (first.picks, first.text) == (second.picks, second.text) and not (
            first.in_loop or second.in_loop
        )

    def _ruled_out(
        self, elements: list[list[_Fit]], score: Callable[[_Fit], tuple[int, int]]
    ) -> dict[int, set[tuple[str, bool]]]:
        """Each template's branches that were not taken, as an element of the other way shows."""
        taken: dict[int, set[tuple[str, bool]]] = defaultdict(set)
        for fits in filter(None, elements):
            best, ways = max(map(score, fits)), defaultdict(list)
            for fit in (each for each in fits if score(each) == best):
                ways[fit.template].append({*self._patterns[fit.template][fit.position].picks})
            for template, picks in ways.items():
                taken[template] |= set.intersection(*picks)
        others = {
            at: {(words, not holds) for words, holds in own} - own for at, own in taken.items()
        }
        return defaultdict(set, others)

    def _gap_after(self, fit: _Fit) -> ElementPattern | None:
        following = self._patterns[fit.template][fit.position + 1 : fit.position + 2]
        return next((each for each in following if each.is_gap), None)


def _spots(fit: _Fit) -> list[object]:
    return [leaf.spot for _, _, leaf in fit.placed if isinstance(leaf, Known)]
