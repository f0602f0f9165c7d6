"""Brackets that are missing, or that end an element too early."""

import re
from collections.abc import Iterator
from itertools import islice

from formspec_anim.base.edits import edited
from formspec_anim.base.findings import Edit, Span
from formspec_anim.form.elements.registry import SHAPES
from formspec_anim.form.layout.element import BaseElement, Skipped
from formspec_anim.lint import trial
from formspec_anim.lint.rule import HEAD, Fault, rule
from formspec_anim.lint.subject import Subject, kinds_of
from formspec_anim.media.textures.pieces import shown
from formspec_anim.syntax.tree import Node

_AFTER_WORD = re.compile(r"\[(?<=\w\[)")
_EYES = re.compile(r"[\s;][:=]-?\Z")  # of a smiley
_LONGEST_NAME = 32
_MOST_OPENINGS = 8


def _swallowed(node: Node) -> Iterator[tuple[int, str]]:
    """Where in a body another element seems to start, and its name."""
    body = node.body or ""
    for opening in islice(_AFTER_WORD.finditer(body), _MOST_OPENINGS):
        end = opening.start()
        for start in range(max(end - _LONGEST_NAME, 0), end):
            if body[start:end] in SHAPES:
                yield start, body[start:end]


def _swallowers(subject: Subject) -> list[BaseElement]:
    elements = (each for each in subject.elements if _AFTER_WORD.search(each.node.body or ""))
    return trial.affordable(each for each in elements if trial.is_known(each.node))


def _ends_in_escaped_bracket(text: str) -> bool:
    return text.rstrip().endswith("\\]")


@rule(
    "syntax",
    "error",
    cause=True,
    bad=HEAD + "label[1,1;Saved in C:\\]button[1,2;3,1;ok;OK]",
    good=HEAD + "label[1,1;Saved in C:\\\\]button[1,2;3,1;ok;OK]",
)
def trailing_backslash(subject: Subject) -> Iterator[Fault]:
    r"""A text ends in `\`, which escapes the `]` or `;` after it.

    The text then continues into the next parameter or element, and the client drops or misreads
    both. Use `core.formspec_escape`, which doubles the backslash. If only an optional parameter
    seems to be lost, this is a warning.
    """

    def fault(at: int, sign: str, certain: bool) -> Fault:
        message = f"this `\\` escapes the `{sign}` that should end the text"
        advice = "write `\\\\` for a backslash, as core.formspec_escape() does"
        return Fault(Span(at, at + 2), message, advice, (trial.insertion(at, "\\"),), certain)

    if "\\" not in subject.text:
        return
    for node in (
        each.node
        for each in (*subject.shared(_swallowers), *trial.affordable(subject.elements[-1:]))
    ):
        body = node.body or ""
        ends = [start for start, _ in _swallowed(node)] + [len(body)] * (not node.closed)
        for head in (body[:end].rstrip() for end in ends):
            tail = body[len(head) :] + "]" * node.closed
            if _ends_in_escaped_bracket(head) and trial.is_valid(
                f"{node.name}[{head[:-1]}\\]{tail}"
            ):
                # After a `[`, the `\]` may be its partner, and the element's own `]` missing.
                certain = node.closed and "[" not in head
                yield fault(node.body_span(len(head) - 2, 0).start, "]", certain)
    for node in (each.node for each in subject.shared(trial.suspects)):
        escapes = (each for each in re.finditer(r"\\.", node.body or "") if each[0] == "\\;")
        places = [node.body_span(each.start(), 0).start for each in islice(escapes, 8)]
        if found := [at for at in places if trial.fixes(node, trial.insertion(at, "\\"))]:
            yield fault(found[-1], ";", False)
    for value in subject.values(*trial.TEXT_KINDS, holding="\\;"):
        optional = kinds_of(type(value.element))[len(value.element.raws) :][:1]
        eaten = re.search(r"(?<!\\)\\;(?:(\d+)|true|false)$", value.raw)
        last = value.place == len(value.element.raws) - 1
        if last and eaten and optional == (("integer",) if eaten[1] else ("true or false",)):
            at = value.within(*eaten.span()).start
            yield fault(at, ";", False)._replace(severity="warning")


def _opened(node: Node) -> Edit | None:
    """The fix of stray text that is an element without its `[`."""
    text, start = node.text, node.span.start
    for end in range(min(len(text), _LONGEST_NAME), 0, -1):
        if node.closed and text[:end] in SHAPES:
            edit = Edit(Span(start + end, start + end + text.startswith(("(", "{"), end)), "[")
            if trial.fixes(node, edit):
                return edit
    return None


