"""A template as a flat row of tokens, which can be changed as its Lua is and then compared."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from formspec_anim.lua.reader.elements import element_ends
from formspec_anim.lua.template import Choice, Hole, Known, Leaf, Loop, Spot, Template

_VALUE, _IF, _THEN, _ELSE, _DONE, _LOOP = "\0\1\2\3\4\5"
_EXIT = re.compile(r"(return|break) \d+")  # the offset moves with each edit before it
_SPACE = re.compile(rf"(?:\A|(?<=[\]{_VALUE}{_THEN}{_ELSE}{_DONE}]))\s+")
_IDLE = re.compile(f"{_IF}[^{_THEN}]*{_THEN}({_VALUE}?){_ELSE}\\1{_DONE}")
_NUMBER = re.compile(r"-?(?:\d+\.?\d*|\.\d+)(?:e[-+]\d+)?")


class Token(NamedTuple):
    text: str
    leaf: Leaf | None = None  # None for a mark, and for text that is only expected


class Condition(NamedTuple):
    words: str
    holds: bool

    def __str__(self) -> str:
        if self.words == _LOOP:
            return "in a loop"
        if _EXIT.fullmatch(self.words):
            return "in some cases"
        return f"{'if' if self.holds else 'unless'} `{self.words[:60]}`"


class MadeElement(NamedTuple):
    """An element among the tokens, or a hole that stands for whole ones."""

    start: int
    stop: int
    first: Spot
    last: Spot
    # Where it starts and where it ends. They differ if it has several starts or ends.
    conditions: tuple[Condition, ...]
    final_conditions: tuple[Condition, ...]

    @property
    def is_gap(self) -> bool:
        return self.first == self.last


class Outline:
    def __init__(self, template: Template, is_sent: bool) -> None:
        self.tokens, self.is_sent = list(_tokens(template)), is_sent

    @cached_property
    def elements(self) -> list[MadeElement]:
        found = []
        begun: tuple[int, Spot, tuple[Condition, ...]] | None = None
        conditions, outer = tuple[Condition, ...](), []
        for at, (text, leaf) in enumerate(self.tokens):
            if leaf is None and text[0] == _IF:
                conditions += (Condition(text[1:-1], True),)
                outer.append(begun)
            elif leaf is None and text == _ELSE:
                conditions = *conditions[:-1], conditions[-1]._replace(holds=False)
                begun, outer[-1] = outer[-1], begun
            elif leaf is None:
                other = outer.pop()
                begun = other if conditions[-1].words == _LOOP else begun or other
                conditions = conditions[:-1]
            elif isinstance(leaf, Hole):
                if not begun:
                    found.append(MadeElement(at, at + 1, leaf.spot, leaf.spot, *[conditions] * 2))
            elif text.strip():
                space = len(text) - len(text.lstrip())
                begun = begun or (at, leaf.spot_of(space, space + 1), conditions)
                if element_ends(text):
                    last = leaf.spot_of(len(text) - 1, len(text))
                    found.append(
                        MadeElement(begun[0], at + 1, begun[1], last, begun[2], conditions)
                    )
                    begun = None
        return found

    def leaves_of(self, element: MadeElement) -> list[Leaf]:
        return [leaf for _, leaf in self.tokens[element.start : element.stop] if leaf]

    def is_from(self, element: MadeElement, call: Spot | None) -> bool:
        """Whether a part of an element is written inside a call. Any element is from None."""
        return call is None or any(is_in(leaf.spot, call) for leaf in self.leaves_of(element))


def is_in(spot: Spot, outer: Spot) -> bool:
    return spot.file is outer.file and outer.start <= spot.start and spot.end <= outer.end


def _tokens(template: Template) -> Iterator[Token]:
    for part in template:
        if isinstance(part, Choice | Loop):
            is_loop = isinstance(part, Loop)
            yes, no = (part.body, ()) if isinstance(part, Loop) else part.ways
            yield Token(f"{_IF}{_LOOP if is_loop else getattr(part, 'condition', '')}{_THEN}")
            yield from (*_tokens(yes), Token(_ELSE), *_tokens(no), Token(_DONE))
        elif isinstance(part, Hole):
            file, start, end = part.spot
            if file.text[start : start + 1] == "%":  # the reader only guesses that it is filled
                mark = Known(file.text[start:end], part.spot, "quoted")
                if mark.text.startswith("%%"):
                    mark = mark.replaced(re.compile("%%"), lambda _: "%", "format")
                yield Token(mark.text, mark)
            else:
                yield Token(_VALUE, part)
        else:
            done = 0
            for end in element_ends(part.text):
                yield Token(part.text[done:end], part.cut(done, end))
                done = end
            if done < len(part.text) or not done:
                yield Token(part.text[done:], part.cut(done, len(part.text)))


def plain_number(text: str) -> str:
    """One spelling for `2`, `2.0` and `2.000000`. Other texts stay as they are."""
    return f"{float(text):.14g}" if _NUMBER.fullmatch(text) else text


def signature(tokens: Iterable[Token], is_exact: Callable[[Leaf], bool]) -> str:
    """All that a form depends on. Holes and numbers that are not `is_exact` all look alike."""

    def text_of(text: str, leaf: Leaf | None) -> str:
        if leaf is None:
            return _EXIT.sub(r"\1", text) if text[:1] == _IF else text
        if isinstance(leaf, Hole):
            return f"{_VALUE}{leaf.name}{leaf.is_escaped:d}{_VALUE}" if is_exact(leaf) else _VALUE
        if _is_number(leaf):
            return plain_number(text) if is_exact(leaf) else _VALUE
        return text

    whole, count = "".join(text_of(*token) for token in tokens), 1
    while count:
        whole, count = _IDLE.subn(r"\1", _SPACE.sub("", whole))
    return whole if "[" in whole else ""


def _is_number(leaf: Known) -> bool:
    return not leaf.is_string and _NUMBER.fullmatch(leaf.text) is not None
