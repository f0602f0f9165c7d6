"""What a sketch shows in the place of the values that only running the mod would tell."""

import re
from collections.abc import Sequence

from formspec_anim.lint.lua.branches import ROUNDS
from formspec_anim.lint.lua.stand_ins import MARK
from formspec_anim.lua.template import Hole

_GREY = "#808080"
_WHOLE = {"texture": f"[combine:1x1^[noalpha^[colorize:{_GREY}:255", "color": _GREY, "item": ""}
_MARGIN, _GAP, _LINE = 0.4, 0.2, 0.4
_BACKDROPS = ("background", "background9", "box", "tooltip", "scroll_container")
_NUMBER = re.compile(r"\s*-?(?:\d+\.?\d*|\.\d+)\s*")
_NOT_NAMES = {
    "get_string",
    "string",
    "tostring",
    "concat",
    "format",
    "gsub",
    "sub",
    "get",
    "S",
    "F",
}

Pair = tuple[float, float]


class Placeholders:
    """Fills the parameters of one form, in order.

    An unknown text is `{its name}`. An element whose place is not known follows the last one.
    """

    def __init__(self, form_size: Pair = (8, 6)) -> None:
        self._usual = {"size": (2.0, 0.8), "counts": (2.0, 1.0), "form size": form_size}
        self._at: Pair = _MARGIN, _MARGIN
        self._after: Pair = _MARGIN, _MARGIN  # right of the last element, and below it
        self._room: Pair = 16, 12
        self.needed_size: Pair = 4, 2  # to hold the elements so far
        self.lacks_size = False

    def __call__(
        self, element: str, kind: str, raw: str, holes: Sequence[Hole]
    ) -> Sequence[str] | None:
        """A text for the whole parameter or one for each hole; None if any stand-in will do."""
        if kind == "position" and element not in ("position", "anchor", "padding"):
            usual = (0, 0) if element in (*_BACKDROPS, "container") else self._free_place(raw)
            values, self._at = _numbers(raw, holes, usual)
            self._cover(element, (2, _LINE) if element in ("label", "checkbox") else (0, 0))
            return values
        if kind in self._usual:
            self.lacks_size |= kind == "form size" and bool(holes)
            is_square = "image" in element and kind == "size"
            values, size = _numbers(raw, holes, (1, 1) if is_square else self._usual[kind])
            if kind == "form size" and not holes:
                self._room = size
            elif kind != "form size":
                self._cover(element, size)
            return values
        if not holes:
            return None
        if kind == "texture" and all(raw[: at.start()].endswith(":") for at in MARK.finditer(raw)):
            return ["50"] * len(holes)  # a modifier's number, as in a progress bar
        if kind in ("text", "entries", "hypertext"):
            pieces = zip(MARK.split(raw), holes, strict=False)
            return [
                _GREY if lead.endswith(("(c@", "(b@")) else _words(hole) for lead, hole in pieces
            ]
        return _WHOLE.get(kind)

    def _free_place(self, raw: str) -> Pair:
        """Beside the last element if it is in the same row, and else below it."""
        row = raw.partition(",")[2]
        is_beside = _NUMBER.fullmatch(row) and abs(float(row) - self._at[1]) < 1
        (x, y), (width, height) = self._after, self._room
        return x if is_beside and x < width - 1 else _MARGIN, y if y < height - 1 else 1

    def _cover(self, element: str, size: Pair) -> None:
        right, bottom = self._at[0] + size[0], self._at[1] + size[1]
        if element not in _BACKDROPS:
            self._after = right + _GAP, bottom + _GAP
            width, height = self.needed_size
            self.needed_size = max(width, right + _MARGIN), max(height, bottom + _MARGIN)


def _numbers(raw: str, holes: Sequence[Hole], usual: Pair) -> tuple[Sequence[str] | None, Pair]:
    """The texts for the holes of a pair of numbers, and the pair that results."""
    parts = raw.split(",")
    if len(parts) == 1 and holes:
        return [f"{usual[0]:g},{usual[1]:g}", *[""] * (len(holes) - 1)], usual
    values, numbers = list[str](), list[float]()
    for part, number in zip(parts, (*usual, *[0] * len(parts)), strict=False):
        # Digits beside a hole, as in `"1." .. n`, say more than we could.
        own = "0" if MARK.sub("", part).strip() else f"{number:g}"
        count = len(MARK.findall(part))
        values += [own, *[""] * count][:count]
        text = MARK.sub("", MARK.sub(own, part, count=1))
        numbers.append(float(text) if _NUMBER.fullmatch(text) else number)
    return values or None, (numbers[0], [*numbers, usual[1]][1])


def _words(hole: Hole) -> str:
    if hole.name == ROUNDS or hole.is_number:
        return "1" * hole.is_number
    file, start, end = hole.spot
    outside = hole.outside and (hole.outside.name or hole.outside.kind)
    written = file.text[start:end] if end - start < 40 else ""
    names = re.findall(r"[A-Za-z_]\w*", f"{written} {hole.name} {outside or ''}")
    return "{" + next((name for name in reversed(names) if name not in _NOT_NAMES), "text") + "}"
