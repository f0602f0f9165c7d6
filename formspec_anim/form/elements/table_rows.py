"""Lays out the cells of table[] and textlist[] in columns."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from formspec_anim.base.color import Color, parse_color
from formspec_anim.base.geometry import Size, div, f32, trunc
from formspec_anim.base.numbers import to_float, to_int
from formspec_anim.form.layout.client import Client

if TYPE_CHECKING:
    from formspec_anim.media.text.font import Font

COLUMN_TYPES = ("text", "image", "color", "indent", "tree")
ALIGNMENTS = ("left", "center", "right", "inline")


class TableOption(NamedTuple):
    name: str
    value: str


class Column(NamedTuple):
    type: str
    options: tuple[TableOption, ...] = ()


class Cell(NamedTuple):
    type: str
    start: int  # pixels from the table's left edge
    x: int  # of its content
    end: int
    content: str = ""  # text or texture
    color: Color | None = None
    size: Size = (0, 0)  # of an image
    tooltip: str = ""
    column: int = 1  # as an event names it


class Row:
    def __init__(self) -> None:
        self.cells: list[Cell] = []
        self.depth = 0  # in the tree

    @property
    def end(self) -> int:
        return self.cells[-1].end if self.cells else 0

    @property
    def texts(self) -> list[str]:
        return [cell.content for cell in self.cells if cell.type == "text"]

    @property
    def text(self) -> str:
        return next(iter(self.texts), "")


def row_height(font: Font) -> int:
    return font.line_height + 4


def list_row(entry: str) -> Row:
    """`#RRGGBB` at the start colours an entry, and `##` prevents that."""
    color = parse_color(entry[:7]) if entry.startswith("#") and len(entry) >= 7 else None
    row, text = Row(), entry[7:] if color else entry.removeprefix("##")
    row.cells.append(Cell("text", 0, 6, 0x7FFF, text, color))
    return row


def table_rows(
    columns: Sequence[Column], texts: Sequence[str], font: Font, client: Client
) -> list[Row]:
    """The rows that `texts` fill, from left to right."""
    count = len(columns)
    texts = [*texts, *[""] * (-len(texts) % count)]
    rows = [Row() for _ in range(len(texts) // count)]
    for index, column in enumerate(columns):
        if column.type == "color":
            continue
        values = list(texts[index::count])
        cells = _column_cells(column, values, [row.end for row in rows], font, client)
        for row, cell, value in zip(rows, cells, values, strict=True):
            if cell.type == "tree":
                row.depth = max(to_int(value), 0)
            row.cells.append(cell._replace(column=index + 1))
    spans = {
        at: _span(column, count) for at, column in enumerate(columns) if column.type == "color"
    }
    for number, row in enumerate(rows if spans else ()):
        entries = {at: parse_color(texts[number * count + at]) for at in spans}
        row.cells = _colored(row.cells, {at: c for at, c in entries.items() if c}, spans)
    return rows


def _span(column: Column, default: int) -> int:
    options = dict(column.options)
    return to_int(options["span"]) if "span" in options else default


def _colored(cells: list[Cell], entries: dict[int, Color], spans: dict[int, int]) -> list[Cell]:
    """One row's cells in their colours. `entries` and `spans` are by their column's index."""
    own: dict[int, Color | None] = {cell.column - 1: None for cell in cells if cell.type == "text"}
    own |= entries
    waiting: list[int] = []  # text to the right that no colour has reached yet, the nearest last
    for at in sorted(own, reverse=True):
        if at not in entries:
            waiting.append(at)
        while at in entries and waiting and waiting[-1] - at <= spans[at]:
            own[waiting.pop()] = entries[at]
    looks: list[Color | None] = [None]  # by column number; the other types copy their left
    for at in range(cells[-1].column if cells else 0):
        looks.append(own.get(at, looks[-1]))
    return [cell._replace(color=looks[cell.column]) for cell in cells]


def _column_cells(
    column: Column, values: list[str], edges: list[int], font: Font, client: Client
) -> list[Cell]:
    options, em = dict(column.options), font.width("M")
    kind = column.type if column.type in COLUMN_TYPES else "text"
    nests = kind in ("indent", "tree")

    def length(name: str, default: float) -> int:
        pixels = f32((to_float(options[name]) if name in options else default) * em)
        return trunc(pixels + math.copysign(0.5, pixels))

    padding, width = length("padding", 0.5 * (kind != "indent")), length("width", 1.5 * nests)
    tooltip, starts = options.get("tooltip", ""), [edge + padding for edge in edges]
    if nests:
        sign = font.width("+") if kind == "tree" else 0
        xs = [at + max(to_int(value), 0) * width for at, value in zip(starts, values, strict=True)]
        return [
            Cell(kind, at, x, x + sign, tooltip=tooltip) for at, x in zip(starts, xs, strict=True)
        ]
    if kind == "image":
        textures = {to_int(key): name for key, name in reversed(column.options) if key.isdigit()}
        values = [textures.get(to_int(value), "") for value in values]
        sizes = [_image_size(texture, font, client) for texture in values]
    else:
        sizes = [font.measure(value) for value in values]
    ends = [start + max(size[0], width) for start, size in zip(starts, sizes, strict=True)]
    align = [v for name, v in column.options if name == "align" and v in ALIGNMENTS][-1:]
    edge, cells = max([0, *ends]), []
    for start, end, value, size in zip(starts, ends, values, sizes, strict=True):
        x = {"center": div(2 * start + edge - end, 2), "right": start + edge - end}
        right = end if align == ["inline"] else edge
        cells.append(
            Cell(kind, start, x.get("".join(align), start), right, value, None, size, tooltip)
        )
    return cells


def _image_size(texture: str, font: Font, client: Client) -> Size:
    """Images grow with the font in whole steps, and shrink to fit the row."""
    if (image := client.textures.get(texture).image) is None:
        return 0, 0
    scale = min(max(1, font.size / 16), f32(row_height(font) / image.height))
    scale = math.floor(scale) if scale > 1 else scale
    return int(f32(image.width * scale)), int(f32(image.height * scale))
