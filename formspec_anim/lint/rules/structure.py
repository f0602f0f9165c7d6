"""Elements that the client drops or skips, the header, and containers."""

import re
from collections.abc import Iterator

from formspec_anim.base.findings import Edit, Span
from formspec_anim.form.elements.header import RealCoordinates, Size
from formspec_anim.form.elements.registry import SHAPES
from formspec_anim.form.layout.arrange import read_header
from formspec_anim.form.layout.element import BaseElement, Skipped
from formspec_anim.form.layout.header import HEADER_ORDER
from formspec_anim.lint.bad_values import URL_SCHEMES
from formspec_anim.lint.rule import HEAD, Fault, relayed, rule
from formspec_anim.lint.subject import Subject, kinds_of
from formspec_anim.lint.trial import MOST_TRIED, TEXT_KINDS, fixes, insertion, is_known, takes
from formspec_anim.media.textures.pieces import shown
from formspec_anim.syntax.tree import Node

_RANKS = {"formspec_version": 0} | {
    name: rank for rank, names in enumerate(HEADER_ORDER, 1) for name in names
}
_BALANCE = ("unclosed-container", "unmatched-container-end")
_CONTAINERS = ("container", "scroll_container", "container_end", "scroll_container_end")


def _renamed(subject: Subject, node: Node) -> Fault | None:
    letters = re.sub(r"[^a-z\d]", "", node.name.lower())
    same = [name for name in SHAPES if name.replace("_", "") == letters]
    # Two letters that changed places are nearer than any other name, which difflib cannot see.
    same += [name for name in SHAPES if sorted(name) == sorted(node.name)]
    name = next(iter(same), None) or subject.nearest(node.name, SHAPES)
    if name is None:
        return None
    edit = Edit(node.name_span, name)
    message = f"{shown(node.name)} is not an element, so the client ignores it"
    fits = bool(same) or fixes(node, edit)
    return Fault(edit.span, message, f"did you mean `{name}`?", (edit,) * fits, bool(same))


def _prefixed(node: Node) -> Fault | None:
    """Text between two elements becomes part of the second one's name."""
    text, start = node.name, node.span.start
    for at in range(max(len(text) - 32, 1), len(text)):
        junk = text[:at]
        if text[at:] in SHAPES and re.search(r"([^a-zA-Z_:]|nil|true|false)$", junk[-5:]):
            span = Span(start, start + len(junk.rstrip()))
            message = (
                f"{shown(junk.strip())} becomes part of the name of the {text[at:]}[] after it, "
                "so the client ignores that element"
            )
            advice = "remove it; only white space is allowed between elements"
            return Fault(span, message, advice, (Edit(span, ""),), not junk.strip(",;. \t\r\n"))
    return None


@rule("syntax", "error", cause=True, bad=HEAD + "lable[1,1;Hi]", good=HEAD + "label[1,1;Hi]")
def unknown_element(subject: Subject) -> Iterator[Fault]:
    """No element has this name, so the client ignores it.

    The name is misspelt, or text before it has become part of it. A formspec has no comments: only
    white space is allowed between two elements.
    """
    for count, fault in enumerate(relayed(subject, "unknown-element")):
        node = subject.element_at(fault.span.start).node
        # Else it is in the prepend, or in what a custom element stands for.
        if fault.severity == "error" and not is_known(node) and count < MOST_TRIED:
            yield _prefixed(node) or _renamed(subject, node) or fault
        else:
            yield fault


@rule("syntax", "error", bad=HEAD + "button[1,1;3,1;OK]", good=HEAD + "button[1,1;3,1;ok;OK]")
def parameter_count(subject: Subject) -> Iterator[Fault]:
    """An element has too few or too many parameters, so the client drops it.

    The right number can depend on real coordinates, or on the formspec version. If the cause is an
    unescaped character or a missing bracket, that is reported instead.
    """
    yield from relayed(subject, "parameter-count")


@rule("syntax", "error", bad=HEAD + "label[1;Hi]", good=HEAD + "label[1,1;Hi]")
def bad_parameter(subject: Subject) -> Iterator[Fault]:
    """A parameter is written wrongly, so the client drops the element.

    A position or a size needs exactly two numbers, and a style property needs its `=`. A URL that
    the client will not open is a warning, because its button is still shown.
    """
    yield from relayed(subject, "bad-parameter")
    for url in subject.values("url"):
        if url.raw and not url.raw.startswith(URL_SCHEMES):
            message = f"the client refuses to open {shown(url.raw)}"
            yield Fault(url.span, message, "start it with `https://`", severity="warning")


@rule("syntax", "warning", bad=HEAD + "box[1,1;2,2;red]]", good=HEAD + "box[1,1;2,2;red]")
def stray_text(subject: Subject) -> Iterator[Fault]:
    """Some text is not part of any element, so the client skips it.

    It does no harm here, but it is often left over from a mistake.
    """
    for fault in relayed(subject, "stray-text"):
        text = subject.text[fault.span.start : fault.span.end]
        # One `]` more may have been meant as the last character of a text.
        certain = text.strip() in (",", ";", ";]")
        before = subject.element_at(max(fault.span.start - 1, 0))
        ends_text = text == "]" and is_known(before.node) and takes(before.node, *TEXT_KINDS)
        advice = "remove it" + ", or write `\\]` for a `]` that ends the text" * ends_text
        yield fault._replace(help=advice, edits=(Edit(fault.span, ""),), certain=certain)


