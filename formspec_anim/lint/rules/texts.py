"""Texts and lists of entries that show something other than what was meant."""

import re
from collections.abc import Iterator

from formspec_anim.base.filetypes import LUA
from formspec_anim.base.findings import Edit, Span
from formspec_anim.form.elements.dropdown import Dropdown
from formspec_anim.form.elements.tables import Table, TextList
from formspec_anim.form.elements.tabs import SizedTabHeader, TabHeader
from formspec_anim.lint.columns import PLAIN, column_types
from formspec_anim.lint.rule import HEAD, Fault, Rule, rule
from formspec_anim.lint.styles import settings_of
from formspec_anim.lint.subject import Subject, Value, value_of
from formspec_anim.lint.trial import TEXT_KINDS, insertion
from formspec_anim.media.textures.pieces import shown

_ESCAPE_HELP = "as core.formspec_escape() does"
_COLUMNS = "tablecolumns[text;text]"


@rule(
    "syntax",
    "warning",
    cause=True,
    bad=HEAD + "label[1,1;Saved in worlds\\harbour]",
    good=HEAD + "label[1,1;Saved in worlds\\\\harbour]",
)
def unescaped_backslash(subject: Subject) -> Iterator[Fault]:
    r"""A `\` is before a character that needs no escape, so the client drops the `\`.

    A formspec has no `\n`: write a real line break. A texture's name has no folder. Hypertext has
    its own escapes, so to show `<`, write `\\<` in the form.
    """
    if "\\" not in subject.text:
        return
    values = subject.values(*TEXT_KINDS, "texture", "textures", "mesh", holding="\\")
    values += (each.value for each in subject.shared(settings_of) if "\\" in each.value.raw)
    for value in values:
        kind = value.parameter.kind.name
        escapes = re.finditer(r"\\(.)", value.raw, re.DOTALL)
        signs = " <" if kind == "hypertext" else " "
        if lost := [each for each in escapes if each[1].isalnum() or each[1] in signs]:
            span = value.within(*lost[0].span())
            message = f"the client drops this backslash, and leaves `{lost[0][1]}`"
            if kind not in TEXT_KINDS:
                folders = value.within(0, lost[-1].start() + 1)
                advice = "name the file alone, without its folder"
                yield Fault(span, message, advice, (Edit(folders, ""),), False)
                continue
            is_break = lost[0][1] == "n"
            advice = f"write `\\\\` for a backslash, {_ESCAPE_HELP}"
            doubled = tuple(insertion(value.within(*each.span()).start, "\\") for each in lost)
            advice = "write a real line break, or " * is_break + advice
            yield Fault(span, message, advice, doubled, False)


@rule(
    "syntax",
    "warning",
    bad=HEAD + "label[1,1;Rest\\\\\\, then sail]",
    good=HEAD + "label[1,1;Rest\\, then sail]",
)
def double_escape(subject: Subject) -> Iterator[Fault]:
    """A text was escaped twice, so the client shows a backslash.

    Call `core.formspec_escape` once, where the text goes into the form.
    """
    for value in subject.values("text", "entries", holding="\\\\\\"):
        twice = re.finditer(r"(?<!\\)\\\\\\([,;\[\]$])", value.raw)
        if spans := [(value.within(*each.span()), each[1]) for each in twice]:
            message = f"this `{spans[0][1]}` is escaped twice, so a backslash shows before it"
            edits = tuple(Edit(span, "\\" + sign) for span, sign in spans)
            # A text that has a backslash before the sign looks the same when escaped once.
            yield Fault(spans[0][0], message, "escape the text only once", edits, False)


