"""Numbers, colours, keywords, options and inventory locations."""

import re
from collections.abc import Iterator, Mapping
from itertools import islice, pairwise

from formspec_anim.base.findings import Edit
from formspec_anim.base.numbers import to_int
from formspec_anim.form.elements.row_list import Colors
from formspec_anim.form.elements.scrollbar import OPTIONS, Scrollbar, ScrollbarOptions
from formspec_anim.form.elements.table_rows import ALIGNMENTS, COLUMN_TYPES
from formspec_anim.lint import bad_values
from formspec_anim.lint.bad_values import ValueCheck
from formspec_anim.lint.columns import color_cells
from formspec_anim.lint.rule import HEAD, Fault, rule
from formspec_anim.lint.styles import is_heeded, settings_of
from formspec_anim.lint.subject import Subject, Value
from formspec_anim.media.textures.pieces import shown

_BAR_OPTIONS: dict[str, ValueCheck] = dict.fromkeys(OPTIONS, bad_values.number) | {
    "arrows": lambda value: bad_values.one_of(
        value.stripped(), ("show", "hide", "default"), "`arrows`"
    )
}
_TABLE_COLORS = Colors._fields
_TABLE_OPTIONS: dict[str, ValueCheck] = dict.fromkeys(_TABLE_COLORS, bad_values.color) | {
    "border": bad_values.flag,
    "opendepth": bad_values.number,
}
_COLUMN_OPTIONS: dict[str, ValueCheck] = dict.fromkeys(
    ("width", "padding", "span"), bad_values.number
) | {
    "align": lambda value: bad_values.one_of(value, ALIGNMENTS, "`align`"),
    "tooltip": lambda value: (),
}
_LOCATION = re.compile(
    r"context|current_name|(undefined|current_player)(:.*)?|(player|detached):.+"
)
_NODE = re.compile(r"nodemeta:(\s*[-+]?\d+(\.0*)?\s*,){2}\s*[-+]?\d+(\.0*)?\s*")
_LOCATIONS = ("context", "current_player", "player", "nodemeta", "detached")


@rule("syntax", "error", bad=HEAD + "box[1,1;nan,1;red]", good=HEAD + "box[1,1;2,1;red]")
def bad_number(subject: Subject) -> Iterator[Fault]:
    """A number is needed, but there is something else, such as `nil`, `nan` or `1+2`.

    The client reads the part that looks like a number, or else 0, and logs nothing. If that is
    probably what you meant, as with `2px` or a selection of `nil`, it is a warning.
    """
    yield from subject.shared(bad_values.value_faults)["bad-number"]


@rule("syntax", "error", bad=HEAD + "box[1,1;2,1;ff8800]", good=HEAD + "box[1,1;2,1;#ff8800]")
def bad_color(subject: Subject) -> Iterator[Fault]:
    """The client cannot read a colour.

    A colour is `#RGB`, `#RGBA`, `#RRGGBB`, `#RRGGBBAA` or a CSS name, which may end in `#AA`. The
    client ignores anything else, and drops a tooltip[] that has it. Styles and table options are
    checked too. In `core.colorize` and in a table's colour column, this is a warning.
    """
    faults = list(subject.shared(bad_values.value_faults)["bad-color"])
    for setting in subject.shared(settings_of):
        if setting.facts and setting.facts.kind in ("color", "colors"):
            parts = setting.value.parts() if setting.facts.kind == "colors" else [setting.value]
            found = (fault for part in parts for fault in bad_values.color(part))
            faults += (fault for fault in found if is_heeded(subject, setting))
    for option in subject.values("option", holding="="):
        name, value = option.halves("=")
        if option.element.node.name == "tableoptions" and name.raw in _TABLE_COLORS:
            faults += bad_values.color(value)
    for text in subject.values("text", holding="\x1b("):
        for escape in re.finditer(r"\x1b\([cb]@([^)\x1b]*)\)", text.raw):
            unread = bad_values.color(text.part(*escape.span(1)))
            faults += (fault._replace(severity="warning") for fault in unread)
    for cells in color_cells(subject):
        unread = (fault for cell in cells if cell.raw.strip() for fault in bad_values.color(cell))
        faults += (fault._replace(severity="warning") for fault in islice(unread, 1))
    yield from (bad_values.color_suggestion(subject, fault) for fault in faults)


@rule(
    "syntax",
    "error",
    bad=HEAD + "checkbox[1,1;pvp;Fight;1]",
    good=HEAD + "checkbox[1,1;pvp;Fight;true]",
)
def bad_keyword(subject: Subject) -> Iterator[Fault]:
    """The client does not know the word given for a flag or an orientation.

    The client uses a default and logs nothing. checkbox[] and tabheader[] take only `true` and
    `false`. Other flags also take `yes`, `no` and numbers.
    """
    yield from subject.shared(bad_values.value_faults)["bad-keyword"]


