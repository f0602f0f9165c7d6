"""A form that is shown, with the Lua of each of its elements and what else that Lua makes."""

from bisect import bisect_right
from collections import Counter
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path

from tree_sitter import Node

from formspec_anim.base.errors import FormspecError
from formspec_anim.base.files import read_bytes
from formspec_anim.base.findings import Edit, Span
from formspec_anim.lua.change.changes import ComputedError, LuaElement, NewText, line_at
from formspec_anim.lua.change.code import (
    FUNCTIONS,
    Code,
    ancestors,
    arguments_of,
    child,
    descendants,
    parent,
)
from formspec_anim.lua.change.family import Family
from formspec_anim.lua.change.outline import Condition, is_in
from formspec_anim.lua.change.registrations import second_registration
from formspec_anim.lua.change.source import ModSource
from formspec_anim.lua.file import LuaFile
from formspec_anim.lua.origins import Origins, Written
from formspec_anim.lua.template import Spot
from formspec_anim.media.mods import mod_of
from formspec_anim.syntax.parser import parse_nodes


class ShownForm:
    def __init__(self, text: str, origins: Origins) -> None:
        self._text, self._origins = text, origins
        self.spans = [node.span._replace(end=node.end) for node in parse_nodes(text) if node.text]
        self.element = cache(self._element)
        self.element_warning = cache(self._element_warning)

    def source_of(self, file: LuaFile) -> ModSource:
        return self._origins.source_of(file)

    def written(self, span: Span) -> Written:
        """The literal that has all of a stretch. An empty one may be a variable, and is refused."""
        start, end = span
        if start == end > 0:
            before, after = self.written(Span(start - 1, start)), self.written(Span(end, end + 1))
            if (after.file, after.start) != (before.file, before.end):
                raise ComputedError(line_at(before.file, before.start))
            return before._replace(start=before.end)
        if (written := self._origins.written(start, end)) is None:
            place = self._origins(start)
            file = LuaFile(Path(place.file))
            raise ComputedError(line_at(file, file.start_of(place.line)))
        if written.spelling == "computed":
            raise ComputedError(line_at(written.file, written.start))
        return written

    def new_text(self, edit: Edit) -> NewText:
        (start, end), text = edit
        if start == end and text.startswith(";"):  # a further parameter goes before the `]`
            last = self.written(Span(end, end + 1))
            return NewText(Spot(last.file, last.start, last.start), text)
        return NewText(Spot(*self.written(edit.span)[:3]), text)

    def conditions(self, number: int, *, at_end: bool = False) -> tuple[Condition, ...]:
        first = self.element(number).first
        return self.family.conditions_of(first, at_end=at_end)

    @cached_property
    def common_conditions(self) -> set[Condition]:
        """Those of the whole form, as when each branch of a function makes a form of its own."""
        own = [
            {*self.conditions(number)}
            for number in self._located
            if self._text.startswith("size[", self.spans[number].start)
            or not self.element_warning(number)
        ]
        return set.intersection(*own) if own else set()

    def warning(self, span: Span) -> str:
        """Says what else a change of a stretch of text would change, or returns ""."""
        start = span.start - (span.start == span.end > 0)
        written = self._origins.written(start, start + 1)
        if written is None or written.spelling == "computed":
            return ""
        spot = Spot(*written[:3])
        if written.uses > 1:
            return _about(
                spot, f"The same Lua makes {written.uses} parts of this form, and all change"
            )
        return self._reach(written, start) or self._named(written)

    def _element_warning(self, number: int) -> str:
        """The same for a whole element, or for its place among the others."""
        element = self.element(number)
        if (count := self._counts[element]) > 1:
            return _about(
                element.first, f"The same Lua makes {count} parts of this form, and all change"
            )
        start, end = self.spans[number]
        pieces = filter(None, (self._origins.written(at, at + 1) for at in range(start, end)))
        own = (each for each in pieces if not element.call or is_in(Spot(*each[:3]), element.call))
        if self.family.is_in_other_branch(element.first) and not element.call:
            return _about(element.first, "Another branch also shows this, and will change too")
        return self._reach(next(own), start)

    def callers_warning(self, spot: Spot) -> str:
        """Says if the Lua at a spot makes this same form for other nodes or other callers."""
        source = self.source_of(spot.file)
        code = source.codes[spot.file]
        node = code.node_at(*spot[1:])
        if other := second_registration(source.uses, code, node):
            return _about(other, "Other nodes or items also use this Lua, and will change too")
        if not _sends_one_form(code, node) and (other := self.family.other_call_with(spot)):
            return _about(other, "Another call makes a form of this Lua, which will change too")
        return ""

    def translation_warning(self, edit: Edit) -> str:
        """Says if a file in `locale` has the text that an edit replaces."""
        file, start, end = spot = self.new_text(edit).spot
        leaf = self.source_of(file).leaf_at(spot) if start < end else None
        if leaf and "translate" in leaf.through and (mod := mod_of(file.path)):
            old = file.text[start:end].encode(errors="surrogateescape")
            for path in sorted(mod.glob("locale/*.*.tr")) + sorted(mod.glob("locale/*.po")):
                if old in read_bytes(path):
                    return _about(
                        spot, f"{path.name} translates the old text, and will need the new one"
                    )
        return ""

    def _reach(self, written: Written, offset: int) -> str:
        spot = Spot(*written[:3])
        if written.in_loop:
            return _about(spot, "A loop makes this, and all that it makes will change")
        element = self._located.get(bisect_right(self.spans, offset, key=lambda s: s.start) - 1)
        if element and not self.family.has(element.first):
            return _about(
                spot, "This is written apart from the rest, so other forms may change too"
            )
        if other := self.family.other_form_with(spot):
            return _about(other, "Another form also uses this Lua, and will change too")
        if not written.is_sure:
            return _about(spot, "Several lines of Lua could make this. This one would change")
        return ""

    def _named(self, written: Written) -> str:
        """Says if a number has a name, since Lua may work out others from it."""
        code = self.source_of(written.file).codes.get(written.file)
        if code is None or written.spelling != "number":
            return ""
        outer = parent(code.node_at(written.start, written.end))
        if outer.type == "expression_list" and parent(outer).type == "assignment_statement":
            names = code.source(parent(outer).children[0])
        elif not (names := (code.key_of(outer) or "") if outer.type == "field" else ""):
            return ""
        return _about(
            Spot(*written[:3]), f"This number is `{names}`, and all that uses it will change"
        )

    @cached_property
    def _located(self) -> dict[int, LuaElement]:
        found = {}
        for number in range(len(self.spans)):
            with suppress(FormspecError):
                found[number] = self.element(number)
        return found

    @cached_property
    def _counts(self) -> Counter[LuaElement]:
        return Counter(self._located.values())

    @cached_property
    def family(self) -> Family:
        starts = {each.first for each in self._located.values()}
        sources = dict.fromkeys(self.source_of(each.first.file) for each in self._located.values())
        return Family([each for source in sources for each in source.outlines], starts)

    def _element(self, number: int) -> LuaElement:
        start, end = self.spans[number]
        first, last = (Spot(*self.written(Span(at, at + 1))[:3]) for at in (start, end - 1))
        return LuaElement(first, last, self._call_of(first, self.spans[number]))

    def _call_of(self, first: Spot, span: Span) -> Spot | None:
        """The call that has made an element, if its function makes just that one."""
        source = self.source_of(first.file)
        code = source.codes.get(first.file)
        around = ancestors(code.node_at(*first[1:])) if code else ()
        function = next((each for each in around if each.type in FUNCTIONS), None)
        if not code or not function or source.count_elements(code.spot(function)) != 1:
            return None
        for leaf in self._origins.leaves_in(*span):
            if (own := source.codes.get(leaf.spot.file)) and not is_in(
                leaf.spot, code.spot(function)
            ):
                node = own.node_at(*leaf.spot[1:])
                for call in (each for each in ancestors(node) if each.type == "function_call"):
                    if function in source.uses.functions_of(own, call):
                        return own.spot(call)
        return None


def _sends_one_form(code: Code, node: Node) -> bool:
    """Whether the function around a node shows its form under one name, whatever it is given."""
    function = next((each for each in ancestors(node) if each.type in FUNCTIONS), node)
    calls = (each for each in descendants(function) if each.type == "function_call")
    sends = [arguments_of(c) for c in calls if code.word_of(child(c, "name")) == "show_formspec"]
    return len(sends) == 1 and [each.type for each in sends[0][1:2]] == ["string"]


def _about(spot: Spot, text: str) -> str:
    return f"{text}: {line_at(*spot[:2])}"
