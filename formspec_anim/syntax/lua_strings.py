"""Lua's tokens and string literals, read and written without running Lua."""

import re
from collections.abc import Iterator

_TOKEN = r"""(?xs)
    --\[(?P<level>=*)\[.*?(?:\](?P=level)\]|\Z) | --[^\n]*
  | (?P<token> \[(?P<depth>=*)\[.*?\](?P=depth)\](?!\])  # forgives an element's `]` before `]]`
             | "(?:[^"\\\n]++|\\.)*+" | '(?:[^'\\\n]++|\\.)*+'
             | \w++(?:\.\w++)*+ | \.\. | [=~<>]= | \S )"""
# JSON's \uXXXX and \/ are there too, since logs are often JSON.
_ESCAPE = rb"(?s)\\(?:(\d{1,3})|x([\da-fA-F]{2})|u\{([\da-fA-F]{1,6})\}|u([\da-fA-F]{4})|z\s*|(.))"
_LETTERS = dict(zip(b"abfnrtv\n\\\"'/", b"\a\b\f\n\r\t\v\n\\\"'/", strict=True))


class BadEscapeError(ValueError):
    """A string has an escape that Lua does not know. The error's text is that escape."""


def tokens_of(source: str, start: int = 0) -> Iterator[re.Match[str]]:
    """Lua's tokens, without the comments."""
    return (match for match in re.compile(_TOKEN).finditer(source, start) if match["token"])


def _meaning(escape: re.Match[bytes]) -> bytes:
    decimal, byte, braced, unit, letter = escape.groups()
    try:
        if point := braced or unit:
            return chr(int(point, 16)).encode(errors="surrogatepass")
        if decimal or byte:
            return bytes([int(decimal) if decimal else int(byte, 16)])
        return bytes([_LETTERS[letter[0]]]) if letter else b""
    except (KeyError, ValueError):
        raise BadEscapeError(escape[0].decode(errors="replace")) from None


def unescaped(body: str) -> str:
    """What stands between a literal's quotes, as text."""
    data = re.sub(_ESCAPE, _meaning, body.encode())
    try:  # through UTF-16, which joins the halves that JSON writes for one character
        return (
            data.decode(errors="surrogatepass").encode("utf-16", "surrogatepass").decode("utf-16")
        )
    except UnicodeError:
        return data.decode(errors="replace")


def value_of(token: str) -> str | None:
    """The text of a string literal, or None for any other token."""
    if len(token) < 2 or token[0] not in "\"'[":
        return None
    if token[0] == "[":
        bracket = token.index("[", 1) + 1
        return token[bracket:-bracket].removeprefix("\n")
    return unescaped(token[1:-1])


def quoted(text: str) -> str:
    """A literal that every Lua reads alike."""
    short = {'"': '\\"', "\\": "\\\\", "\n": "\\n"}
    body = re.sub(r'[\0-\x1f\x7f"\\]', lambda m: short.get(m[0]) or f"\\{ord(m[0]):03}", text)
    return f'"{body}"'
