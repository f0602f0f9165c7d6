"""The parser of stories. A line is a verb, its values and then its options, as `NAME=VALUE`.

Each line is parsed on its own, so that all faulty ones can be reported.
"""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from formspec_anim.base.errors import FormspecError, did_you_mean
from formspec_anim.base.findings import Finding, Span
from formspec_anim.playing.story import camera_steps, player_steps  # noqa: F401  (for STEP_TYPES)
from formspec_anim.playing.story.step import STEP_TYPES, Step, StepField
from formspec_anim.playing.story.steps import ShowStep
from formspec_anim.playing.story.values import TEXT_PATTERN

_OPTION = "[a-z_]+="
_GAP = re.compile(r"\s*(?:#.*)?")
_LINE = re.compile(r"(\S+).*")
_BLOCK_START = re.compile(r"lua[ \t]+(\[(=*)\[)")


class StoryLine(NamedTuple):
    verb: str
    span: Span  # of the verb
    step: Step | None  # None if the line is faulty
    spans: Mapping[str, Span] = {}  # of the values before the options, by field

    def fault(self, message: str, field: str = "") -> Finding:
        """A finding at the value of `field`, or else at the first value."""
        return bad_step(message, self.spans.get(field) or [*self.spans.values(), self.span][0])


class _LineError(Exception):
    """Its arguments are a message and a span."""


def bad_step(message: str, span: Span) -> Finding:
    return Finding("bad-step", "error", message, span)


def needs_server(lines: list[StoryLine]) -> bool:
    return any(line.verb in STEP_TYPES and STEP_TYPES[line.verb].needs_server for line in lines)


def show_steps(lines: list[StoryLine]) -> list[tuple[StoryLine, ShowStep]]:
    return [(line, line.step) for line in lines if isinstance(line.step, ShowStep)]


def read_steps(text: str) -> tuple[list[StoryLine], list[Finding]]:
    """Returns every line that is not a comment, and a finding for each faulty one."""
    lines, faults = [], []
    end = 0
    while line := _LINE.search(text, end):
        end = line.end()
        if not (verb := line[1]).startswith("#"):
            span = Span(*line.span(1))
            try:
                if block := _BLOCK_START.match(text, line.start()):
                    end = len(text)  # if it is never closed, no more steps follow
                    end = _block_end(text, block)
                lines.append(_LineParser(text, verb, span, end).parse())
            except _LineError as error:
                lines.append(StoryLine(verb, span, None))
                faults.append(bad_step(*error.args))
    return lines, faults


def _block_end(text: str, start: re.Match[str]) -> int:
    """The end of the line that closes `lua [[`. The `]]` of `a[b[1]]` does not."""
    closing, depth, at = f"]{start[2]}]", 0, start.end()
    for end in re.compile(rf"(?m)({re.escape(closing)})[ \t\r]*(?:#.*)?$").finditer(text, at):
        depth += text.count("[", at, end.start()) - text.count("]", at, end.start())
        at = end.start()
        if depth <= 0 or start[2] or not text[text.rfind("\n", 0, at) + 1 : at].strip():
            return end.end()
    raise _LineError(f"this `{start[1]}` is never closed with `{closing}`", Span(*start.span(1)))


class _LineParser:
    def __init__(self, text: str, verb: str, span: Span, end: int) -> None:
        if verb not in STEP_TYPES:
            hint = did_you_mean(verb, STEP_TYPES) or f"; the steps are {', '.join(STEP_TYPES)}"
            raise _LineError(f"`{verb[:40]}` is not a step{hint}", span)
        self._text, self._verb, self._span, self._at, self._end = text, verb, span, span.end, end
        fields = STEP_TYPES[verb].fields
        self._positional = [each for each in fields if not each.option]
        self._options = {each.option: each for each in fields if each.option}

    def parse(self) -> StoryLine:
        words, options = [], []
        for field in self._positional:
            if field.is_required or not (self._peek(_OPTION) or self._peek("$")):
                words.append((field, self._take(field.syntax.pattern)))
        while self._options and self._peek(_OPTION):
            options.append((self._take(_OPTION), self._take(TEXT_PATTERN)))
        self._take("$")
        given = {field.name: _value(field, word) for field, word in words}
        for key, word in options:
            if (name := key[0][:-1]) not in self._options:
                hint = did_you_mean(name, self._options) or f"; it has {', '.join(self._options)}"
                raise _LineError(f"`{self._verb}` has no option `{name}`{hint}", Span(*key.span()))
            given[self._options[name].name] = _value(self._options[name], word)
        spans = {field.name: Span(*word.span()) for field, word in words}
        return StoryLine(self._verb, self._span, STEP_TYPES[self._verb](**given), spans)

    def _peek(self, pattern: str) -> re.Match[str] | None:
        gap = _GAP.match(self._text, self._at, self._end)
        return gap and re.compile(pattern).match(self._text, gap.end(), self._end)

    def _take(self, pattern: str) -> re.Match[str]:
        if word := self._peek(pattern):
            self._at = word.end()
            return word
        if not (word := self._peek(r"\S+")):
            fault = "something is missing"
        elif self._peek(TEXT_PATTERN):
            fault = f"`{word[0][:40]}` does not belong here"
        else:
            fault = "this quote is never closed"
        usage = (
            f.syntax.usage if f.is_required else f"[{f.syntax.usage}]" for f in self._positional
        )
        at = word.start() if word else self._at
        raise _LineError(f"{fault}; write `{' '.join([self._verb, *usage])}`", Span(at, at))


def _value(field: StepField, word: re.Match[str]) -> Any:
    try:
        return field.syntax.read(word[0])
    except FormspecError as error:
        raise _LineError(str(error), Span(*word.span())) from None
