"""textlist[], table[], and the options and columns of tables."""

from typing import Annotated

from formspec_anim.base.color import CLEAR, parse_color
from formspec_anim.base.numbers import is_yes, to_int
from formspec_anim.form.elements.row_list import Colors, RowList
from formspec_anim.form.elements.scrollbar import attach_bar
from formspec_anim.form.elements.table_rows import (
    Column,
    Row,
    TableOption,
    list_row,
    row_height,
    table_rows,
)
from formspec_anim.form.layout.builder import Builder
from formspec_anim.form.layout.element import BaseElement
from formspec_anim.form.layout.style import Style
from formspec_anim.syntax.escapes import split, unescape
from formspec_anim.syntax.kinds import Extent, Flag, Integer, Kind, Name, Position, read_entries
from formspec_anim.syntax.signature import REPEATED

_Cells = Annotated[tuple[str, ...], Kind("entries", lambda raw: read_entries(raw) if raw else ())]


def _read_option(raw: str) -> TableOption:
    return TableOption(*unescape(raw).partition("=")[::2])


def _read_column(raw: str) -> Column:
    kind, *options = split(raw, ",")
    return Column(kind, tuple(map(_read_option, options)))


class _Settings:
    def __init__(self) -> None:
        self.options: tuple[TableOption, ...] = ()
        self.columns: tuple[Column, ...] = (Column("text"),)


class TableOptions(BaseElement):
    """The colours, border and open depth of the tables that follow."""

    names = ("tableoptions",)
    options: Annotated[tuple[TableOption, ...], Kind("option", _read_option), REPEATED]

    def place(self, form: Builder) -> None:
        form.shared(_Settings).options = self.options


class TableColumns(BaseElement):
    """The columns of the tables that follow: text, image, color, indent or tree."""

    names = ("tablecolumns",)
    columns: Annotated[tuple[Column, ...], Kind("column", _read_column), REPEATED]

    def place(self, form: Builder) -> None:
        form.shared(_Settings).columns = self.columns


class Table(BaseElement):
    """Rows of cells, of which one can be selected."""

    names = ("table",)
    pos: Position
    size: Extent
    name: Name
    cells: _Cells
    selected: Integer = 0

    def place(self, form: Builder) -> None:
        settings, client = form.shared(_Settings), form.client
        style, colors = form.styles.style(self.name, "table"), Colors()
        for name, value in settings.options:
            if name in Colors._fields and (color := parse_color(value)):
                colors = colors._replace(**{name: color})
        texts = [client.plain(cell) for cell in self.cells]
        rows = table_rows(settings.columns, texts, client.fonts.get(style.face), client)
        options = dict(settings.options)
        border, depth = is_yes(options.get("border", "y")), to_int(options.get("opendepth", ""))
        _add_list(form, self, rows, style, colors, border=border, open_depth=depth)


class TextList(BaseElement):
    """Lines of text, of which one can be selected."""

    names = ("textlist",)
    pos: Position
    size: Extent
    name: Name
    entries: _Cells
    selected: Integer = 0
    transparent: Flag = False

    def place(self, form: Builder) -> None:
        rows = [list_row(form.client.plain(entry)) for entry in self.entries]
        colors = Colors(background=CLEAR) if self.transparent else Colors()
        style = form.styles.style(self.name, "textlist")
        _add_list(form, self, rows, style, colors, border=not self.transparent)


def _add_list(
    form: Builder,
    element: Table | TextList,
    rows: list[Row],
    style: Style,
    colors: Colors,
    *,
    border: bool,
    open_depth: int = 0,
) -> None:
    rect, font = form.grid.box(element.pos, element.size), form.client.fonts.get(style.face)
    table = form.add(RowList(element, rect, element.name, noclip=style.flag("noclip")))
    table.fill(rows, font, colors, border=border, open_depth=open_depth, selected=element.selected)
    # A textlist scrolls to its selection before it gets its font.
    first_font = form.client.font if isinstance(element, TextList) else font
    bar = attach_bar(form, table, table.range_in, row_height(first_font))
    bar.follows_edges, bar.part_of = True, table
    bar.start = table.scroll_to(table.first, table.first.row, 0, bar.step)
