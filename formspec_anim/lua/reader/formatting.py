"""The functions that make a text of others. Each `_lua_NAME` stands for the function NAME."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from formspec_anim.lua.reader.memory import items_of, more_entries
from formspec_anim.lua.reader.texts import LARGEST, Texts
from formspec_anim.lua.reader.values import Either, Item, LuaNumber, LuaTable, Text, Unknown, Value
from formspec_anim.lua.template import (
    Choice,
    Hole,
    Known,
    Leaf,
    Loop,
    Passage,
    Spelling,
    Spot,
    Template,
)

_SPECIAL, _TAG_SIGN = re.compile(r"[\\\[\];,$]"), re.compile(r"[\\<>]")
DIRECTIVE = re.compile(r"%(?:%|[-+ #0]*\d{0,2}(?:\.\d{0,2})?[a-zA-Z])")
# The marks in a format string or a message. Those without a value stand for one character.
_MARKS = {"format": DIRECTIVE, "translate": re.compile(r"@[\s\S]")}

Arguments = Sequence[Item]


class Formatting:
    def __init__(self, texts: Texts) -> None:
        self._texts = texts

    def _text(self, item: Item) -> Text:
        return self._texts.of(*item)

    def _escaped(self, text: Text, spot: Spot, hypertext: bool = False) -> Text:
        def change(leaf: Leaf) -> Leaf:
            if isinstance(leaf, Known):
                return leaf.replaced(_TAG_SIGN if hypertext else _SPECIAL, "\\".__add__, "escape")
            if hypertext:
                return replace(leaf, is_hypertext_escaped=True)
            return replace(leaf, is_escaped=True)

        return self._texts.changed(text, change, spot)

    def _filled(
        self, text: Text, by: Passage, fill: Callable[[Known, int], Text], spot: Spot
    ) -> Text:
        """Puts a text in the place of each mark. `fill` also gets the number of marks before."""
        marks = _MARKS[by]

        def between(part: Known, start: int, end: int) -> Text:
            signs = part.cut(start, end).replaced(marks, lambda m: "\n" if m == "@n" else m[1], by)
            return self._texts.leaf(signs)

        def walk(parts: Template, count: int) -> tuple[Text, int]:
            texts = []
            for part in parts:
                if isinstance(part, Choice):
                    (yes, after), (no, _) = walk(part.yes, count), walk(part.no, count)
                    texts.append(self._texts.choice(part.condition, yes, no) or Text((Hole(spot),)))
                    count = after
                elif isinstance(part, Known):
                    done = 0
                    for mark in marks.finditer(part.text):
                        if mark[0][1].isdecimal() or (by == "format" and mark[0] != "%%"):
                            texts.append(between(part, done, mark.start()))
                            texts.append(fill(part.cut(*mark.span()), count))
                            done, count = mark.end(), count + 1
                    texts.append(between(part, done, len(part.text)))
                else:
                    texts.append(Text((Hole(spot) if isinstance(part, Loop) else part,)))
            return self._texts.join(texts, spot), count

        text.is_used = True
        return walk(text.parts, 0)[0]

    def _translated(self, domain: str, given: Arguments, spot: Spot) -> Text:
        def sign(text: str) -> Text:
            return self._texts.computed(text, spot)

        def fill(mark: Known, _: int) -> Text:
            argument = given[min(int(mark.text[1]), len(given) - 1)]
            return self._texts.join([sign("\x1bF"), self._text(argument), sign("\x1bE")], spot)

        def change(leaf: Leaf) -> Leaf:
            return replace(leaf, is_translated=True) if isinstance(leaf, Hole) else leaf

        message = self._texts.changed(self._text(given[0]), change, spot)
        start = sign(f"\x1b(T@{domain})" if domain else "\x1bT")
        body = self._filled(message, "translate", fill, spot)
        return self._texts.join([start, body, sign("\x1bE")], spot)

    def _lua_hypertext_escape(self, given: Arguments, spot: Spot) -> Value:
        return self._escaped(self._text(given[0]), spot, hypertext=True)

    def _lua_colorize(self, given: Arguments, spot: Spot) -> Value:
        signs = [self._texts.computed(each, spot) for each in ("\x1b(c@", ")", "\x1b(c@#ffffff)")]
        color, text = map(self._text, given[:2])
        return self._texts.join([signs[0], color, signs[1], text, signs[2]], spot)

    def _lua_tostring(self, given: Arguments, spot: Spot) -> Value:
        value = given[0].value
        if isinstance(value, bool):
            return self._texts.computed(str(value).lower(), spot)
        return self._text(given[0]) if isinstance(value, Text | LuaNumber) else _as_word(value)

    def _lua_format(self, given: Arguments, spot: Spot) -> Value:
        def fill(directive: Known, count: int) -> Text:
            (value, at), mark = given[min(count + 1, len(given) - 1)], directive.text
            if mark == "%s":
                return self._texts.of(self._lua_tostring([Item(value, at)], at), at)
            if isinstance(value, LuaNumber) and mark[-1] in "difg" and abs(value.value) < 1e15:
                spelling: Spelling = "computed" if value.spot is None else "number"
                digits = mark % value.value
                return Text((Known(digits, value.spot or at, spelling, directive=directive.spot),))
            return Text((Hole(at, is_number=mark[-1] in "difgu", directive=directive.spot),))

        pattern = given[0].value
        if isinstance(pattern, Either):
            pattern = self._text(given[0])
        return isinstance(pattern, Text) and self._filled(pattern, "format", fill, spot)

    def _lua_concat(self, given: Arguments, spot: Spot) -> Value:
        table, texts = given[0].value, self._texts
        if not isinstance(table, LuaTable | Unknown) or given[2].value is not None:
            return None
        between = [] if given[1].value is None else [self._text(given[1])]
        left = LARGEST * 2

        def joined(items: Sequence[Any], first: bool) -> Text:
            nonlocal left
            pieces: list[Text] = []
            for item in items[: max(left, 0)]:
                left -= 1
                if isinstance(item, Item):
                    pieces += *between * (not first), self._text(item)
                elif isinstance(item, Choice):
                    yes, no = joined(item.yes, first), joined(item.no, first)
                    pieces.append(texts.choice(item.condition, yes, no) or Text((Hole(spot),)))
                else:
                    body = texts.repeated(Text(()), joined(item.body, first))
                    pieces.append(body or Text((Hole(spot),)))
                first = False
            return texts.join([*pieces, *[Text((Hole(spot),))] * (left <= 0)], spot)

        return joined(items_of(table, spot) or [more_entries(spot)], True)


def _as_word(value: Value) -> Value:
    """The value after `tostring`, which makes a word of nil and false where `..` would fail."""
    if isinstance(value, Either):
        return value._replace(yes=_as_word(value.yes), no=_as_word(value.no))
    return Unknown("tostring()", number=True) if value is None or isinstance(value, bool) else value
