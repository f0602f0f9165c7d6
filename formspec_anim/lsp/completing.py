"""Completion and signature help."""

import inspect
import re
from collections.abc import Iterator
from typing import NamedTuple

from lsprotocol import types

from formspec_anim.form.elements.registry import SHAPES, usage
from formspec_anim.form.layout.element import BaseElement
from formspec_anim.lint import styles
from formspec_anim.lsp.cursor import Typing, string_around, typing_at
from formspec_anim.lsp.documents import OpenDocument
from formspec_anim.lsp.fields import sent_fields
from formspec_anim.lsp.workspace import EditorWorkspace
from formspec_anim.lua.tree import strings_in
from formspec_anim.media.folders import IMAGE_EXTENSIONS

TEXTURE_KINDS = "texture", "textures"
_Kind = types.CompletionItemKind
_FIELD = re.compile(r"""\bfields(?:\.|(\[["']))(\w*)$""")
_LONGEST_WORD = 200


class _Offer(NamedTuple):
    word: str
    kind: types.CompletionItemKind
    detail: str = ""
    follows: str = ""  # is typed after the word, unless it is there
    explanation: str | None = None


def completions(
    workspace: EditorWorkspace, document: OpenDocument, offset: int
) -> list[types.CompletionItem]:
    text = document.text
    before = text[max(offset - _LONGEST_WORD, 0) : offset]
    if document.is_lua and (field := _FIELD.search(before)):
        in_string = string_around([*strings_in(text)], text, offset) is not None
        if in_string != bool(field[1]):
            return []
        names = sent_fields(workspace.mod_of(document), document, offset)
        usable = (name for name in names if in_string or re.fullmatch(r"[A-Za-z_]\w*", name))
        typed, offers = field[2], [_Offer(name, _Kind.Field, names[name]) for name in usable]
    elif typing := typing_at(document, offset):
        so_far = typing.raws[-1] if typing.raws else typing.name
        typed = re.findall(r"[-\w.]*$", so_far[-_LONGEST_WORD:])[0]
        offers = [*_offers(workspace, document, typing)] if before.endswith(typed) else []
    else:
        return []
    place = workspace.documents.positions(document).range_of(offset - len(typed), offset)
    return [
        types.CompletionItem(
            word,
            kind=kind,
            detail=detail or None,
            documentation=explanation,
            text_edit=types.TextEdit(
                place, word + follows * (not text.startswith(follows, offset))
            ),
        )
        for word, kind, detail, follows, explanation in offers
    ]


def _offers(workspace: EditorWorkspace, document: OpenDocument, typing: Typing) -> Iterator[_Offer]:
    if not typing.raws:
        for name, shapes in SHAPES.items():
            if ":" not in name:  # those are another mod's
                yield _Offer(name, _Kind.Class, usage(name, shapes[0]), "", summary(shapes[0]))
        return
    kind = typing.parameter.kind.name if typing.parameter else ""
    if kind == "property":
        key, equals, _ = typing.raws[-1].partition("=")
        if not equals:
            yield from _properties(typing)
            return
        kind = facts.kind if (facts := styles.PROPERTIES.get(key.strip())) else ""
    if kind in TEXTURE_KINDS:
        names = workspace.environment_of(document).client.media.names()
        yield from (_Offer(name, _Kind.File) for name in names if name.endswith(IMAGE_EXTENSIONS))
    elif kind == "selectors" and typing.name == "style_type" and ":" not in typing.raws[-1]:
        yield from (_Offer(name, _Kind.Class) for name in styles.TYPES)
    elif kind == "flag" or " or " in kind:
        words = ("true", "false") if kind == "flag" else kind.split(" or ")
        yield from (_Offer(word, _Kind.EnumMember) for word in words)


def _properties(typing: Typing) -> Iterator[_Offer]:
    """After style_type[], only those that do something to the type."""
    named = {each.partition(":")[0].strip() for each in typing.raws[0].split(",")}
    is_by_type = typing.name == "style_type" and named <= set(styles.TYPES)
    for name, (kind, fitting) in styles.PROPERTIES.items():
        if not is_by_type or named & set(fitting):
            yield _Offer(name, _Kind.Property, kind, "=")


def summary(shape: type[BaseElement]) -> str:
    return " ".join((inspect.getdoc(shape) or "").partition("\n\n")[0].split())


def signature_help(document: OpenDocument, offset: int) -> types.SignatureHelp | None:
    if not (typing := typing_at(document, offset)) or not typing.raws:
        return None
    signatures = [_signature(typing, shape) for shape in typing.shapes]
    return types.SignatureHelp(signatures, 0, signatures[0].active_parameter)


def _signature(typing: Typing, shape: type[BaseElement]) -> types.SignatureInformation:
    label = usage(typing.name, shape)
    words = re.compile(r"[^;\]]+").finditer(label, len(typing.name) + 1)
    parameters = [
        types.ParameterInformation(word.span(), each.kind.name)
        for word, each in zip(words, shape.parameters, strict=True)
    ]
    active = len(typing.raws) - 1
    if any(each.repeated for each in shape.parameters):
        active = min(active, len(parameters) - 1)
    return types.SignatureInformation(label, summary(shape), parameters, active)
