"""Runs grammar/story.lark, and checks all that needs no form."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from typing import Any, NamedTuple

from lark import Lark, Token, Tree, UnexpectedInput

from formspec_anim.base.errors import FormspecError, did_you_mean
from formspec_anim.base.findings import Finding, Span
from formspec_anim.playing.story import values
from formspec_anim.project.value_types import arguments_in
from formspec_anim.syntax.parser_cache import parser_for

_TARGET = "NAME|LIST[N]|X,Y|Xpx,Ypx"
_ESCAPES = {"n": "\n", "b": "\b", '"': '"', "\\": "\\"}
_Read = Callable[[str], Any]


class _Verb(NamedTuple):
    usage: str
    options: Mapping[str, _Read] = {}
    last: _Read = str  # reads the last word


_GLIDE: dict[str, _Read] = {"in": values.time}
_SHOW: dict[str, _Read] = {"scene": values.file, "keep": values.flag, "for": values.time}
_SHOW |= {"form": values.whole, "call": str, "args": arguments_in}
_PLAY: dict[str, _Read] = dict.fromkeys(("for", "blend_in", "blend_out"), values.time)
_PLAY |= {"speed": values.number, "seed": values.whole}
_PLAY |= dict.fromkeys(("oneshot", "skip_intro"), values.flag)
_AT: dict[str, _Read] = {"at": values.node_position}
_TYPING: dict[str, _Read] = {"delay": values.time}
_PRESS: dict[str, _Read] = _GLIDE | {"button": values.button, "shift": values.flag}
# The steps that need a server.
SERVED = {
    "chat": _Verb('"TEXT"'),
    "inventory": _Verb(""),
    "place": _Verb("NODE", _AT),
    "open": _Verb("[NODE]", _AT),
    "use": _Verb("ITEM", _AT | {"button": values.side}),
    "give": _Verb('"ITEM"'),
    "lua": _Verb('"CODE"'),
}
_VERBS = {
    "show": _Verb("FILE", _SHOW, values.file),
    "wait": _Verb("TIME", last=values.time),
    "pointer": _Verb("show|hide", last=values.visibility),
    "hover": _Verb(_TARGET, _GLIDE),
    "click": _Verb(f"[{_TARGET}]", _PRESS | {"double": values.flag}),
    "press": _Verb(f"[{_TARGET}]", _PRESS),
    "release": _Verb(""),
    "type": _Verb('NAME "TEXT"', _GLIDE | _TYPING | {"clear": values.flag}),
    "write": _Verb('"TEXT"', _TYPING),
    "key": _Verb("NAME", last=values.key),
    "wheel": _Verb(f"{_TARGET} NOTCHES", _GLIDE, values.notches),
    "select": _Verb('NAME NUMBER|"ENTRY"', _GLIDE | {"double": values.flag}),
    "toggle": _Verb('NAME NUMBER|"ROW"', _GLIDE),
    "scroll": _Verb("NAME NUMBER|PERCENT%|start|end", _GLIDE, values.position),
    "put": _Verb('LIST[N] "ITEM"'),
    "play": _Verb("NAME ANIMATION", _PLAY),
    "stop": _Verb("NAME"),
    "snapshot": _Verb("FILE.png", last=values.png_file),
    "expect": _Verb('"TEXT"'),
    **SERVED,
}
_POINT = re.compile(r"[^\s\"'#\[]+\[\d+\]|-?[\d.]+(px)?,-?[\d.]+(px)?")


class Word(NamedTuple):
    text: str  # without quotes and escapes
    kind: str  # the grammar's terminal
    span: Span


class Step(NamedTuple):
    verb: str
    span: Span
    words: tuple[Word, ...] = ()
    value: Any = None  # of the last word
    options: Mapping[str, Any] = {}
    faulty: bool = False


class StepError(Exception):
    def __init__(self, message: str, span: Span) -> None:
        self.finding = Finding("bad-step", "error", message, span)


@contextmanager
def blaming(span: Span) -> Iterator[None]:
    """Gives a place in the story to the errors of code that knows nothing of stories."""
    try:
        yield
    except FormspecError as error:
        raise StepError(str(error), span) from None


def quoted(text: str) -> str:
    """As one word of a step."""
    spelled = {char: f"\\{letter}" for letter, char in _ESCAPES.items()}
    return '"' + "".join(spelled.get(char, char) for char in text) + '"'


def as_word(text: str) -> str:
    """As one word of a step, with quotes only where it needs them."""
    return text if re.fullmatch(r"[A-Za-z_][\w:]*", text, re.ASCII) else quoted(text)


def target(text: str) -> str:
    """As a step's target: a slot, a place or a pixel stays as it is."""
    return text if _POINT.fullmatch(text) else quoted(text)


def needs_server(steps: list[Step]) -> bool:
    return any(step.verb in SERVED for step in steps)


def read_steps(text: str) -> tuple[list[Step], list[Finding]]:
    """Every step, and the reason for each one that is marked faulty."""
    steps, faults = [], []
    for line in re.finditer(r"[^\s].*", text):
        if line[0].startswith("#"):
            continue
        verb = line[0].split()[0]
        span = Span(line.start(), line.start() + len(verb))
        try:
            steps.append(_step(verb, span, line[0]))
        except StepError as error:
            steps.append(Step(verb, span, faulty=True))
            faults.append(error.finding)
    return steps, faults


@cache
def _parser() -> Lark:
    return parser_for("story")


def _step(verb: str, span: Span, line: str) -> Step:
    if verb not in _VERBS:
        hint = did_you_mean(verb, _VERBS) or f"; the steps are {', '.join(_VERBS)}"
        raise StepError(f"`{verb[:40]}` is not a step{hint}", span)
    try:
        tree = _parser().parse(line)
    except UnexpectedInput as error:
        raise _misread(error, verb, line, span.start) from None
    _, readers, read_last = _VERBS[verb]
    words = tuple(_word(each, span.start) for each in tree.children if isinstance(each, Token))
    value = _read(read_last, words[-1]) if words else None
    options = {}
    for option in (each for each in tree.children if isinstance(each, Tree)):
        key, word = (_word(each, span.start) for each in option.children if isinstance(each, Token))
        if (name := key.text[:-1]) not in readers:
            hint = did_you_mean(name, readers) or f"; it has {', '.join(readers)}"
            raise StepError(f"`{verb}` has no option `{name}`{hint}", key.span)
        options[name] = _read(readers[name], word)
    return Step(verb, span, words, value, options)


def _read(read: _Read, word: Word) -> Any:
    with blaming(word.span):
        return read(word.text)


def _word(token: Token, offset: int) -> Word:
    start, text = offset + (token.start_pos or 0), str(token)
    if token.type == "STRING":
        escapes = _ESCAPES if text[0] == '"' else {}
        text = re.sub(r"\\(.)", lambda match: escapes.get(match[1], match[0]), text[1:-1])
    return Word(text, token.type, Span(start, start + len(token)))


def _misread(error: UnexpectedInput, verb: str, line: str, offset: int) -> StepError:
    token = getattr(error, "token", None)
    at = error.pos_in_stream or 0
    if token is not None and token.type == "$END":
        at, fault = token.end_pos, "something is missing"
    elif token is None and line[at] in "\"'":
        fault = "this quote is never closed"
    else:
        fault = f"`{line[at:].split()[0][:40]}` does not belong here"
    usage = f"{verb} {_VERBS[verb].usage}".strip()
    return StepError(f"{fault}; write `{usage}`", Span(offset + at, offset + at))
