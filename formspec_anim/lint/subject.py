"""The form being checked, with the indexes that rules share. Each is built when first used."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import Any, NamedTuple, TypeVar

from formspec_anim.base.errors import nearest
from formspec_anim.base.findings import Finding, Span
from formspec_anim.form.elements.custom import Macro
from formspec_anim.form.form import Environment, LaidOutForm, lay_out
from formspec_anim.form.layout.element import BaseElement, Skipped
from formspec_anim.syntax.escapes import split
from formspec_anim.syntax.releases import NEWEST
from formspec_anim.syntax.signature import Parameter, Typed
from formspec_anim.syntax.tree import Node

T = TypeVar("T")
E = TypeVar("E", bound=BaseElement)

# Looking for the nearest word is slow, and a form with more misspellings than this is no form.
_MOST_SUGGESTIONS = 200
_NOTHING = Skipped(Node(0, "", None, False), None)


class Value(NamedTuple):
    """A parameter as it was written, or a part of one."""

    element: BaseElement
    place: int  # among the element's parameters
    raw: str
    offset: int = 0  # into the parameter
    label: str = ""  # what messages call it, if not by its parameter

    @property
    def parameter(self) -> Parameter:
        return self.element.parameters[min(self.place, len(self.element.parameters) - 1)]

    @property
    def title(self) -> str:
        return self.label or f"`{self.parameter.name}` of {self.element.node.name}[]"

    @property
    def span(self) -> Span:
        return self.within(0, len(self.raw))

    def within(self, start: int, end: int) -> Span:
        before = _starts(self.element)[self.place]
        return self.element.node.body_span(before + self.offset + start, end - start)

    def part(self, start: int, end: int | None = None) -> "Value":
        return Value(self.element, self.place, self.raw[start:end], self.offset + start, self.label)

    def stripped(self) -> "Value":
        start = len(self.raw) - len(self.raw.lstrip())
        return self.part(start, start + len(self.raw.strip()))

    def halves(self, separator: str) -> tuple["Value", "Value"]:
        """The parts before and after the first separator. Without one, the second is empty."""
        end = len(self.raw.partition(separator)[0])
        return self.part(0, end), self.part(min(end + 1, len(self.raw)))

    def parts(self, separator: str = ",") -> list["Value"]:
        parts, offset = [], self.offset
        for raw in split(self.raw, separator):
            parts.append(Value(self.element, self.place, raw, offset, self.label))
            offset += len(raw) + 1
        return parts


@lru_cache(maxsize=16)  # a style[] may have any number of parameters, and each asks
def _starts(element: BaseElement) -> list[int]:
    return [*accumulate((len(raw) + 1 for raw in element.raws), initial=0)]


def read_value(element: Typed, name: str) -> Any:
    """A parameter as the client reads it, or None if this kind of element has no such."""
    return getattr(element, name, None)


def kinds_of(shape: type[BaseElement]) -> tuple[str, ...]:
    return tuple(parameter.kind.name for parameter in shape.parameters)


def values_of(element: BaseElement) -> list[Value]:
    repeats = element.parameters and element.parameters[-1].repeated
    raws = element.raws if repeats else element.raws[: len(element.parameters)]
    return [Value(element, place, raw) for place, raw in enumerate(raws)]


def value_of(element: BaseElement, name: str) -> Value:
    """The parameter of this name, which must have been given."""
    place = [parameter.name for parameter in element.parameters].index(name)
    return Value(element, place, element.raws[place])


class Subject:
    def __init__(self, form: LaidOutForm, client: int | None = None) -> None:
        """`client` is the x of the oldest 5.x to support. Default: the one that shows the form."""
        if (shown_by := form.layout.client).release < NEWEST:  # the rules must see what it drops
            client = shown_by.release.minor if client is None else client
            form = lay_out(form.source, Environment(shown_by.newest, form.layout.scene))
        self.form, self.layout, self.text = form, form.layout, form.source.text
        self.elements, self.client = form.elements, client
        self.reported: dict[str, list[Finding]] = {}
        for finding in form.layout.findings:
            self.reported.setdefault(finding.code, []).append(finding)
        self._shared: dict[Callable[..., Any], Any] = {}
        self._suggestions = 0

    def rewritten(self, text: str) -> "Subject":
        """Another text in the place of this form."""
        form = self.form
        return Subject(lay_out(form.source._replace(text=text), form.environment), self.client)

    @property
    def is_in_node(self) -> bool:
        """Whether the form is known to be in a node's metadata."""
        shown_as = self.form.source.shown_as
        return shown_as == "node" or (not shown_as and self.layout.scene.metadata is not None)

    def shared(self, survey: Callable[["Subject"], T]) -> T:
        """The result of a survey that several rules need."""
        if survey not in self._shared:
            self._shared[survey] = survey(self)
        result: T = self._shared[survey]
        return result

    @cached_property
    def by_shape(self) -> dict[type[BaseElement], list[BaseElement]]:
        shapes = defaultdict(list)
        for element in self.elements:
            shapes[type(element)].append(element)
        return dict(shapes)

    def each(self, *shapes: type[E]) -> list[E]:
        """The elements of some classes, in the form's order."""
        lists: list[Any] = [
            found for shape, found in self.by_shape.items() if issubclass(shape, shapes)
        ]
        found: list[E] = [element for each in lists for element in each]
        return sorted(found, key=lambda each: each.node.start) if len(lists) > 1 else found

    @cached_property
    def _places(self) -> dict[str, list[tuple[list[BaseElement], int, int | None]]]:
        """For each kind of parameter, the elements that have it, and from where to where."""
        places = defaultdict(list)
        for shape, elements in self.by_shape.items():
            for place, each in enumerate(shape.parameters):
                places[each.kind.name].append(
                    (elements, place, None if each.repeated else place + 1)
                )
        return dict(places)

    def values(
        self, *kinds: str, holding: str = "", unless: re.Pattern[str] | None = None
    ) -> list[Value]:
        """The parameters of some kinds that hold a text and do not match a pattern, unsorted."""
        places = (each for kind in kinds for each in self._places.get(kind, ()))
        return [
            Value(element, at, raw)
            for elements, start, end in (places if holding in self.text else ())
            for element in elements
            for at, raw in enumerate(element.raws[start:end], start)
            if holding in raw and not (unless and unless.fullmatch(raw))
        ]

    @cached_property
    def _starts(self) -> list[int]:
        return [element.node.start for element in self.elements]

    def element_at(self, offset: int) -> BaseElement:
        """The element at an offset. An empty form, whose prepend has findings, has a blank."""
        return self.elements[bisect_right(self._starts, offset) - 1] if self.elements else _NOTHING

    @cached_property
    def expanded(self) -> Sequence[BaseElement]:
        """The elements, with the plain ones that each custom element stands for."""

        def plain(elements: Iterable[BaseElement]) -> Iterator[BaseElement]:
            for element in elements:
                yield from plain(element.expansion) if isinstance(element, Macro) else (element,)

        return list(plain(self.elements)) if self.each(Macro) else self.elements

    @cached_property
    def named(self) -> dict[str, list[BaseElement]]:
        """The elements that have each name, in the form's order."""
        named = defaultdict(list)
        for element in self.expanded:
            if name := read_value(element, "name"):
                named[name].append(element)
        return dict(named)

    @cached_property
    def dropped_words(self) -> set[str]:
        """The parameters of the dropped elements. Any may be such an element's name."""
        bodies = (element.node.body or "" for element in self.each(Skipped))
        return {word for body in bodies for word in split(body, ";")}

    def nearest(self, word: str, choices: Iterable[str]) -> str | None:
        self._suggestions += 1
        if self._suggestions > _MOST_SUGGESTIONS:
            return None
        return nearest(word, (choice for choice, _ in zip(choices, range(500), strict=False)))

    def suggestion(self, word: str, choices: Iterable[str]) -> str:
        """A `help:` line, or "" when no choice is close."""
        match = self.nearest(word, choices)
        return f"did you mean `{match}`?" if match else ""
