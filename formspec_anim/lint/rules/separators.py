"""`;` and `,` where the other, or no separator at all, was meant."""

import re
from collections.abc import Iterator
from itertools import combinations, islice

from formspec_anim.base.findings import Edit, Span
from formspec_anim.form.elements.registry import SHAPES
from formspec_anim.form.layout.element import BaseElement, Skipped
from formspec_anim.lint import trial
from formspec_anim.lint.rule import HEAD, Fault, rule
from formspec_anim.lint.rules.parameters import is_value, surplus_in
from formspec_anim.lint.subject import Subject, kinds_of
from formspec_anim.syntax.escapes import split
from formspec_anim.syntax.tree import Node

_MOST_SEPARATORS = 16
_NUMBERS_IN = {"position": 2, "size": 2, "form size": 2, "numbers": 2, "number": 1, "integer": 1}
_LEADING_NUMBERS = re.compile(r"\w+\[[-\d.,; ]*;")
_SIZE_FLAG = re.compile(r"(?:inv)?size\[[^;,]*,[^;,]*(;)true\]")
_NUMBER_LIST = re.compile(r"\s*-?[\d.]+(,\s*-?[\d.]+){1,3};?\s*", re.ASCII)


def _points(node: Node, offset: int, raw: str, wanted: int) -> list[tuple[Edit, ...]]:
    """The ways to turn commas into points that leave `wanted` numbers, the likeliest first."""
    if not _NUMBER_LIST.fullmatch(raw) or (extra := raw.count(",") + 1 - wanted) < 1:
        return []
    commas = list(re.finditer(r"(?<![\d.])(\d+),(?=(\d+)(?![\d.]))", raw))
    commas.sort(key=lambda comma: (comma[1] != "0", not comma[2].endswith("5")))
    ways = (sorted(comma.end() - 1 for comma in way) for way in combinations(commas, extra))
    return [
        tuple(Edit(node.body_span(offset + at, 1), ".") for at in way)
        for way in ways
        if len(way) == 1 or "," in raw[way[0] + 1 : way[1]]
    ]


@rule(
    "syntax",
    "error",
    cause=True,
    bad=HEAD + "button[0,5,1,5;3,1;ok;OK]",
    good=HEAD + "button[0.5,1.5;3,1;ok;OK]",
)
def decimal_comma(subject: Subject) -> Iterator[Fault]:
    """A number has a comma in place of its decimal point.

    For the client, the comma starts another number. It drops the element. In size[] and
    container[], it reads the wrong numbers.
    """
    for node in (element.node for element in subject.shared(trial.suspects)):
        for shape in SHAPES[node.name]:
            raws, offset, choices, certain = shape.cut(node.body or ""), 0, [], True
            for kind, raw in zip(kinds_of(shape), raws, strict=False):
                if kind in _NUMBERS_IN and (ways := _points(node, offset, raw, _NUMBERS_IN[kind])):
                    choices.append(ways)
                    # Four numbers may be X,Y,W,H, and one decimal point makes a second likely.
                    boxed = raw.count(",") == 3 and not trial.takes(node, "size")
                    certain &= len(ways) == 1 and not (boxed or "." in raw or kind == "integer")
                offset += len(raw) + 1
            edits = tuple(edit for ways in choices for edit in ways[0])
            if edits and shape.accepts(len(raws)) and trial.fixes(node, *edits):
                swaps = _swaps(node)
                yield Fault(
                    edits[0].span,
                    f"this comma starts another number, so {node.name}[] has one too many",
                    "write a decimal point as `.`" + ", and `;` between parameters" * bool(swaps),
                    edits,
                    certain and not swaps,
                )


def _swaps(node: Node) -> list[tuple[Edit, ...]]:
    """The changes of one separator for another that make an element valid."""
    body, start = node.body or "", node.body_span(0, 0).start
    guesses: list[tuple[Edit, ...]] = []
    box = re.match(r"[-\d.]+(,)[-\d.]+;[-\d.]+(,)[-\d.]+;", body)
    paired = (box.start(1), box.start(2)) if box else ()
    for span in islice(trial.bare(node, ",;.:"), _MOST_SEPARATORS):
        at = span.start - start
        before, sign, after = body[:at], body[at], body[at + 1 :]
        in_numbers = before[-1:].isdigit() and re.match(r" ?-?\d", after)
        # `2.05` is one number and no pair, and so is a size of `2.0`.
        is_point = sign == "." and re.match(r"0\d|0;(?![^;]*,)", after)
        if sign != "," and in_numbers and not is_point:
            guesses.append((Edit(span, ","),))
        # A comma with a space after it is more likely prose, unless a keyword follows.
        prose = after[:1] == " " and not re.match(r" +(true|false|both|neither|[#\d]|\w+=)", after)
        listed = trial.takes(node, "entries") and not re.match(r" ?(\d|true|false)", after)
        if sign in ",:" and at not in paired and not prose and not listed:
            guesses.append((Edit(Span(span.start, span.end + (after[:1] == " ")), ";"),))
    pairs = list(islice(re.finditer(r"-?[\d.]+(;)-?[\d.]+(?:;|$)", body[:200]), 2))
    guesses.append(tuple(Edit(node.body_span(pair.start(1), 1), ",") for pair in pairs))
    return [edits for edits in dict.fromkeys(guesses) if edits and trial.fixes(node, *edits)]


