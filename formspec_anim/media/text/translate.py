"""Resolves the escapes that `core.translate` leaves for the client."""

import re
from collections.abc import Callable

from formspec_anim.base import limits
from formspec_anim.media.text.styled import ESCAPE, fields_of

# (text domain, template, the number that picks a plural form) -> the template translated
Lookup = Callable[[str, str, int | None], str]

_PLACEHOLDER = re.compile("@(.)", re.DOTALL)
_MOST_ARGUMENTS = 9


def untranslated(domain: str, template: str, number: int | None) -> str:
    return template


class _Message:
    def __init__(self, fields: list[str]) -> None:
        self.domain, digits = [*fields, "", ""][1:3]
        self.number = _plural_number(digits) if digits.isascii() and digits.isdigit() else None
        self.template: list[str] = []
        self.arguments: list[str] = []

    def add_argument(self, text: str) -> None:
        self.arguments.append(text)
        if len(self.arguments) <= _MOST_ARGUMENTS:
            self.template.append(f"@{len(self.arguments)}")

    def resolve(self, lookup: Lookup) -> str:
        values = {"@": "@", **{str(n): text for n, text in enumerate(self.arguments, 1)}}
        template = lookup(self.domain, "".join(self.template), self.number)
        text = _PLACEHOLDER.sub(lambda match: values.get(match[1], ""), template)
        limits.INPUT_BYTES.enforce(len(text), "a translated text")
        return text


def _plural_number(digits: str) -> int:
    """The number that picks a plural. As gettext advises, a large one keeps its last six digits."""
    large = len(digits.lstrip("0")) > 6
    return int(digits[-6:]) + large * 10**6


def translate(text: str, lookup: Lookup = untranslated) -> str:
    """Replaces the translation escapes. Other escapes, such as colours, stay in the text."""
    if "\x1b" not in text:
        return text
    # Plain text and messages nest in turn: an argument of a message is plain text again.
    result: list[str] = []
    stack: list[list[str] | _Message] = [result]

    def add(piece: str) -> None:
        if isinstance(top := stack[-1], _Message):
            top.template.append(piece.replace("@", "@@"))
        else:
            top.append(piece)

    def close() -> None:
        done = stack.pop()
        if isinstance(done, _Message):
            add(done.resolve(lookup))
        elif stack and isinstance(message := stack[-1], _Message):
            message.add_argument("".join(done))

    position = 0
    for escape in ESCAPE.finditer(text):
        add(text[position : escape.start()])
        position = escape.end()
        fields = fields_of(escape)
        in_message = isinstance(stack[-1], _Message)
        if fields[0] == "E":
            close()
            if not stack:  # an end mark too many ends the text
                break
        elif fields[0] == ("F" if in_message else "T"):
            stack.append([] if in_message else _Message(fields))
        elif not in_message:
            add(escape[0])
    else:
        add(text[position:])
    while stack:
        close()
    return "".join(result)
