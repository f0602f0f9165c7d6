"""Typed elements. A class's annotations are the only statement of its parameters."""

import sys
from collections.abc import Collection, Iterator
from typing import Any, ClassVar, NamedTuple, NoReturn

from formspec_anim.base.findings import Span
from formspec_anim.syntax.escapes import split
from formspec_anim.syntax.kinds import Kind, MisfitError
from formspec_anim.syntax.tree import Node

NEWEST_VERSION = 11
# The formspec version that each Luanti 5.x brought.
VERSION_OF_RELEASE = {0: 1, 1: 2, 2: 3, 4: 4, 5: 5, 6: 6, 8: 7, 10: 8, 12: 9, 13: 10, 17: 11}


class Since(NamedTuple):
    """The first client that knows a feature: `Since(6)` is 5.6."""

    minor: int

    @property
    def version(self) -> int:
        return max(v for minor, v in VERSION_OF_RELEASE.items() if minor <= self.minor)


ALWAYS = Since(0)
REPEATED = "repeated"  # marks a last parameter that takes all the rest, as a tuple


class Parameter(NamedTuple):
    name: str
    kind: Kind
    required: bool
    since: Since
    repeated: bool


class Argument(NamedTuple):
    parameter: Parameter
    raw: str
    span: Span


class BadArgumentError(Exception):
    def __init__(self, argument: Argument, wanted: str) -> None:
        self.argument, self.wanted = argument, wanted


class Typed:
    """An element with its parameters read. Instances are frozen."""

    names: ClassVar[tuple[str, ...]] = ()
    since: ClassVar[Since] = ALWAYS
    # The client does not cut this element's body at `;`.
    uncut: ClassVar[bool] = False
    # Counts between the least and the most that the client still refuses.
    refused_counts: ClassVar[Collection[int]] = ()
    parameters: ClassVar[tuple[Parameter, ...]] = ()
    counts: ClassVar[range] = range(1)

    node: Node
    raws: list[str]

    def __init_subclass__(cls) -> None:
        own = []
        for name, annotation in cls.__annotations__.items():
            marks = {type(mark): mark for mark in getattr(annotation, "__metadata__", ())}
            if Kind in marks:
                since = marks.get(Since, ALWAYS)
                own.append(Parameter(name, marks[Kind], name not in vars(cls), since, str in marks))
        cls.parameters = (*cls.parameters, *own)
        endless = any(parameter.repeated for parameter in cls.parameters)
        least = sum(parameter.required for parameter in cls.parameters)
        cls.counts = range(least, sys.maxsize if endless else len(cls.parameters) + 1)

    @classmethod
    def cut(cls, body: str) -> list[str]:
        return [body][: len(cls.parameters)] if cls.uncut else split(body, ";")

    @classmethod
    def resembles(cls, raws: list[str]) -> bool:
        """Tells apart two shapes of one element where the count does not."""
        return True

    @classmethod
    def accepts(cls, count: int) -> bool:
        return count in cls.counts and count not in cls.refused_counts

    def __init__(self, node: Node, raws: list[str]) -> None:
        values = self.__dict__
        values.update(node=node, raws=raws)
        for index, parameter in enumerate(self.parameters[: len(raws)]):
            try:
                if parameter.repeated:
                    values[parameter.name] = tuple(map(parameter.kind.read, raws[index:]))
                else:
                    values[parameter.name] = parameter.kind.read(raws[index])
            except MisfitError as misfit:
                raise BadArgumentError(self._culprit(parameter), str(misfit)) from None

    def _culprit(self, parameter: Parameter) -> Argument:
        *others, last = (each for each in self.arguments() if each.parameter == parameter)
        for argument in others:
            try:
                parameter.kind.read(argument.raw)
            except MisfitError:
                return argument
        return last

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError(f"{type(self).__name__} is frozen")

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.node.text}>"

    def arguments(self) -> Iterator[Argument]:
        """Each parameter that was given, with its source."""
        offset = 0
        for index, raw in enumerate(self.raws if self.parameters else ()):
            parameter = self.parameters[min(index, len(self.parameters) - 1)]
            if index < len(self.parameters) or parameter.repeated:
                yield Argument(parameter, raw, self.node.body_span(offset, len(raw)))
            offset += len(raw) + 1

    def argument(self, name: str) -> Argument:
        return next(each for each in self.arguments() if each.parameter.name == name)

    def values(self) -> dict[str, Any]:
        return {parameter.name: getattr(self, parameter.name) for parameter in self.parameters}