def _option(subject: Subject, option: Value, known: Mapping[str, ValueCheck]) -> Iterator[Fault]:
    name, value = option.halves("=")
    if name.raw not in known:
        if option.raw.strip():
            message = f"{option.element.node.name}[] has no option {shown(name.raw)}"
            advice = subject.suggestion(name.raw, known)
            if not advice and name.raw == option.raw and option.offset:
                advice = "write `\\,` for a comma in a tooltip or a texture"
            yield Fault(name.span, f"{message}, so the client ignores it", advice)
    elif name.raw == option.raw:
        yield Fault(name.span, f"the option `{name.raw}` has no value", f"write {name.raw}=VALUE")
    elif known[name.raw] is not bad_values.color:
        yield from (fault._replace(severity=None) for fault in known[name.raw](value))


def _reversed_ranges(subject: Subject) -> Iterator[Fault]:
    """A `max` below 0 is left alone: forms compute one when their content fits."""
    ends = {name: OPTIONS[name] for name in ("min", "max")}
    for element, after in pairwise([*subject.each(ScrollbarOptions, Scrollbar), None]):
        if isinstance(element, ScrollbarOptions):
            own = {each[0]: to_int(each[-1]) for each in element.options if each[0] in ends}
            ends |= own
            if (
                own
                and ends["min"] > max(ends["max"], 0)
                and not isinstance(after, ScrollbarOptions)
            ):
                message = "`min` is {min} and `max` only {max}, so a scrollbar cannot move"
                yield Fault(element.node.span, message.format(**ends), "make `max` the greater")


@rule(
    "syntax",
    "warning",
    bad=HEAD + "scrollbaroptions[largesteps=5]scrollbar[1,1;0.4,3;vertical;bar;0]",
    good=HEAD + "scrollbaroptions[largestep=5]scrollbar[1,1;0.4,3;vertical;bar;0]",
)
def bad_option(subject: Subject) -> Iterator[Fault]:
    """scrollbaroptions[], tableoptions[] or tablecolumns[] has an unknown option or value.

    The client ignores the option, and shows a column of an unknown type as text. A scrollbar cannot
    move if its `min` is above its `max`.
    """
    yield from _reversed_ranges(subject)
    for option in subject.values("option"):
        for_bars = isinstance(option.element, ScrollbarOptions)
        yield from _option(subject, option, _BAR_OPTIONS if for_bars else _TABLE_OPTIONS)
    for column in subject.values("column"):
        kind, *options = column.parts()
        if column.raw:
            yield from bad_values.one_of(kind, COLUMN_TYPES, "a column's type")
        for option in options:
            if not (kind.raw == "image" and option.halves("=")[0].raw.isdigit()):
                yield from _option(subject, option, _COLUMN_OPTIONS)


@rule(
    "syntax",
    "error",
    bad=HEAD + "list[current_payer;main;1,1;4,1;]",
    good=HEAD + "list[current_player;main;1,1;4,1;]",
)
def bad_inventory_location(subject: Subject) -> Iterator[Fault]:
    """list[] or listring[] names an inventory that cannot exist.

    A location is `context`, `current_player`, `player:NAME`, `nodemeta:X,Y,Z` or `detached:NAME`.
    Anything else disconnects the player, with a message about the server's version. An empty list
    name is a warning.
    """
    for name in (each for each in subject.values("list name") if not each.raw):
        message = f"this {name.element.node.name}[] has no list name, so the client finds no list"
        yield Fault(name.within(-1, 0), message, "name one, such as `main`", severity="warning")
    for value in subject.values("inventory location", unless=_LOCATION):
        kind, _ = value.halves(":")
        if kind.raw == "nodemeta":
            if not _NODE.fullmatch(value.raw):
                message = (
                    f"{shown(value.raw)} is not a node position, so the client uses a wrong one"
                )
                plain = value.raw.replace("(", "").replace(")", "")
                edits = (Edit(value.span, plain),) if _NODE.fullmatch(plain) else ()
                yield Fault(value.span, message, "write nodemeta:X,Y,Z, in whole numbers", edits)
        elif kind.raw in ("player", "detached"):
            message = f"{shown(value.raw)} has no name, so the client finds no inventory"
            yield Fault(value.span, message, f"write {kind.raw}:NAME")
        else:
            message = f"{shown(value.raw)} is not an inventory location; it disconnects the player"
            tidy = kind.raw.strip().lower()
            edits = (Edit(kind.span, tidy),) if tidy in _LOCATIONS and tidy != kind.raw else ()
            advice = subject.suggestion(tidy, _LOCATIONS) if edits or tidy not in _LOCATIONS else ""
            usual = "write context, current_player, player:NAME, nodemeta:X,Y,Z or detached:NAME"
            yield Fault(value.span, message, advice or usual, edits)
