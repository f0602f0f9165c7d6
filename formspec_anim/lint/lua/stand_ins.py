"""What to put in an element's holes, so that any fault which remains is not theirs."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from formspec_anim.form.elements.registry import SHAPES
from formspec_anim.lint.lua.branches import ROUNDS
from formspec_anim.lint.subject import kinds_of
from formspec_anim.lint.trial import is_valid
from formspec_anim.lua.template import Hole
from formspec_anim.syntax.escapes import split

# A hole is one of these characters while its element is cut up. It may hold: anything; any one
# parameter; one number or entry; or more of what stands before it.
MARKS = "\ue000\ue001\ue002\ue003"
ANY, PARAMETER, WORD, LOOP = list(MARKS)
MARK = re.compile(f"[{MARKS}]")
_ONE_TEXT = re.compile(r"(?i).*(?:label|text|title|desc\w*|name|caption|message|msg|tip)(?:\(\))?")
_NUMBERS = re.compile(rf"[-\d.{MARKS} ]*,[-\d.,{MARKS} ]*")
PAIRS = ("position", "size", "counts", "form size")
_BY_KIND = {
    **dict.fromkeys(("number", "integer", "numbers", "middle"), "1"),
    **dict.fromkeys(PAIRS, "1,1"),
    **dict.fromkeys(("flag", "true or false", "true or false or both or neither"), "false"),
    **dict.fromkeys(("texture", "textures"), "blank.png"),
    "color": "#000",
    "clip": "x:1,1",
    "vertical or horizontal": "vertical",
    "property": "noclip=false",
}

# A parameter's kind, and either a text for all of it or one for each hole.
Filling = list[tuple[str, Sequence[str]]]


def mark_of(hole: Hole) -> str:
    if hole.name == ROUNDS:
        return LOOP
    if hole.is_number or hole.is_escaped or hole.is_translated:
        return WORD
    return PARAMETER if hole.outside or _ONE_TEXT.fullmatch(hole.name) else ANY


@lru_cache(maxsize=4096)
def stand_ins(name: str, body: str) -> Filling | None:
    """Texts for an element's holes, or None if one hole must hold several parameters."""
    raws = split(body, ";")
    tries = [_filling(raws, kinds) for kinds in _signatures(name, len(raws))]
    if valid := next((each for each in tries if is_valid(_text(name, raws, each))), None):
        return valid
    if any(_is_valid_if_wider(name, raws, at) for at, raw in enumerate(raws[:16]) if ANY in raw):
        return None
    return tries[0] if tries else _filling(raws, [_guessed_kind(raw) for raw in raws])


def _signatures(name: str, count: int) -> Iterator[list[str]]:
    for shape in SHAPES.get(name, ()):
        kinds = [*kinds_of(shape)] or ["ignored"]
        if shape.accepts(count) or shape.uncut:
            yield (kinds + (["ignored"] if shape.uncut else kinds[-1:]) * count)[:count]


def _guessed_kind(raw: str) -> str:
    return "numbers" if _NUMBERS.fullmatch(raw) else "text"


def _filling(raws: Sequence[str], kinds: Sequence[str]) -> Filling:
    return [(kind, _values(raw, kind)) for raw, kind in zip(raws, kinds, strict=True)]


def _values(raw: str, kind: str) -> Sequence[str]:
    marks = MARK.findall(raw)
    if not marks:
        return ()
    if kind in PAIRS or kind == "numbers":
        values = ["" if mark == LOOP else "1" for mark in marks]
        wide = next((at for at, mark in enumerate(marks) if mark in (ANY, PARAMETER)), None)
        if kind in PAIRS and wide is not None and "," not in raw:
            values[wide] = "1,1"
        return values
    if kind in _BY_KIND and "[" not in raw and not (kind == "property" and "=" in raw):
        return _BY_KIND[kind]
    return ["" if mark == LOOP else "?" if kind == "text" else "x" for mark in marks]


def _text(name: str, raws: Sequence[str], filling: Filling) -> str:
    texts = []
    for raw, (_, values) in zip(raws, filling, strict=True):
        pieces = zip(MARK.split(raw), [*values, ""], strict=False)
        texts.append(values if isinstance(values, str) else "".join(map("".join, pieces)))
    return f"{name}[{';'.join(texts)}]"


def _is_valid_if_wider(name: str, raws: list[str], at: int) -> bool:
    """Whether an element is valid if the hole in one parameter adds more, or is empty."""
    before, _, after = raws[at].partition(ANY)
    others = [raw.replace(ANY, "") if raw.strip(ANY) else raw for raw in raws]
    ways = [others]
    for extra in range(8):
        for left, right in (ANY, ANY), ("", ANY), (ANY, ""), ("", ""):
            inner = [before + left, *[ANY] * extra, right + after]
            ways += ([*rest[:at], *inner, *rest[at + 1 :]] for rest in (raws, _widened(raws, at)))
    return any(
        is_valid(_text(name, way, _filling(way, kinds)))
        for way in map(list, dict.fromkeys(map(tuple, ways)))
        for kinds in _signatures(name, len(way))
        if not any(kind == "name" and "," in raw for raw, kind in zip(way, kinds, strict=True))
    )


def _widened(raws: list[str], at: int) -> list[str]:
    """Doubles the first parameter after `at` that is just a hole."""
    later = next((index for index in range(at + 1, len(raws)) if raws[index] == ANY), None)
    return raws if later is None else [*raws[:later], ANY, *raws[later:]]
