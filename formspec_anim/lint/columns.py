"""The columns that each table[] has."""

from collections.abc import Iterator

from formspec_anim.form.elements.tables import Table, TableColumns
from formspec_anim.form.layout.element import BaseElement
from formspec_anim.lint.subject import Subject, Value, value_of

PLAIN: tuple[str, ...] = ("text",)


def column_types(subject: Subject) -> dict[BaseElement, tuple[str, ...]]:
    tables, types = {}, PLAIN
    for element in subject.each(TableColumns, Table):
        if isinstance(element, TableColumns):
            types = tuple(column.type for column in element.columns)
        else:
            tables[element] = types
    return tables


def color_cells(subject: Subject) -> Iterator[list[Value]]:
    """The colour cells of each table with full rows. In the others, cells have slipped."""
    for table, types in subject.shared(column_types).items():
        if "color" in types and not len(cells := value_of(table, "cells").parts()) % len(types):
            yield [cell for at, cell in enumerate(cells) if types[at % len(types)] == "color"]
