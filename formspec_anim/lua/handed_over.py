"""The author's Lua for a part of a form that a library has built, as flow does."""

import re
from collections.abc import Sequence

from formspec_anim.base.source import Place
from formspec_anim.lua.file import LuaFile
from formspec_anim.media.text.styled import strip_escapes
from formspec_anim.syntax.escapes import split, unescape
from formspec_anim.syntax.parser import parse_nodes

_WORDS = re.compile(r"[^\W\d_]{2}")


def handed_over(form: str, offset: int, library: str, files: Sequence[LuaFile]) -> Place | None:
    """The string in `files` that the element at an offset shows or is named by.

    Failing that, it is their first call of the library. It is None if they never use it.
    """
    name = re.escape(library)
    call = re.compile(rf"(?m)^(?:(?!--).)*?\b({name}\s*[.:]\s*\w+\s*[({{])")
    alias = re.compile(rf"(?m)^(?:(?!--).)*?=\s*({name})\b")
    users = [file for file in files if library in file.text]
    uses = ((file, each.search(file.text)) for each in (call, alias) for file in users)
    if not (first := next(((file, use.start(1)) for file, use in uses if use), None)):
        return None
    for text in _texts_at(form, offset):
        literal = re.compile(rf"""["']{re.escape(text)}["']""")
        for file in dict.fromkeys([*users, *files]):
            if found := literal.search(file.text):
                return file.place(found.start() + 1)._replace(is_exact=False)
    return first[0].place(first[1])._replace(is_exact=False)


def _texts_at(form: str, offset: int) -> list[str]:
    """The parameters with words of the element at an offset, the longest first."""
    node = next((each for each in parse_nodes(form) if each.start <= offset < each.end), None)
    body = node.text.removesuffix("]").partition("[")[2] if node else ""
    texts = (strip_escapes(unescape(raw)) for raw in split(body, ";"))
    return sorted(filter(_WORDS.search, texts), key=len, reverse=True)
