"""Every element by its name, and the reading of text into typed elements."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache
from importlib import import_module

from formspec_anim.base import limits
from formspec_anim.base.errors import FormspecError, nearest
from formspec_anim.base.findings import Finding, Span
from formspec_anim.base.words import counted
from formspec_anim.form.elements import custom, header
from formspec_anim.form.elements.animated import ModAnimation
from formspec_anim.form.layout.element import BaseElement, Skipped, TooNew
from formspec_anim.media.textures.pieces import shown
from formspec_anim.syntax.parser import parse_nodes
from formspec_anim.syntax.releases import ELEMENTS_SINCE, NEWEST
from formspec_anim.syntax.signature import BadArgumentError, Since
from formspec_anim.syntax.tree import Node

_FAMILIES = (
    "header containers style images animated labels buttons fields checkbox dropdown "
    "scrollbar tabs tables inventory hypertext tooltips model custom"
)
_MOST_NESTED_MACROS = 16
_SHORT_TEXT = 2**14  # characters
# Looking for the nearest name is slow, and a form with more unknown names than this is no form.
_MOST_SUGGESTIONS = 100


def _built_in() -> dict[str, list[type[BaseElement]]]:
    shapes: dict[str, list[type[BaseElement]]] = {}
    for family in (import_module(f"{__package__}.{name}") for name in _FAMILIES.split()):
        for value in vars(family).values():
            if getattr(value, "__module__", "") == family.__name__ and isinstance(value, type):
                for name in value.names if issubclass(value, BaseElement) else ():
                    shapes.setdefault(name, []).append(value)
    return shapes


# An element may have several shapes, such as image[] with and without a size.
SHAPES = _built_in()
BUILT_IN = frozenset(SHAPES)


def register(name: str, expand: Callable[[list[str]], str]) -> None:
    if name in BUILT_IN:
        raise FormspecError(f"{name}[] is built in, and cannot be replaced")
    if not re.fullmatch(r"[^\s\[\]\\]+", name):
        raise FormspecError(f"{name!r} cannot be an element's name")
    SHAPES[name] = [custom.macro_for(name, expand)]


def usage(name: str, shape: type[BaseElement]) -> str:
    """Write a shape as the manual does: `image[pos;size;texture;middle?]`."""
    words = (
        parameter.name + ("..." if parameter.repeated else "" if parameter.required else "?")
        for parameter in shape.parameters
    )
    return f"{name}[{';'.join(words)}]"


def read(
    text: str, anchor: Span | None = None, version: int = 1, release: Since = NEWEST
) -> tuple[BaseElement, ...]:
    """Read text into elements. Findings point at `anchor` if given, as for a prepend."""
    # A program's own element may expand to something else each time.
    repeatable = len(text) < _SHORT_TEXT and len(SHAPES) == len(BUILT_IN)
    return (_read_again if repeatable else _read)(text, anchor, version, release)


def _read(text: str, anchor: Span | None, version: int, release: Since) -> tuple[BaseElement, ...]:
    return tuple(_ElementReader(version, release).read(text, anchor, 0))


# All forms of a game have the same prepend, and a form is laid out again when its stacks change.
_read_again = lru_cache(maxsize=4)(_read)


def without_ours(elements: Iterable[BaseElement]) -> tuple[BaseElement, ...]:
    """The elements as a client reads them: it knows neither the mod dialect nor custom elements."""

    def dropped(node: Node) -> Skipped:
        message = f"the client drops this {node.name}[], which only the formspec_anim mod knows"
        advice = (
            "pass the form through formspec_anim.expand(), or show it with "
            "formspec_anim.show_formspec()"
        )
        return Skipped(node, Finding("mod-dialect", "error", message, node.span, advice))

    ours = (ModAnimation, custom.Macro)
    return tuple(dropped(each.node) if isinstance(each, ours) else each for each in elements)


def replaced(
    elements: Iterable[BaseElement], texts: Mapping[BaseElement, str], release: Since
) -> Iterator[BaseElement]:
    """Read each text in the place of its element. The others stay the same objects."""
    reader = _ElementReader(1, release)
    for element in elements:
        node = element.node
        if element in texts:
            yield from reader.read(node.indent + texts[element], node.span, 0)
        elif isinstance(element, header.FormspecVersion):
            yield reader.typed(node, 0)  # it changes how the rest is read
        else:
            yield element


class _ElementReader:
    def __init__(self, version: int, release: Since) -> None:
        self._version, self._release = version, release
        self._count = self._unknown = 0

    def read(self, text: str, anchor: Span | None, depth: int) -> Iterator[BaseElement]:
        for node in parse_nodes(text):
            yield self.typed(node._replace(anchor=anchor) if anchor else node, depth)

    def typed(self, node: Node, depth: int) -> BaseElement:
        self._count += 1
        element = self._element(node)
        if isinstance(element, header.FormspecVersion):
            self._version = element.version
            if element.version > self._release.version and self._release < NEWEST:
                element = header.FormspecVersion(node, [str(self._release.version)])
        elif isinstance(element, custom.Macro):
            if depth == _MOST_NESTED_MACROS:
                raise FormspecError(f"the custom element {node.name}[] never stops expanding")
            limits.ELEMENTS.enforce(self._count // 2, "the form with its custom elements")
            vars(element)["expansion"] = tuple(self.read(element.source(), node.span, depth + 1))
        return element

    def _element(self, node: Node) -> BaseElement:
        name = node.name
        if node.body is None:
            message = f"the client ignores {shown(node.text)}, which is not an element"
            stray = Finding("stray-text", "warning", message, node.span)
            return Skipped(node, stray if node.text else None)
        if name not in SHAPES:
            return Skipped(node, self._unknown_element(node))
        shapes = [(shape, shape.cut(node.body)) for shape in SHAPES[name]]
        shapes = [(shape, raws) for shape, raws in shapes if shape.resembles(raws)]
        fitting = [(shape, raws) for shape, raws in shapes if shape.accepts(len(raws))]
        # A form from a later version may have parameters that this client does not know.
        longest, raws = max(shapes, key=lambda each: each[0].counts.stop)
        if self._version > NEWEST.version and len(raws) >= longest.counts.stop:
            fitting.append((longest, raws))
        if not fitting:
            return Skipped(node, _wrong_count(node, [shape for shape, _ in shapes], len(raws)))
        shape, raws = fitting[0]
        if self._release < NEWEST and shape is not header.FormspecVersion:
            if (known := self._as_known(name, shape, raws)) is None:
                return TooNew(node, None)
            shape, raws = known
        try:
            return shape(node, raws)
        except BadArgumentError as bad:
            parameter, _, span = bad.argument
            cause = f"`{parameter.name}` of {name}[] must be {bad.wanted}"
            message = f"{cause}; the element is dropped"
            return Skipped(node, Finding("bad-parameter", "error", message, span), cause)

    def _as_known(
        self, name: str, shape: type[BaseElement], raws: list[str]
    ) -> tuple[type[BaseElement], list[str]] | None:
        """Read an element as an older client does, or return None if that drops it."""
        if ELEMENTS_SINCE.get(name, shape.since) > self._release:
            plain = next((each for each in SHAPES[name] if each.since <= self._release), None)
            # What is left of animated_image[] is the mod dialect, which no client has.
            if plain is None or name in (*ELEMENTS_SINCE, "animated_image"):
                return None
            shape, count = plain, len(plain.parameters)
        else:
            count = sum(each.since <= self._release for each in shape.parameters)
            if count == len(shape.parameters) or len(raws) <= count:
                return shape, raws
        return (shape, raws[:count]) if self._version > self._release.version else None

    def _unknown_element(self, node: Node) -> Finding:
        self._unknown += 1
        match = nearest(node.name, SHAPES) if self._unknown <= _MOST_SUGGESTIONS else None
        message = f"{shown(node.name)} is not an element, so the client ignores it"
        advice = f"did you mean `{match}`?" if match else ""
        return Finding("unknown-element", "error", message, node.span, advice)


def _wrong_count(node: Node, shapes: list[type[BaseElement]], count: int) -> Finding:
    fewest, most = min(s.counts.start for s in shapes), max(s.counts.stop for s in shapes) - 1
    has = f"{node.name}[] has {counted(count, 'parameter')}"
    if count < fewest:
        has += f" and needs {'at least ' * (fewest < most)}{fewest}"
    elif count > most:
        has += f" and takes {'at most ' * (fewest < most)}{most}"
    elif halved := next((s for s in shapes if count in s.refused_counts), None):
        given, lacking = halved.parameters[count - 1 : count + 1]
        has = f"{node.name}[] has `{given.name}` without the `{lacking.name}` that must follow it"
    else:
        has += ", which is not a number that it takes"
    message = f"{has}, so the client drops it"
    advice = "write " + " or ".join(usage(node.name, shape) for shape in shapes)
    return Finding("parameter-count", "error", message, node.span, advice)
