"""Numbers, colours, flags and words that the client reads differently from what was meant."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from formspec_anim.base.color import NAMED, parse_color
from formspec_anim.base.findings import Edit
from formspec_anim.base.numbers import is_yes, leading_float, to_float, to_int
from formspec_anim.form.elements.header import BackgroundColor
from formspec_anim.form.elements.model import Model
from formspec_anim.form.elements.tooltips import AreaTooltip, Tooltip
from formspec_anim.lint.rule import Fault
from formspec_anim.lint.subject import Subject, Value, read_value
from formspec_anim.media.textures.pieces import shown

ValueCheck = Callable[[Value], Iterable[Fault]]

_PLAIN = re.compile(r"-?\d{1,9}(?:\.\d*)?(?:,-?\d{1,9}(?:\.\d*)?)?", re.ASCII)
# 0xAARRGGBB has its alpha at the other end, `255` may be decimal, and `bed` a misspelt name.
_UNLIKE_HEX = re.compile(r"0x.{8}|[1-9]\d*|(?!f+$)[a-f]{3,4}", re.IGNORECASE)
_FLAGS = ("true", "false", "yes", "no", "y", "n")
_NIL_HELP = "a Lua value was nil when the form was built"
# Where an index or a speed is nil, 0 is as good as leaving it out.
_ZERO_IS_NONE = ("selected", "start", "value", "frame_speed", "frame_range", "rotation")
URL_SCHEMES = ("http://", "https://")  # the client opens no other
_COLOR_HELP = "write `#RGB`, `#RGBA`, `#RRGGBB`, `#RRGGBBAA` or a CSS name"


def number(value: Value) -> Iterator[Fault]:
    text, found = value.raw.strip(), leading_float(value.raw)
    title, span = value.title, value.span
    if not text:
        return
    if found is None:
        advice = _NIL_HELP if text == "nil" else "write a number"
        harmless = text == "nil" and value.parameter.name in _ZERO_IS_NONE
        message = f"{title} has {shown(text)} for a number, which the client reads as 0"
        yield Fault(span, message, advice, severity="warning" if harmless else "error")
    elif math.isnan(found[0]) or (math.isinf(found[0]) and not isinstance(value.element, Model)):
        message = f"{title} has {shown(text)}, so what the client draws is undefined"
        yield Fault(span, message, "look for a division by zero", severity="error")
    elif rest := found[1].rstrip("; \t\n\r"):
        message = f"{title} has {shown(text)}, which the client reads as {found[0]:g}"
        misread = re.match(r"[-+*/,;: ]+[\w(.]|\.\.", rest)
        advice = "write one number; the client does not calculate, and knows no units"
        yield Fault(span, message, advice, severity="error" if misread else "warning")


def numbers(value: Value, counts: Sequence[int] = ()) -> Iterator[Fault]:
    if not value.raw or _PLAIN.fullmatch(value.raw):
        return
    parts = value.parts()
    if counts and len(parts) not in counts:
        wanted = " or ".join(map(str, counts))
        message = f"{value.title} has {len(parts)} numbers where the client takes {wanted}"
        yield Fault(value.span, message, "write a decimal point as `.`", severity="error")
        return
    for part in parts:
        if not part.raw.strip():
            message = f"{value.title} is missing a number, so the client uses 0"
            yield Fault(value.span, message, severity="warning")
            return
        for fault in number(part):
            yield fault
            return


def _counts(value: Value) -> Iterator[Fault]:
    yield from (faults := list(numbers(value)))
    for part in () if faults else value.parts():
        # Lua's arithmetic leaves tiny fractions, which do no harm.
        if to_float(part.raw) - (count := to_int(part.raw)) > 0.01:
            message = f"{value.title} has {shown(part.raw)}, which the client reads as {count}"
            advice = "give the numbers of columns and rows, not a size"
            yield Fault(part.span, message, advice, severity="warning")
            return


def _form_size(value: Value) -> Iterator[Fault]:
    parts = value.parts()
    yield from numbers(value.part(0, len(",".join(part.raw for part in parts[:2]))))
    if len(parts) == 3 and parts[2].raw.strip("; \n") not in ("true", "false", ""):
        message = f"the client takes {shown(parts[2].raw)} for `fixed_size`, and so for false"
        yield Fault(parts[2].span, message, "write size[W,H] or size[W,H,true]", severity="error")


def color(value: Value) -> Iterator[Fault]:
    drops = isinstance(value.element, Tooltip | AreaTooltip) and value.parameter.name != "text"
    if parse_color(value.raw) or not (value.raw or drops):
        return
    effect = "drops the tooltip" if drops else "ignores it"
    fault = f"{shown(value.raw)} is no colour" if value.raw else f"{value.title} is empty"
    message = f"{fault}, so the client {effect}"
    bare = "".join(value.raw.split()).strip("\"'")
    spellings = bare, "#" + bare.lower().removeprefix("0x").lstrip("#")
    if meant := next(filter(parse_color, spellings), None):
        edits, certain = (
            (Edit(value.span, meant),),
            meant == bare or not _UNLIKE_HEX.fullmatch(bare),
        )
        yield Fault(value.span, message, f"write `{meant}`", edits, certain, "error")
    else:
        advice = _NIL_HELP if bare == "nil" else _COLOR_HELP
        # A box with no colour is what the author asked for.
        unseen = value.element.node.name == "box" and bare in ("none", "transparent")
        name = value.raw.lower() if bare != "nil" and value.raw[:1].isalpha() else ""
        yield Fault(
            value.span, message, advice, severity="warning" if unseen else "error", name=name
        )


def color_suggestion(subject: Subject, fault: Fault) -> Fault:
    return fault._replace(help=(fault.name and subject.suggestion(fault.name, NAMED)) or fault.help)


def flag(value: Value, read_as: bool = False) -> Iterator[Fault]:
    word = value.raw.strip().lower()
    if word and word not in _FLAGS and not word.isdigit():
        message = (
            f"{value.title} is {shown(value.raw)}, which the client reads as {str(read_as).lower()}"
        )
        advice = _NIL_HELP if word == "nil" else "write `true` or `false`"
        yield Fault(value.span, message, advice, severity="warning" if word == "nil" else "error")


def _exact_flag(value: Value) -> Iterator[Fault]:
    """Checks a flag that the client compares with one spelling; all else is the opposite."""
    if value.raw in ("", "true", "false"):
        return
    read, meant = read_value(value.element, value.parameter.name), is_yes(value.raw)
    if faults := list(flag(value, read)):
        yield from faults
    elif read != meant:
        word = str(meant).lower()
        message = f"{value.title} must be exactly `{word}`; {shown(value.raw)} is the opposite"
        certain = value.raw.strip().lower() in (*_FLAGS, "0", "1")
        yield Fault(
            value.span, message, f"write `{word}`", (Edit(value.span, word),), certain, "error"
        )


def one_of(value: Value, words: Sequence[str], title: str = "") -> Iterator[Fault]:
    if value.raw not in words:
        message = f"{title or value.title} cannot be {shown(value.raw) if value.raw else 'empty'}"
        tidy = value.raw.strip().lower()
        edits = (Edit(value.span, tidy),) if tidy in words else ()
        yield Fault(value.span, message, "write " + " or ".join(f"`{w}`" for w in words), edits)


def _choice(value: Value) -> Iterator[Fault]:
    if isinstance(value.element, BackgroundColor) and not any(flag(value)):
        return
    for fault in one_of(value, value.parameter.kind.name.split(" or ")):
        yield fault._replace(severity="warning" if value.raw in ("", "nil") else "error")


# For each kind of parameter, the rule that reports it and its judge.
_CHECKS: dict[str, tuple[str, ValueCheck]] = {
    "position": ("bad-number", lambda value: numbers(value, (2,))),
    "size": ("bad-number", numbers),
    "counts": ("bad-number", _counts),
    "numbers": ("bad-number", numbers),
    "middle": ("bad-number", lambda value: numbers(value, (1, 2, 4))),
    "form size": ("bad-number", _form_size),
    "number": ("bad-number", number),
    "integer": ("bad-number", number),
    "color": ("bad-color", color),
    "flag": ("bad-keyword", flag),
    "true or false": ("bad-keyword", _exact_flag),
    "vertical or horizontal": ("bad-keyword", _choice),
    "true or false or both or neither": ("bad-keyword", _choice),
}
# All but the odd position or size is plain, and is let through without a closer look.
_MOSTLY_PLAIN = ("position", "size")


def faults_of(value: Value) -> Iterable[Fault]:
    judged = _CHECKS.get(value.parameter.kind.name)
    return judged[1](value) if judged else ()


def value_faults(subject: Subject) -> dict[str, list[Fault]]:
    """The faults of all values, by the code of the rule that reports them."""
    found: dict[str, list[Fault]] = {code: [] for code, _ in _CHECKS.values()}
    for kind, (code, judge) in _CHECKS.items():
        for value in subject.values(kind, unless=_PLAIN if kind in _MOSTLY_PLAIN else None):
            found[code] += judge(value)
    return found