@rule(
    "syntax",
    "error",
    cause=True,
    bad=HEAD + "label[1,1;Nothing herebutton[1,2;3,1;ok;OK]",
    good=HEAD + "label[1,1;Nothing here]button[1,2;3,1;ok;OK]",
)
def missing_bracket(subject: Subject) -> Iterator[Fault]:
    """An element is missing its `]` or its `[`.

    Without a `]`, the next element becomes part of it, and the client drops or misreads both.
    Without a `[`, the client skips it. The last element of a form works without its `]` until you
    add another, so that is only a warning.
    """
    for element in subject.shared(_swallowers):
        node, body = element.node, element.node.body or ""
        guesses = []
        for start, name in _swallowed(node):
            head, tail = body[:start].rstrip(), body[start:]
            valid = trial.is_valid(f"{node.name}[{head}]") + trial.is_valid(f"{tail}]")
            if (valid == 2 and "\\]" not in tail) or (
                valid and element in subject.shared(trial.suspects)
            ):
                # A wrong colour or number in the swallowed element leaves no doubt about the `]`.
                certain = trial.is_valid(f"{node.name}[{head}]") and trial.is_read(f"{tail}]")
                guesses.append((valid, node.body_span(len(head), 0).start, name, certain))
        if guesses:
            _, at, name, certain = max(guesses, key=lambda guess: guess[0])
            message = f"{node.name}[] is missing its `]`, so it swallows the {name}[] after it"
            edits = (trial.insertion(at, "]"),)
            advice = f"put `]` before `{name}[`"
            yield Fault(Span(at, at + 1), message, advice, edits, certain, name=name)
    for node in (each.node for each in trial.affordable(subject.each(Skipped))):
        if node.body is None and (edit := _opened(node)):
            message = f"{shown(node.text)} is missing its `[`, so the client skips it"
            yield Fault(node.span, message, "put `[` after the element's name", (edit,))
    for node in (each.node for each in subject.elements[-1:] if not each.node.closed):
        if trial.is_known(node) and not (text := node.text.rstrip()).endswith("\\"):
            end = node.span.start + len(text)
            message = f"the last element, {node.name}[], is missing its `]`"
            edits, certain = (trial.insertion(end, "]"),), not _ends_in_escaped_bracket(text)
            yield Fault(Span(end - 1, end), message, "add it", edits, certain, "warning")


def _runs(subject: Subject) -> Iterator[list[BaseElement]]:
    """Each known element that stray text follows, with that text up to its last `]`."""
    run: list[BaseElement] = []
    length = 0
    for element in subject.elements:
        if trial.is_known(element.node):
            if length:
                yield run[:length]
            run, length = [element], 0
        elif run:
            run.append(element)
            if element.node.body is None and element.node.closed:
                length = len(run)
    if length:
        yield run[:length]


@rule(
    "syntax",
    "error",
    cause=True,
    bad=HEAD + "label[1,1;Harbour [east] pier]",
    good=HEAD + "label[1,1;Harbour \\[east\\] pier]",
)
def unescaped_bracket(subject: Subject) -> Iterator[Fault]:
    """A `]` in a text ends the element early.

    The client cuts the text there and skips the rest. If parameters are then missing, it drops the
    element. A player who can choose the text can add elements to the form. Use
    `core.formspec_escape`.
    """
    if not any(each.node.body is None and each.node.closed for each in subject.each(Skipped)):
        return
    for element, *leftovers in islice(_runs(subject), trial.MOST_TRIED):
        node, end = element.node, leftovers[-1].node.end
        inner = [each.node.end - 1 for each in (element, *leftovers[:-1])]
        start, rest = node.span.start, subject.text[node.end : end]
        joined = edited(
            subject.text[start:end], (trial.insertion(at - start, "\\") for at in inner)
        )
        valid, dropped = (
            trial.is_valid(joined),
            isinstance(element, Skipped) or trial.has_slipped(element),
        )
        opens = re.search(r"(?<![\\^])\[", node.body or "") is not None
        smiles = _EYES.search((node.body or "")[-3:]) is not None
        meant = dropped or opens or smiles or any(map(str.isalnum, rest))
        if (
            leftovers[0].node.body is None
            and trial.affordable(leftovers[:1])
            and _opened(leftovers[0].node)
        ):
            continue
        if meant and (trial.takes(node, *trial.TEXT_KINDS) or (valid and dropped)):
            effect = "drops it" if dropped else f"skips {shown(rest)}"
            yield Fault(
                Span(inner[0], inner[0] + 1),
                f"this `]` ends {node.name}[] early, so the client {effect}",
                "write `\\]` in text, as core.formspec_escape() does",
                tuple(trial.insertion(at, "\\") for at in inner),
                valid and opens,
            )