def _bare_commas(value: Value) -> list[Span]:
    """The commas that seem to be part of an entry: in brackets, in prose or in a number."""
    entries = value.parts()
    spaced = [bool(re.match(r" \S", entry.raw)) for entry in entries[1:]]
    # `a, b, c` is a list that is spaced out, and `Rest, then sail` is not.
    prose = not all(spaced) or (len(entries) == 2 and " " in entries[1].raw.strip())
    found: list[Value] = []
    pending: list[Value] = []
    for before, entry, space in zip(entries, entries[1:], spaced, strict=False):
        if pending or before.raw.count("(") > before.raw.count(")"):
            pending.append(entry)
            if entry.raw.count(")") > entry.raw.count("("):
                found, pending = found + pending, []
            elif len(pending) > 8:
                pending = []
        elif before.raw.strip() and not before.raw.startswith((" ", "#")) * space:
            grouped = before.raw[-1].isdigit() and re.match(r"0\d\d\b", entry.raw)
            if (space and prose) or (grouped and not before.raw.startswith("0")):
                found.append(entry)
    # A position after a word. In a table, numbers side by side are most often columns.
    for x, y, z in zip(entries, entries[1:], entries[2:], strict=False):
        numbers = re.search(r"[^\d,]\s-?\d+,-?\d+,-?\d+$", f"{x.raw[-20:]},{y.raw},{z.raw}")
        if numbers and not isinstance(value.element, Table):
            found += y, z
    return sorted({entry.within(-1, 0) for entry in found})


@rule(
    "syntax",
    "warning",
    cause=True,
    bad=HEAD + "textlist[1,1;6,3;homes;Cabin (12,4,-30),Mine]",
    good=HEAD + "textlist[1,1;6,3;homes;Cabin (12\\,4\\,-30),Mine]",
)
def unescaped_comma(subject: Subject) -> Iterator[Fault]:
    """A `,` seems to be part of an entry, but starts the next one.

    A dropdown[], textlist[], table[] or tabheader[] then has one entry too many. In a table, all
    later cells move into the wrong columns. A comma is reported between parentheses, before a
    space, in a position, and in a number such as `1,000`. In other texts, a comma needs no escape.
    """
    for value in subject.values("entries", holding=","):
        if re.search(r"[(]|, |\d,-?\d", value.raw) and (commas := _bare_commas(value)):
            element = value.element
            columns = len(subject.shared(column_types).get(element, PLAIN))
            cells = len(value.parts())
            if cells % columns == 0 and (cells - len(commas)) % columns:
                continue  # the rows are already full
            noun = "cell" if isinstance(element, Table) else "entry"
            edits = tuple(insertion(comma.start, "\\") for comma in commas)
            advice = f"write `\\,` inside one {noun}, {_ESCAPE_HELP}"
            yield Fault(commas[0], f"this `,` starts another {noun}", advice, edits, False)


@rule(
    "meaning",
    "warning",
    bad=HEAD + _COLUMNS + "table[1,1;6,3;homes;Cabin,near,Mine;1]",
    good=HEAD + _COLUMNS + "table[1,1;6,3;homes;Cabin,near,Mine,far;1]",
)
def ragged_table(subject: Subject) -> Iterator[Fault]:
    """The cells of a table[] do not fill its rows.

    A cell is missing or has an unescaped comma, so the cells after it are in the wrong columns.
    Columns of the types color, indent and tree take a cell too.
    """
    for table in subject.each(Table):
        cells, columns = len(table.cells), len(subject.shared(column_types)[table])
        if cells % columns:
            message = f"{cells} cells do not fill rows of {columns} columns"
            surplus = cells % columns == 1 and not table.cells[-1]
            advice = (
                "remove the last comma"
                if surplus
                else "look for a missing cell or an unescaped `,`"
            )
            yield Fault(value_of(table, "cells").span, message, advice)


@rule(
    "meaning",
    "warning",
    bad=HEAD + "dropdown[1,1;4,0.8;wood;Oak,Birch;3]",
    good=HEAD + "dropdown[1,1;4,0.8;wood;Oak,Birch;2]",
)
def selection_out_of_range(subject: Subject) -> Iterator[Fault]:
    """The selected entry or tab is past the last one.

    Entries count from 1. The client selects another, or none.
    """
    for value in subject.values("integer"):
        element = value.element
        if isinstance(element, TabHeader | SizedTabHeader):
            index, count = element.current, len(element.captions)
        elif isinstance(element, Dropdown | TextList):
            index, count = element.selected or 0, len(element.entries)
        else:
            continue
        if index > count > 0:
            yield Fault(value.span, f"entry {index} is selected, but there are only {count}")


