"""The elements that a template can make, each as its run of known pieces and holes."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from formspec_anim.lua.template import Choice, Hole, Known, Leaf, Loop, Template, leaves_of

HOLE = "\0"  # stands for one in the text of a pattern
_END = re.compile(r"\\[\s\S]|\]")
_MOST_WAYS = 24  # of writing one element

Pieces = tuple[Leaf, ...]
Picks = tuple[tuple[str, bool], ...]  # conditions, and whether each holds


class ElementPattern(NamedTuple):
    pieces: Pieces  # a hole alone stands for whole elements
    in_loop: bool
    picks: Picks = ()  # that lead to its end

    @property
    def is_gap(self) -> bool:
        return isinstance(self.pieces[0], Hole)

    @property
    def text(self) -> str:
        return "".join(each.text if isinstance(each, Known) else HOLE for each in self.pieces)

    def fit(self, text: str) -> list[tuple[int, int, Leaf]] | None:
        """Where each piece lies in an element's text, or None if the pattern does not fit."""
        placed: list[tuple[int, int, Leaf]] = []
        at, hole = 0, None
        for run in _runs(self.pieces):
            if isinstance(run, Hole):
                hole = hole or run
                continue
            known = "".join(each.text for each in run)
            if hole is None:
                start = at if text.startswith(known, at) else -1
            elif run[-1] is self.pieces[-1] and known.endswith("]"):
                start = len(text) - len(known) if text.endswith(known) else -1
            else:
                start = text.find(known, at)
            if start < at:
                return None
            if hole:
                placed.append((at, start, hole))
            at, hole = start, None
            for piece in run:
                placed.append((at, at := at + len(piece.text), piece))
        if hole:
            placed.append((at, at := len(text), hole))
        return placed if at == len(text) else None


def _runs(pieces: Pieces) -> Iterator[Hole | list[Known]]:
    run: list[Known] = []
    for piece in pieces:
        if isinstance(piece, Known):
            run.append(piece)
        else:
            yield from [run] * bool(run)
            yield piece
            run = []
    yield from [run] * bool(run)


def patterns_of(template: Template) -> list[ElementPattern]:
    """The elements of a template in the order of its text, with both ways of each choice."""
    found: list[ElementPattern] = []

    def add(begun: Pieces, leaf: Leaf, in_loop: bool, picks: Picks) -> Pieces:
        if isinstance(leaf, Hole):
            if not begun:
                found.append(ElementPattern((leaf,), in_loop, picks))
            return (*begun, leaf) if begun else ()
        done = 0
        for end in *element_ends(leaf.text), None:
            text = leaf.text[done:end]
            start = done if begun else done + len(text) - len(text.lstrip())
            done += len(text)
            begun += (leaf.cut(start, done),) if start < done else ()
            if end is not None:
                found.append(ElementPattern(begun, in_loop, picks))
                begun = ()
        return begun

    def walk(parts: Template, ways: list[Pieces], in_loop: bool, picks: Picks) -> list[Pieces]:
        for part in parts:
            if isinstance(part, Choice):
                yes, no = ((*picks, (part.condition, holds)) for holds in (True, False))
                ways = walk(part.yes, ways, in_loop, yes) + walk(part.no, ways, in_loop, no)
            elif not isinstance(part, Loop):
                ways = [add(begun, part, in_loop, picks) for begun in ways]
            elif _has_brackets(part.body):
                ways = walk(part.body, ways, True, picks)
            elif first := next(leaves_of(part.body), None):
                ways = [add(begun, Hole(first.spot), in_loop, picks) for begun in ways]
            if len(ways) > 1:
                ways = list(dict.fromkeys(ways))[:_MOST_WAYS]
        return ways

    unfinished = filter(None, walk(template, [()], False, ()))
    return found + [
        ElementPattern((*each, Hole(each[-1].spot)), False) for each in unfinished if each
    ]


def spellings_of(template: Template) -> list[str]:
    """The texts that a short template can make, with HOLE for what is not known."""
    texts = [""]
    for part in template:
        if isinstance(part, Choice):
            ways = spellings_of(part.yes) + spellings_of(part.no)
        else:
            ways = [part.text if isinstance(part, Known) else HOLE]
        ways = ways if len(texts) * len(ways) <= _MOST_WAYS else [HOLE]
        texts = [text + way for text in texts for way in ways]
    return texts


def element_ends(text: str) -> list[int]:
    """The offset after each `]` that is not escaped."""
    return [end.end() for end in _END.finditer(text) if end[0] == "]"]


def _has_brackets(template: Template) -> bool:
    """Whether a template has a `]` that ends an element."""
    texts = (each.text for each in leaves_of(template) if isinstance(each, Known))
    return any(map(element_ends, texts))
