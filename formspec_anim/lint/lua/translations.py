"""Texts that a mod's translations do not reach."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from formspec_anim.base.findings import Severity
from formspec_anim.form.elements.registry import SHAPES
from formspec_anim.lint.lua.found import LuaFinding, found_at
from formspec_anim.lua.reader.elements import HOLE, ElementPattern
from formspec_anim.lua.template import Known, Spot
from formspec_anim.syntax.escapes import split

# The entries of lists and the texts in fields are data, which handlers compare and store.
_FOR_READING = ("label", "text", "captions")
_SIGN = re.compile(r"\x1b(?:\([^)]*\)?|.?)")
# Not a unit, a symbol, an address, a command, or the name of an item or a file.
_WORD = re.compile(r"(?<![\w/:.<%$@{-])(?:[^\W\d_][a-z]{2,}|OK)(?![\w/=}]|[:.][\w/])")
_TRANSLATING = re.compile(r"""\b(?:[A-Z]{0,2}S|_|N_|gettext)\s*\(?\s*["']$""")
_ESCAPE = re.compile(r"\\[;,\[\]]")
_HIDDEN_FIELD = re.compile(r"field\[[^;]*;0(?:\.[01]0*)?,")  # it only carries a value back
_LEAST_SHARE = 2 / 3  # of a mod's texts that are translated, if it means to translate all


class _Stretch(NamedTuple):
    spot: Spot
    text: str
    is_translated: bool


def translation_faults(
    patterns: Sequence[ElementPattern], mod: str, read_files: Callable[[], Sequence[str]]
) -> Iterator[LuaFinding]:
    """`read_files` gives the text of each of the mod's translation files."""
    if not any("\x1b" in pattern.text for pattern in patterns):
        return
    stretches = {each for pattern in patterns for each in _stretches(pattern)}
    # A literal that is translated somewhere is in the translators' files.
    translated = {each.spot: each for each in stretches if each.is_translated}
    plain = {
        each.spot: each
        for each in stretches
        if each.spot not in translated and _is_prose(each.text, mod) and not _is_marked(each.spot)
    }
    translations = read_files() if translated else ()
    if len(translated) >= _LEAST_SHARE * (len(translated) + len(plain)):
        yield from (_untranslated(each, bool(translations)) for each in plain.values())
    for spot in translated:
        yield from _escapes(spot, translations)


def _untranslated(stretch: _Stretch, has_translations: bool) -> LuaFinding:
    text = " ".join(stretch.text.split())
    text = text if len(text) <= 40 else text[:37] + "..."
    message = f"`{text}` is not translated, though the mod's other texts are"
    advice = "pass it through S(), and then through core.formspec_escape()"
    severity: Severity | None = None if has_translations else "note"
    return found_at(stretch.spot, "untranslated-text", message, advice, severity)


def _escapes(spot: Spot, translations: Sequence[str]) -> Iterator[LuaFinding]:
    file, start, end = spot
    if sign := _ESCAPE.search(file.text, start, end):
        key = file.text[start:end]
        is_copied = any(key in text or key.replace("\\\\", "\\") in text for text in translations)
        message = (
            f"this `{sign[0][1]}` is escaped inside S(), so translators get a backslash "
            "that is not in the text which the client looks up"
        )
        advice = "leave the backslash out, and write core.formspec_escape(S(...))"
        at = Spot(file, *sign.span())
        yield found_at(at, "escape-in-translation", message, advice, None if is_copied else "note")


def _is_prose(text: str, mod: str) -> bool:
    """Whether a text has words, and is neither code nor the mod's own name."""
    is_name = re.sub(r"[\W_]", "", text.lower()) == mod.replace("_", "")
    return bool(_WORD.search(text)) and not is_name and not re.search(r"[a-z]_[a-z]", text)


def _is_marked(spot: Spot) -> bool:
    """Whether a literal is given to a translating function that leaves no marks."""
    return _TRANSLATING.search(spot.file.text, max(spot.start - 20, 0), spot.start) is not None


def _stretches(pattern: ElementPattern) -> Iterator[_Stretch]:
    """The parts of literals that a player reads in an element."""
    text = pattern.text
    for start, end in _texts_in(text):
        depth, done = 0, start  # of translations and their arguments
        for sign in *_SIGN.finditer(text, start, end), None:
            yield from _literals(pattern, done, sign.start() if sign else end, depth > 0)
            if sign and sign[0].startswith(("\x1bT", "\x1b(T", "\x1bF")):
                depth += 1
            elif sign and sign[0] == "\x1bE":
                depth -= 1
            done = sign.end() if sign else end


def _literals(
    pattern: ElementPattern, start: int, end: int, is_translated: bool
) -> Iterator[_Stretch]:
    at = 0
    for piece in pattern.pieces:
        length = len(piece.text) if isinstance(piece, Known) else len(HOLE)
        left, right = max(start - at, 0), min(end - at, length)
        if isinstance(piece, Known) and piece.is_string and left < right:
            yield _Stretch(piece.spot_of(left, right), piece.text[left:right], is_translated)
        at += length


def _texts_in(element: str) -> Iterator[tuple[int, int]]:
    """Where the parameters lie that are only there to be read."""
    kind, _, body = element.removesuffix("]").partition("[")
    raws, at = split(body, ";"), len(kind) + 1
    shapes = [shape for shape in SHAPES.get(kind, ()) if shape.accepts(len(raws))]
    if _HIDDEN_FIELD.match(element):
        return
    if kind == "tooltip":  # it is for an area, or for an element
        shapes = shapes[-1:] if "," in raws[0] else shapes[:1]
    elif kind in ("field", "textarea"):
        shapes = [
            shape for shape in shapes if (shape.parameters[0].name == "pos") == bool(raws[4:])
        ]
    for raw, parameter in zip(raws, shapes[0].parameters if shapes else (), strict=False):
        if parameter.kind.name == "size" and "," not in raw and HOLE not in raw:
            return  # a stray `;` has cut the text, which is another rule's fault
        if parameter.name in _FOR_READING and parameter.kind.name != "hypertext":
            yield at, at + len(raw)
        at += len(raw) + 1