@rule(
    "syntax",
    "error",
    cause=True,
    bad=HEAD + "bgcolor[#2040, true]",
    good=HEAD + "bgcolor[#2040;true]",
)
def wrong_separator(subject: Subject) -> Iterator[Fault]:
    """There is a `,` in place of a `;`, or a `;` in place of a `,`.

    `;` goes between parameters. `,` goes between the numbers or entries of one parameter.
    """
    for node in (element.node for element in subject.shared(trial.suspects)):
        if flag := _SIZE_FLAG.fullmatch(node.text):
            span = Span(*(node.span.start + at for at in flag.span(1)))
            message = "the client reads the size, but ignores the `true` after this `;`"
            yield Fault(span, message, "write size[W,H,true]", (Edit(span, ","),), False)
        elif swaps := _swaps(node):
            span, sign = swaps[0][0]
            between = "parameters" if sign == ";" else "the numbers of a pair"
            message = f"{node.name}[] has `{subject.text[span.start]}` between {between}"
            # In a list or a text either sign may belong where it is, and so may any point.
            pair = _LEADING_NUMBERS.match(subject.text, node.span.start, node.end)
            in_text = trial.takes(node, *trial.TEXT_KINDS) and not (
                pair and span.start < pair.end() - 1
            )
            certain = len(swaps) == 1 and not in_text and subject.text[span.start] != "."
            span = Span(span.start, span.start + 1)
            yield Fault(span, message, f"write `{sign}`", swaps[0], certain)


def _rejoinings(element: BaseElement) -> list[tuple[Edit, ...]]:
    """The ways to make an element valid by escaping `;` in one text, the likeliest last."""
    node, found = element.node, []
    raws, signs = split(node.body or "", ";"), list(trial.bare(node, ";"))
    for shape in SHAPES[node.name]:
        kinds = kinds_of(shape)
        for count in filter(shape.accepts, range(min(len(raws), len(kinds) + 1))):
            for place in (place for place in range(count) if kinds[place] in trial.TEXT_KINDS):
                end = place + len(raws) - count
                pieces = raws[place + 1 : end + 1]
                edits = tuple(trial.insertion(sign.start, "\\") for sign in signs[place:end])
                words = [piece for piece in pieces if not is_value(node, piece)]
                prose = any(re.search(r"[\s,]", piece) for piece in words)
                pushed = isinstance(element, Skipped) or "".join(raws[end + 1 : end + 2]).isdigit()
                likely = prose or (pushed and pieces[-1] in words)
                if likely and trial.fixes(node, *edits):
                    found.append((pieces[0][:1] == " ", count, place, edits))
    found.sort()
    return [edits for spaced, count, _, edits in found if (spaced, count) == found[-1][:2]]


def _reads_as_prose(node: Node, escapes: tuple[Edit, ...]) -> bool:
    """Whether words after a space follow just these `;`. Any other may be a true separator."""
    pieces = zip(trial.bare(node, ";"), split(node.body or "", ";")[1:], strict=True)
    spaced = [
        sign.start
        for sign, piece in pieces
        if piece[:1].isspace() and piece.strip() and not is_value(node, piece)
    ]
    return spaced == [edit.span.start for edit in escapes]


@rule(
    "syntax",
    "error",
    cause=True,
    bad=HEAD + "button[1,1;5,1;go;Rest; then sail]",
    good=HEAD + "button[1,1;5,1;go;Rest\\; then sail]",
)
def unescaped_semicolon(subject: Subject) -> Iterator[Fault]:
    """A `;` in a text starts another parameter.

    The client then drops the element, or reads the rest of the text as the next parameter. Use
    `core.formspec_escape`.
    """
    for element in subject.shared(trial.suspects):
        if (ways := _rejoinings(element)) and not surplus_in(element.node):
            node, at = element.node, ways[-1][0].span.start
            effect = "drops" if isinstance(element, Skipped) else "misreads"
            last = subject.text[at + 1 : node.end] in ("]", "")
            yield Fault(
                Span(at, at + 1),
                f"this `;` starts another parameter, so the client {effect} {node.name}[]",
                "remove it, or " * last + "write `\\;` in text, as core.formspec_escape() does",
                ways[-1],
                len(ways) == 1 and _reads_as_prose(node, ways[-1]),
            )
