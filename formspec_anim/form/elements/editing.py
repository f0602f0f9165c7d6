"""What keys do to a text, its cursor and its selection."""

import string
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from formspec_anim.form.keys import Keystroke


class Lines(NamedTuple):
    """A text as it is wrapped. Each break takes the place of one character."""

    texts: Sequence[str]

    @property
    def starts(self) -> list[int]:
        return list(accumulate((len(line) + 1 for line in self.texts[:-1]), initial=0))

    def locate(self, offset: int) -> tuple[int, int]:
        """Return the line and the column of an offset."""
        starts = self.starts
        line = bisect_right(starts, offset) - 1
        return line, offset - starts[line]


class EditedText(NamedTuple):
    text: str
    cursor: int
    marks: tuple[int, int] = (0, 0)

    @property
    def selected(self) -> str:
        return self.text[min(self.marks) : max(self.marks)]

    def inserted(self, new: str) -> "EditedText":
        start, end = sorted(self.marks) if self.selected else (self.cursor, self.cursor)
        return EditedText(self.text[:start] + new + self.text[end:], start + len(new))

    def erased(self, to: int) -> "EditedText":
        """Erase the selection or, if there is none, the text from the cursor to `to`."""
        marks = self.marks if self.selected else (self.cursor, max(to, 0))
        return self._replace(marks=marks).inserted("")

    def moved(self, to: int, *, selecting: bool = False) -> "EditedText":
        to = min(max(to, 0), len(self.text))
        start = self.marks[0] if self.selected else self.cursor
        return EditedText(self.text, to, (start, to) if selecting else (0, 0))

    def with_word_selected(self) -> "EditedText":
        text, start, end = self.text, self.cursor, self.cursor
        in_word = text[min(start, len(text) - 1) :][:1].isalnum()
        while start > 0 and text[start - 1].isalnum() == in_word:
            start -= 1
        while end < len(text) and text[end].isalnum() == in_word:
            end += 1
        return self._replace(marks=(start, end))


def _next_word(text: str, start: int, step: int) -> int:
    """Find a word's end: before a space or after punctuation, but not within two characters."""
    padded, end = text + "\0", len(text) if step > 0 else 0
    for at in range(start + 3 * step, end + step, step):
        last, char = padded[at - step], padded[at]
        after_mark = last in string.punctuation and char not in string.punctuation
        if after_mark or (char.isspace() and not last.isspace()):
            end = at
            break
    return end + 1 if step < 0 and end else end


def _lines_away(draft: EditedText, lines: Lines, count: int) -> int:
    line, column = lines.locate(draft.cursor)
    goal = min(max(line + count, 0), len(lines.texts) - 1)
    if goal == line:
        return len(draft.text) if count > 0 else 0
    return lines.starts[goal] + min(column, *map(len, _passed(lines, line, goal)))


def _passed(lines: Lines, line: int, goal: int) -> Sequence[str]:
    return lines.texts[line + 1 : goal + 1] if goal > line else lines.texts[goal:line]


def edited(draft: EditedText, key: Keystroke, lines: Lines, page: int | None) -> EditedText | None:
    """Apply a key, or return None if it does not edit. `page` is in lines; None in a field."""
    text, cursor, name = draft.text, draft.cursor, key.name
    if name in ("left", "right", "backspace", "delete"):
        step = 1 if name in ("right", "delete") else -1
        to = _next_word(text, cursor, step) if key.ctrl else cursor + step
        if name in ("left", "right"):
            return draft.moved(to, selecting=key.shift)
        return draft.erased(to)
    if key.ctrl:
        return _with_ctrl(draft, key)
    if name in ("home", "end"):
        line, column = lines.locate(cursor)
        to = cursor - column + (len(lines.texts[line]) if name == "end" else 0)
        return draft.moved(to, selecting=key.shift)
    if page is not None and name in ("up", "down", "pageup", "pagedown"):
        count = (page if "page" in name else 1) * (1 if "down" in name else -1)
        return draft.moved(_lines_away(draft, lines, count), selecting=key.shift)
    return None


def _with_ctrl(draft: EditedText, key: Keystroke) -> EditedText | None:
    if key.name == "a":
        return draft._replace(marks=(0, len(draft.text)))
    if key.name not in ("home", "end"):
        return None
    edge = len(draft.text) if key.name == "end" else 0
    if key.shift:  # the client's cursor goes to the start either way
        return EditedText(draft.text, 0, (min(edge, draft.cursor), max(edge, draft.cursor)))
    return draft.moved(edge)
