"""What the editor shows for the element under the pointer."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from lsprotocol import types

from formspec_anim.base.diagnostics import visible
from formspec_anim.base.errors import FormspecError
from formspec_anim.base.source import Source
from formspec_anim.film.sketches import sketch_with
from formspec_anim.form.elements.registry import SHAPES, usage
from formspec_anim.form.form import Environment
from formspec_anim.form.layout.element import BaseElement
from formspec_anim.lint import styles
from formspec_anim.lsp.completing import TEXTURE_KINDS, summary
from formspec_anim.lsp.cursor import Typing, parameter_of, string_around
from formspec_anim.lsp.documents import OpenDocument
from formspec_anim.lsp.element_places import offset_in, spot_in
from formspec_anim.lsp.pictures import as_markdown, marked_form, texture_picture
from formspec_anim.lsp.workspace import EditorWorkspace
from formspec_anim.lua.reader.elements import HOLE
from formspec_anim.lua.template import Hole
from formspec_anim.lua.tree import strings_in
from formspec_anim.media.text.styled import strip_escapes
from formspec_anim.syntax.escapes import split, unescape
from formspec_anim.syntax.parser import parse_nodes

_LONGEST_VALUE, _MOST_PARAMETERS = 60, 12


class _Hovered(NamedTuple):
    text: str  # of the element, with HOLE for what is computed
    offset: int  # of the character under the pointer
    holes: Sequence[str]  # the Lua of each
    place: types.Range | None
    form: tuple[Source, int] | None  # a form that has the element, and its offset there


def hover(workspace: EditorWorkspace, document: OpenDocument, offset: int) -> types.Hover | None:
    find = _in_lua if document.is_lua else _in_form
    if not (hovered := find(workspace, document, offset)):
        return None
    name, bracket, body = hovered.text.removesuffix("]").partition("[")
    if not bracket or name not in SHAPES:
        return None
    raws = split(body, ";") if body else []
    shapes = Typing(name, raws).shapes
    shape = next((s for s in shapes if s.accepts(len(raws)) and s.resembles(raws)), shapes[0])
    lines = [
        _parameters(shape, raws, hovered.holes),
        f"{_code(usage(name, shape))} {summary(shape)}",
    ]
    with suppress(FormspecError):  # the diagnostics tell why there is no picture
        if workspace.shows_pictures:
            texture = _texture_at(shape, raws, hovered.offset - len(name) - 1)
            environment = workspace.environment_of(document)
            lines[1:1] = _texture(texture, environment) if texture else _form(hovered, environment)
    content = types.MarkupContent(types.MarkupKind.Markdown, "\n\n".join(filter(None, lines)))
    return types.Hover(content, hovered.place)


def _in_form(workspace: EditorWorkspace, document: OpenDocument, offset: int) -> _Hovered | None:
    for node in parse_nodes(document.text) if document.is_form else ():
        if (span := node.span).start <= offset < span.end:
            place = workspace.documents.positions(document).range_of(*span)
            form = Source(document.text), span.start
            return _Hovered(node.text, offset - span.start, (), place, form)
    return None


def _in_lua(workspace: EditorWorkspace, document: OpenDocument, offset: int) -> _Hovered | None:
    at = document.in_loadable(offset)
    if at is None or string_around([*strings_in(document.text)], document.text, offset) is None:
        return None
    mod = workspace.mod_of(document)
    for element in mod.elements:
        if (index := offset_in(element, document.path, at)) is not None and "[" in element.text:
            spots = [each.spot for each in element.pieces]
            holes = (each.spot for each in element.pieces if isinstance(each, Hole))
            own = next(s for s in spots if s.file.path == document.path and s.start <= at < s.end)
            bracket = spot_in(element, opening := element.text.index("["), opening + 1)
            return _Hovered(
                element.text,
                index,
                [" ".join(file.printable[start:end].split()) for file, start, end in holes],
                workspace.documents.ranges(document.path, own.file.printable)(own.start, own.end),
                sketch_with(mod.likely_reading, bracket) or sketch_with(mod.reading, bracket),
            )
    return None


def _parameters(shape: type[BaseElement], raws: Sequence[str], holes: Sequence[str]) -> str:
    lua, rows = iter(holes), []
    for number, raw in enumerate(raws[:_MOST_PARAMETERS]):
        value = strip_escapes(re.sub(HOLE, lambda _: f"{{{next(lua, '')}}}", raw))
        value = value if len(value) <= _LONGEST_VALUE else value[: _LONGEST_VALUE - 1] + "…"
        parameter = parameter_of(shape, number)
        rows.append(f"{parameter.name if parameter else 'one too many'} {_code(value)}")
    return ", ".join(rows)


def _code(text: str) -> str:
    """Markdown that shows the text as it is, whatever it holds."""
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    space = " " * (len(fence) > 1)
    return f"{fence}{space}{visible(text)}{space}{fence}" if text else "*empty*"


def _texture_at(shape: type[BaseElement], raws: Sequence[str], index: int) -> str:
    """The texture at an offset of an element's body, if that is all written out."""
    for number, raw in enumerate(raws):
        if 0 <= index < len(raw) and (parameter := parameter_of(shape, number)):
            kind = parameter.kind.name
            if kind == "property":
                key, _, raw = raw.partition("=")
                kind = facts.kind if (facts := styles.PROPERTIES.get(key.strip())) else ""
            elif kind == "textures":
                raw = split(raw, ",")[len(split(raw[:index], ",")) - 1]
            return unescape(raw).strip() if kind in TEXTURE_KINDS and HOLE not in raw else ""
        index -= len(raw) + 1
    return ""


def _form(hovered: _Hovered, environment: Environment) -> list[str]:
    picture = hovered.form and marked_form(*hovered.form, environment)
    return [as_markdown(picture, "The form")] if picture else []


def _texture(texture: str, environment: Environment) -> list[str]:
    image, problems = environment.client.textures.get(texture)
    if image is None or any(each.code == "missing-texture" for each in problems):
        return [f"{_code(texture[:_LONGEST_VALUE])} is not found."]
    return [
        as_markdown(texture_picture(image), "The texture"),
        "{} x {} pixels".format(*image.size),
    ]