@rule(
    "meaning",
    "warning",
    bad=HEAD + "textlist[1,1;6,3;jobs;\x1b(c@#ff8800)Overdue]",
    good=HEAD + "textlist[1,1;6,3;jobs;#ff8800Overdue]",
)
def ignored_colorize(subject: Subject) -> Iterator[Fault]:
    """`core.colorize` is used where the client removes colours.

    It removes them from the entries of lists, tables, dropdowns and tabs, and from the text in
    fields and text areas.
    """
    advice = {
        "textlist": "start the entry with #RRGGBB",
        "table": "add a column of the type color",
        "dropdown": "a dropdown[] has no colours",
    }
    for value in subject.values("entries", "text", holding="\x1b(c@"):
        name = value.element.node.name
        if value.parameter.kind.name == "entries" or value.parameter.name == "default":
            at = value.raw.index("\x1b(c@")
            span = value.within(at, max(value.raw.find(")", at), at) + 1)
            message = f"the client removes the colours from this text of {name}[]"
            yield Fault(span, message, advice.get(name, "set `textcolor` in a style"))


@rule(
    "meaning",
    "warning",
    bad=HEAD + "button[1,1;4,1;toggle;${state}]",
    good=HEAD + "field[1,1;4,1;state;State;${state}]",
)
def unresolved_placeholder(subject: Subject) -> Iterator[Fault]:
    """The client does not replace `${key}` with the node's metadata in this place.

    It replaces it only in the default text of a field[] or textarea[], and in the text of a
    hypertext[]. `${key}` must be the whole parameter.
    """
    for value in subject.values(*TEXT_KINDS, "texture", "item", holding="${"):
        resolves = value.parameter.name == "default" or value.parameter.kind.name == "hypertext"
        match = re.search(r"(?<!\\)\$\{[^{}]{0,200}\}", value.raw)
        if match and not (resolves and match[0] == value.raw):
            why = "is not the whole parameter" if resolves else f"is in {value.title}"
            message = f"{shown(match[0])} {why}, so the client does not replace it"
            yield Fault(
                value.within(*match.span()), message, "put the value in when you build the form"
            )


@rule("meaning", "warning", bad=HEAD + "label[1,1;Owner: nil]", good=HEAD + "label[1,1;Owner: Sam]")
def lua_value_in_text(subject: Subject) -> Iterator[Fault]:
    """A text shows `nil`, `nan`, a table's address or a format such as `%s`.

    This is probably a mistake in the Lua that built the form. `nil` and `nan` are reported only if
    they are the whole text, or come after a `:` or `=`.
    """
    leak = r"(?:^|(?<=[:=] )|(?<=[:=]))(?:nil|-?nan|%[sd])$|\b(?:table|function|userdata): 0x\w+"
    for sign in "nil", "nan", "%", ": 0x":
        for value in subject.values("text", "hypertext", "item", holding=sign):
            if (match := re.search(leak, value.raw)) and sign in match[0]:
                message = f"{value.title} shows {shown(match[0])}"
                advice = "look at the Lua value that this text was built from"
                yield Fault(value.within(*match.span()), message, advice)


_GREETING = 'function form(name) return "size[6,2]label[0,0;Hello " .. %s .. "]" end'
MISSING_ESCAPE = Rule(
    "missing-escape",
    "syntax",
    "error",
    r"""Lua puts text from outside into a form without `core.formspec_escape`.

    A player who can choose the text can break the form, or add elements to it. For typed fields and
    chat parameters, this is an error. For other metadata and for descriptions, it is a warning.
    With --awkward-text, `check` runs a Lua file with `; ] , \` in each of its inputs.
    """,
    bad=_GREETING % "name",
    good=_GREETING % "core.formspec_escape(name)",
    given={"call": "form", "args": ["Sam"], "awkward_text": True},
    ending=LUA,
)
