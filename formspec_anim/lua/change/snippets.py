"""An element's Lua, taken from its place so that it can be written in the style of another."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from formspec_anim.lua.change.spelling import in_quotes


class ComputedPart(NamedTuple):
    code: str
    directive: str = ""  # such as `%d`, if it is an argument of `format`
    is_loose: bool = False  # it needs brackets beside `..`
    is_in_pattern: bool = False  # it is joined to a format string, and no argument of it


class Snippet(NamedTuple):
    parts: Sequence[str | ComputedPart]
    expression: str = ""  # as the author wrote it, if it stood alone
    comment: str = ""  # at the end of its line, with the space before it

    @property
    def computed(self) -> list[ComputedPart]:
        return [each for each in self.parts if isinstance(each, ComputedPart)]

    @property
    def text(self) -> str:
        return "".join(each for each in self.parts if isinstance(each, str))

    @property
    def values(self) -> list[str]:
        """What `format` must be given for `as_pattern`."""
        return [each.code for each in self.computed if not each.is_in_pattern]

    def as_pattern(self) -> "Snippet":
        """The element as a part of a format string."""
        parts: list[str | ComputedPart] = [""]
        for each in self.parts:
            if isinstance(each, ComputedPart) and each.is_in_pattern:
                parts += each, ""
            else:
                mark = each.replace("%", "%%") if isinstance(each, str) else each.directive or "%s"
                parts[-1] = f"{parts[-1]}{mark}"
        return Snippet(parts, comment=self.comment)

    def as_expression(self, quote: str, dots: str) -> str:
        if self.expression:
            return self.expression
        if any(each.directive for each in self.computed):
            return (
                f"({self.as_pattern().as_expression(quote, dots)}):format({', '.join(self.values)})"
            )
        operands = (
            literal(each, quote) if isinstance(each, str) else as_operand(each, dots)
            for each in self.parts
            if each
        )
        return dots.join(operands)


def literal(text: str, quote: str) -> str:
    return quote + in_quotes(text, quote) + quote


def as_operand(part: ComputedPart, dots: str = " .. ") -> str:
    """The part's code as it can stand beside `..`, which a digit must not touch."""
    touches = dots == ".." and re.search(r"^\.|(?<![\w.])[\d.]+$", part.code)
    return f"({part.code})" if part.is_loose or touches else part.code