@rule("syntax", "warning", bad="invsize[6,4;]", good="size[6,4;]")
def deprecated_element(subject: Subject) -> Iterator[Fault]:
    """invsize[] is an old name of size[].

    It works, but the client logs a warning each time.
    """
    for node in (each.node for each in subject.each(Size) if each.node.name == "invsize"):
        edits = (Edit(node.name_span, "size"),)
        yield Fault(node.name_span, "invsize[] is deprecated", "write size[]", edits)


@rule(
    "syntax",
    "error",
    bad=HEAD + "label[1,1;Hi]position[0.2,0.5]",
    good=HEAD + "position[0.2,0.5]label[1,1;Hi]",
)
def header_order(subject: Subject) -> Iterator[Fault]:
    """An element such as size[] is not in its place at the start of the form.

    The header is formspec_version[], size[], position[], anchor[], padding[] and no_prepend[]. The
    client reads them only at the very start, in that order and with nothing between them. It is
    only a warning if the element repeats what the header says, or if formspec_version[] is late in
    a form that has real_coordinates[true].
    """
    if not (faults := relayed(subject, "header-order")):
        return
    header = subject.elements[: read_header(subject.elements)[1]]
    taken = {_RANKS[each.node.name]: each.node for each in header}
    first = subject.element_at(0)
    previous = first.node.end if isinstance(first, Skipped) and first.node.name in _RANKS else -1
    made_real = any(each.real for each in subject.each(RealCoordinates))
    for fault in faults:
        node = subject.element_at(fault.span.start).node
        if node.name not in _RANKS or fault.severity == "note":
            yield fault
            continue
        follows, previous, rank = node.start == previous, node.end, _RANKS[node.name]
        if rank in taken:
            message = f"the header has a {node.name}[] already, so the client ignores this one"
            harmless = node.body == taken[rank].body
            yield Fault(fault.span, message, "keep one", severity="warning" if harmless else None)
        elif not follows:  # else it is out of place only because the one before it is
            at = max((each.end for other, each in taken.items() if other < rank), default=0)
            moved = insertion(at, node.text), Edit(Span(node.start, node.end), "")
            # The form may have been drawn for the legacy coordinates that it has had.
            sized = rank == 0 and subject.layout.header.size is not None
            fault = fault._replace(edits=moved, certain=node.closed and not sized)
            yield fault._replace(severity="warning") if sized and made_real else fault


def containers_are_broken(subject: Subject) -> bool:
    """Then elements are in other containers than their author meant."""
    return not subject.reported.keys().isdisjoint(_BALANCE)


def header_is_broken(subject: Subject) -> bool:
    """Then nothing is where its author meant it to be, and the layout is not worth reporting."""
    names = {each.node.name for each in subject.each(Skipped)}
    faults = subject.reported.get("header-order", ())
    names |= {subject.element_at(f.span.start).node.name for f in faults if f.severity == "error"}
    sized = subject.layout.header.size is not None
    return "formspec_version" in names or not (sized or names.isdisjoint(HEADER_ORDER[0]))


@rule("syntax", "warning", bad="label[1,1;Hi]", good="size[4,3]label[1,1;Hi]")
def missing_size(subject: Subject) -> Iterator[Fault]:
    """Elements have positions, but the form has no size[].

    The client logs a warning, and draws them in a box of a fixed size. It uses the scale of the
    form that it showed before. Only a form of fields without positions needs no size[].
    """
    if subject.layout.header.size is None and not header_is_broken(subject):
        placed = (each for each in subject.elements if "position" in kinds_of(type(each)))
        first = next((each for each in placed if "background" not in each.node.name), None)
        if first and first.node.name not in _RANKS:
            message = f"{first.node.name}[] has a position, but the form has no size[]"
            yield Fault(first.node.span, message, "start the form with size[W,H]")


def _unbalanced(subject: Subject) -> set[BaseElement]:
    """The containers and ends at fault. They break their neighbours too."""
    stack: list[BaseElement] = []
    guilty = set()
    for element in (each for each in subject.elements if each.node.name in _CONTAINERS):
        kind = element.node.name.removesuffix("_end")
        if kind == element.node.name:
            stack.append(element)
        elif any(each.node.name == kind for each in stack[-8:]):
            while (inner := stack.pop()).node.name != kind:
                guilty.add(inner)
        else:
            guilty.add(element)
            del stack[-1:]
    return guilty | set(stack)


def _container_faults(subject: Subject) -> dict[str, list[Fault]]:
    reported = {code: relayed(subject, code) for code in _BALANCE}
    if not any(reported.values()):
        return reported
    guilty = _unbalanced(subject)
    kept = {
        code: [f for f in faults if subject.element_at(f.span.start) in guilty]
        for code, faults in reported.items()
    }
    dropped = any(each.node.name in _CONTAINERS for each in subject.each(Skipped))
    return kept if dropped or any(kept.values()) else reported


@rule(
    "syntax",
    "error",
    bad=HEAD + "container[1,1]label[0,0;Hi]",
    good=HEAD + "container[1,1]label[0,0;Hi]container_end[]",
)
def unclosed_container(subject: Subject) -> Iterator[Fault]:
    """A container[] or scroll_container[] has no end.

    The client logs an error, and moves or clips all that follows.
    """
    yield from subject.shared(_container_faults)["unclosed-container"]


@rule("syntax", "error", bad=HEAD + "label[1,1;Hi]container_end[]", good=HEAD + "label[1,1;Hi]")
def unmatched_container_end(subject: Subject) -> Iterator[Fault]:
    """A container is ended, but none of that kind is open.

    container_end[] ends a container[]. scroll_container_end[] ends a scroll_container[].
    """
    yield from subject.shared(_container_faults)["unmatched-container-end"]
