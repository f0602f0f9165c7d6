"""The client's two ways to wrap text. Neither breaks a word that is too long."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from formspec_anim.base import limits
from formspec_anim.media.text.styled import LINE_BREAK, Styled, join_lines

if TYPE_CHECKING:
    from formspec_anim.media.text.font import Font

_PARAGRAPH = re.compile(r"(?:^|(?<=[\r\n]))[^\r\n]*")
_WORD = re.compile(r"( *+)([^ ]++)")
_SOFT_HYPHEN = "\xad"


def wrap_label(styled: Styled, font: Font, width: int) -> Styled:
    text, lines = styled.text, []
    limits.TEXT_PIECES.enforce(text.count(" "), "the form")
    for paragraph in _PARAGRAPH.finditer(text):
        start, used = paragraph.start(), 0
        for match in _WORD.finditer(text, start, paragraph.end()):
            gap, word = font.width(match[1]), font.width(match[2])
            if word > width and _SOFT_HYPHEN in match[2]:
                cut = text.index(_SOFT_HYPHEN, match.start(2))
                line = styled.part(start, cut)
                joined = text[start : match.start()] + text[match.start(2) : cut]
                lines.append(line._replace(text=f"{joined}-"))
                start, used = cut, font.width(text[cut : match.end()])
            elif word > width or (used and used + gap + word > width):
                if used:
                    lines.append(styled.part(start, match.start()))
                start, used = match.start(2), word
            else:
                used += gap + word
        if lines or start < paragraph.end():  # empty lines at the top are dropped
            lines.append(styled.part(start, paragraph.end()))
    return join_lines(lines, styled.background)


def wrap_input(text: str, font: Font, width: int) -> list[str]:
    limits.TEXT_PIECES.enforce(text.count(" "), "the form")
    *paragraphs, last = LINE_BREAK.split(text)
    lines = []
    # The very last character joins its line without being measured.
    for paragraph in [*paragraphs, last[:-1]]:
        line, *words = paragraph.split(" ")
        used = font.width(line)
        for word in words:
            needed = font.width(" ") + font.width(word)
            if line and used + needed > width:
                lines.append(line)
                line, used = word, font.width(word)
            else:
                line, used = f"{line} {word}", used + needed
        lines.append(line)
    lines[-1] += last[-1:]
    return lines
