"""Backslash escapes, which protect a formspec's separators."""

import re

_SPECIAL = re.compile(r"([\\\[\];,$])")


def split(text: str, separator: str) -> list[str]:
    """Cut at each unescaped `separator`. The pieces keep their escapes."""
    if "\\" not in text:
        return text.split(separator)
    mark = re.escape(separator)
    return re.findall(rf"{mark}((?:[^{mark}\\]++|\\[\s\S]?+)*+)", separator + text)


def unescape(text: str) -> str:
    if "\\" not in text:
        return text
    return "\\".join([piece.replace("\\", "") for piece in text.split("\\\\")])


def escape(text: str) -> str:
    """What `core.formspec_escape` does."""
    return _SPECIAL.sub(r"\\\1", text)
