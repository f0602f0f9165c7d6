"""The element that is being typed. Only the strings are looked at, so the Lua may be unfinished."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from formspec_anim.base.findings import Span
from formspec_anim.form.elements.registry import SHAPES
from formspec_anim.form.layout.element import BaseElement
from formspec_anim.lsp.documents import OpenDocument
from formspec_anim.lua.reader.elements import HOLE
from formspec_anim.lua.tree import strings_in
from formspec_anim.syntax.escapes import split
from formspec_anim.syntax.signature import Parameter

_OPENING = re.compile(r"""["']|\[=*\[""")
_ELEMENT = re.compile(r"(?<![\w.])(\w+)\[|(?<=\\[nt])(\w+)\[")
_NEW_STATEMENT = re.compile(r"(?<![=~<>])=(?!=)|\b(?:local|return|then|else|do|end|function)\b")
# What stands before a string that is added to a text or a list, or is one of a list's entries.
_ADDED = re.compile(r"(?:\.\.|\]\s*=|insert\([^()]*,)[\s(]*$")
_LISTED = re.compile(r"(?:[{,]|\b(?:and|or))[\s(]*$")
_ARGUMENT = re.compile(r"\([^(){}]*,[\s(]*$")
_NAMED = re.compile(r"(?i)(?<![a-z])(?:form|formspec|fs)\d*\s*=[\s{(]*$")
_MOST_STRINGS, _MOST_CODE = 40, 400  # to look back over
_NEAR = 4  # strings


class Typing(NamedTuple):
    """An element up to the cursor."""

    name: str
    raws: list[str]  # its parameters. There are none while the name is typed

    @property
    def shapes(self) -> list[type[BaseElement]]:
        """The likeliest comes first."""
        return sorted(SHAPES.get(self.name, ()), key=self._misfits)

    @property
    def parameter(self) -> Parameter | None:
        return parameter_of(self.shapes[0], len(self.raws) - 1) if self.shapes else None

    def _misfits(self, shape: type[BaseElement]) -> int:
        misfits = 0
        for number, raw in enumerate(self.raws):
            if (parameter := parameter_of(shape, number)) is None:
                misfits += 1
            elif HOLE not in raw and "%s" not in raw and (raw or number < len(self.raws) - 1):
                is_pair = re.fullmatch(r"[-\d.%a-z ]*,[-\d.%df ]*|[-\d.]+", raw) is not None
                misfits += is_pair != (parameter.kind.name in ("position", "size"))
        return misfits


def parameter_of(shape: type[BaseElement], number: int) -> Parameter | None:
    if number < len(shape.parameters):
        return shape.parameters[number]
    return next((each for each in shape.parameters if each.repeated), None)


def typing_at(document: OpenDocument, offset: int) -> Typing | None:
    """None outside a form."""
    if document.is_lua:
        text, is_form = _typed_in_lua(document.text, offset)
    else:
        text, is_form = document.text[:offset], document.is_form
    head, bracket, body = split(text, "]")[-1].partition("[")
    name = head.rpartition(HOLE)[2].strip()
    if not bracket:
        return Typing(name, []) if is_form and re.fullmatch(r"\w*", name) else None
    is_known = name in SHAPES and (is_form or document.is_lua)
    return Typing(name, split(body, ";")) if is_known else None


def string_around(strings: Sequence[Span], lua: str, offset: int) -> int | None:
    """The number of the string that has the cursor between its quotes."""
    at = bisect_left(strings, offset, key=lambda each: each.start) - 1
    inside = _inside(lua, strings[at]) if at >= 0 else None
    return at if inside and inside.start <= offset <= inside.end else None


def _inside(lua: str, string: Span) -> Span:
    opening = _OPENING.findall(lua, *string)[0]
    start = string.start + len(opening)
    is_closed = lua.endswith(opening.replace("[", "]"), start, string.end)
    return Span(start, string.end - len(opening) * is_closed)


def _value(lua: str, string: Span, end: int | None = None) -> str:
    inside = _inside(lua, string)
    text = lua[inside.start : inside.end if end is None else end]
    if lua[string.start] == "[":
        return text
    return re.sub(r"(?s)\\(.)", lambda each: each[1] if each[1] in "\\\"'" else " ", text)


def _typed_in_lua(lua: str, offset: int) -> tuple[str, bool]:
    """The text so far, with HOLE for code between its strings, and whether it is a form's."""
    strings = [*strings_in(lua)]
    if (own := string_around(strings, lua, offset)) is None:
        return "", False
    text, depth, between = _value(lua, strings[own], offset), 0, ""
    for at in range(own, max(own - _MOST_STRINGS, 0), -1):
        between = (code := _code_before(lua, strings, at)) + between
        for bracket in reversed(re.findall(r"[(){}]", code)):
            depth += 1 if bracket in ")}" else -1
            if depth < 0:
                break
        if depth < 0 or _NEW_STATEMENT.search(code) or len(split(text, "]")) > 1:
            break
        if depth == 0:  # else it is an argument of a call
            hole = HOLE if between.strip(" \t\r\n.,") else ""
            text, between = _value(lua, strings[at - 1]) + hole + text, ""
    return text, _is_of_form(lua, strings, own)


def _code_before(lua: str, strings: Sequence[Span], at: int) -> str:
    code = lua[strings[at - 1].end if at else 0 : strings[at].start][-_MOST_CODE:]
    return re.sub(r"--[^\n]*", "", code)


def _is_of_form(lua: str, strings: Sequence[Span], own: int) -> bool:
    """Whether a string has an element, or is put together with one that has."""
    before, first, last = _code_before(lua, strings, own), own, own
    if _ADDED.search(before):
        first, last = max(own - _NEAR, 0), own + _NEAR
    elif _LISTED.search(before) and not _ARGUMENT.search(before):
        near = range(max(own - _NEAR, 0) + 1, min(own + _NEAR + 1, len(strings)))
        starts = [at for at in near if _NEW_STATEMENT.search(_code_before(lua, strings, at))]
        first = max([near.start - 1, *(at for at in starts if at <= own)])
        last = min([near.stop, *(at for at in starts if at > own)]) - 1
    found = (names for each in strings[first : last + 1] for names in _ELEMENT.findall(lua, *each))
    return any("".join(names) in SHAPES for names in found) or _NAMED.search(before) is not None
