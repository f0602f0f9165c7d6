"""Parses a Lua file with tree-sitter, and converts the result to our own nodes."""

import re
from collections.abc import Callable, Iterator
from functools import cache, cached_property, partial

import tree_sitter_lua
from tree_sitter import Language, Parser
from tree_sitter import Node as Raw

from formspec_anim.base.findings import Span
from formspec_anim.lua import nodes
from formspec_anim.lua.file import LuaFile, once_per_file
from formspec_anim.lua.nodes import LuaNode
from formspec_anim.lua.template import Spot, string_at

_DEEPEST = 60
_CONSTANTS = {"nil": None, "true": True, "false": False}
_COMMENTS_AND_STRINGS = re.compile(
    r"""(?:--)?\[(=*)\[.*?(?:\]\1\]|\Z) | --[^\n]*
    | (?P<quoted>"(?:[^"\\\n]|\\z\s*|\\.)*+"? | '(?:[^'\\\n]|\\z\s*|\\.)*+'?)""",
    re.DOTALL | re.VERBOSE,
)
_new = tuple.__new__  # makes a named tuple in half the time


@cache
def _parser() -> Parser:
    return Parser(Language(tree_sitter_lua.language()))


def _for_parser(text: str) -> bytes:
    """The text without what the parser misreads. Each character stays one byte, at its offset."""
    text = " " + text[1:] if text.startswith("\ufeff") else text
    if not text.isascii():
        text = re.sub(r"[^\0-\x7f]", "_", text)
    # It takes NUL for the end, and refuses CRLF after a backslash.
    text = re.sub(r"\r(?!\n)", "\n", text.replace("\0", "\1").replace("\\\r\n", "\\\n "))
    if "--[" in text:  # it starts a long comment even inside quotes
        text = _COMMENTS_AND_STRINGS.sub(
            lambda each: each[0].replace("--[", "__[") if each["quoted"] else each[0], text
        )
    return text.encode()


def strings_in(text: str) -> Iterator[Span]:
    """The string literals with their quotes, even in Lua that is half typed."""
    matches = _COMMENTS_AND_STRINGS.finditer(text)
    return (Span(*each.span()) for each in matches if text[each.start()] != "-")


class Tree:
    """A parsed file. The method `_KIND` converts tree-sitter's nodes of that kind."""

    def __init__(self, file: LuaFile) -> None:
        self.file, self._text, self._depth = file, file.printable, 0
        self._assigned: list[str] = []
        self._breaks = 0
        self._bodies = cache(partial(self._block_in, name="body"))
        self._statements: dict[int, LuaNode] = {}  # by their numbers
        self.root = _parser().parse(_for_parser(file.text)).root_node

    def error(self) -> tuple[Spot, str] | None:
        """The first syntax error, and the token that is missing there, if that is known."""
        node = self.root
        if not node.has_error:
            return None
        while inner := next((each for each in node.children if each.has_error), None):
            node = inner
        # The parser wraps all that it had begun, up to where it gave up.
        if node.is_error and node.children:
            node = node.children[-1]
        return self._spot(node), node.type if node.is_missing else ""

    def statements(self, wanted: Callable[[Spot], bool]) -> list[LuaNode]:
        """The file's statements, except for the calls that are not `wanted`."""
        chosen = []
        for number, (raw, call) in enumerate(self._top_level):
            if call is None or wanted(call):
                if number not in self._statements:
                    self._statements[number] = self.node(raw)
                chosen.append(self._statements[number])
        return chosen

    @cached_property
    def _top_level(self) -> list[tuple[Raw, Spot | None]]:
        """Each statement, with its place if it is a call."""
        raws = _inner(self.root)
        return [(raw, self._spot(raw) if raw.type == "function_call" else None) for raw in raws]

    def block(self, raw: Raw | None) -> list[LuaNode]:
        return list(map(self.node, _inner(raw))) if raw else []

    def node(self, raw: Raw | None) -> LuaNode:
        assert raw is not None
        start, end, kind = raw.start_byte, raw.end_byte, raw.type
        spot = _new(Spot, (self.file, start, end))
        if kind in ("identifier", "vararg_expression"):
            return _new(nodes.NameNode, (spot, self._text[start:end]))
        if kind in _CONSTANTS:
            return nodes.LiteralNode(spot, _CONSTANTS[kind])
        convert = _CONVERTERS.get(kind)
        if convert is None or self._depth == _DEEPEST:
            return nodes.UnreadNode(spot)
        self._depth += 1
        try:
            converted: LuaNode = convert(self, raw, spot)
        finally:
            self._depth -= 1
        return converted

    def _spot(self, raw: Raw) -> Spot:
        return _new(Spot, (self.file, raw.start_byte, raw.end_byte))

    def _source(self, raw: Raw | None) -> str:
        return self._text[raw.start_byte : raw.end_byte] if raw else ""

    def _field(self, raw: Raw, name: str) -> LuaNode:
        return self.node(raw.child_by_field_name(name))

    def _block_in(self, raw: Raw, name: str) -> list[LuaNode]:
        return self.block(raw.child_by_field_name(name))

    def _key(self, raw: Raw | None) -> nodes.KeyNode:
        assert raw is not None
        return _new(nodes.KeyNode, (self._spot(raw), self._source(raw)))

    def _names(self, raw: Raw | None) -> list[str]:
        return [self._source(each) for each in _inner(raw) if each.type != "attribute"]

    def _string(self, raw: Raw, spot: Spot) -> LuaNode:
        return _new(nodes.LiteralNode, (spot, string_at(*spot)))

    def _number(self, raw: Raw, spot: Spot) -> LuaNode:
        text = self._source(raw)
        try:
            return nodes.LiteralNode(spot, (float.fromhex if "x" in text.lower() else float)(text))
        except (ValueError, OverflowError):
            return nodes.UnreadNode(spot)

    def _parenthesized_expression(self, raw: Raw, spot: Spot) -> LuaNode:
        return self.node(_inner(raw)[0])

    def _dot_index_expression(self, raw: Raw, spot: Spot) -> LuaNode:
        key = raw.child_by_field_name("field") or raw.child_by_field_name("method")
        return _new(nodes.IndexNode, (spot, self._field(raw, "table"), self._key(key)))

    _method_index_expression = _dot_index_expression

    def _bracket_index_expression(self, raw: Raw, spot: Spot) -> LuaNode:
        table, key = raw.child_by_field_name("table"), raw.child_by_field_name("field")
        words = self._source(key)
        is_end = words[0] == "#" and "".join(words.split()) == f"#{self._source(table)}+1"
        return nodes.IndexNode(spot, self.node(table), None if is_end else self.node(key))

    def _unary_expression(self, raw: Raw, spot: Spot) -> LuaNode:
        operator, operand = raw.children[0].type, self._field(raw, "operand")
        if operator == "-" and type(operand) is nodes.LiteralNode and type(operand.value) is float:
            return nodes.LiteralNode(spot, -operand.value)
        return nodes.UnaryNode(spot, operator, operand)

    def _binary_expression(self, raw: Raw, spot: Spot) -> LuaNode:
        left, operator, right = _sides(raw)
        if operator != "..":
            return nodes.BinaryNode(spot, operator, self.node(left), self.node(right))
        operands = [left]  # a chain may be any length, and its author does not see it as nesting
        while right.type == "binary_expression" and (more := _sides(right))[1] == "..":
            operands.append(more[0])
            right = more[2]
        return nodes.JoinNode(spot, list(map(self.node, [*operands, right])))

    def _function_call(self, raw: Raw, spot: Spot) -> LuaNode:
        name, method = raw.child_by_field_name("name"), None
        if name and name.type == "method_index_expression":
            method = self._key(name.child_by_field_name("method"))
            name = name.child_by_field_name("table")
        return nodes.CallNode(spot, self.node(name), method, self._block_in(raw, "arguments"))

    def _table_constructor(self, raw: Raw, spot: Spot) -> LuaNode:
        entries: list[tuple[LuaNode | None, LuaNode]] = []
        for field in _inner(raw):
            name = field.child_by_field_name("name")
            convert = self.node if self._text[field.start_byte] == "[" else self._key
            entries.append((convert(name) if name else None, self._field(field, "value")))
        return nodes.TableNode(spot, entries)

    def _function_definition(self, raw: Raw, spot: Spot, first: tuple[str, ...] = ()) -> LuaNode:
        names = *first, *self._names(raw.child_by_field_name("parameters"))
        return nodes.FunctionNode(spot, names, partial(self._bodies, raw))

    def _function_declaration(self, raw: Raw, spot: Spot) -> LuaNode:
        name = raw.child_by_field_name("name")
        is_method = name is not None and name.type == "method_index_expression"
        function = self._function_definition(raw, spot, ("self",) * is_method)
        if raw.children[0].type == "local":
            return nodes.LocalNode(spot, [self._source(name)], [function])
        return nodes.AssignNode(spot, [self.node(name)], [function])

    def _variable_declaration(self, raw: Raw, spot: Spot) -> LuaNode:
        inner = _inner(raw)[0]
        names, values = _inner(inner) if inner.type == "assignment_statement" else (inner, None)
        return nodes.LocalNode(spot, self._names(names), self.block(values))

    def _assignment_statement(self, raw: Raw, spot: Spot) -> LuaNode:
        targets, values = map(self.block, _inner(raw))
        self._assigned += (each.name for each in targets if type(each) is nodes.NameNode)
        return nodes.AssignNode(spot, targets, values)

    def _return_statement(self, raw: Raw, spot: Spot) -> LuaNode:
        return nodes.ReturnNode(spot, self.block(next(iter(_inner(raw)), None)))

    def _break_statement(self, raw: Raw, spot: Spot) -> LuaNode:
        self._breaks += 1
        return nodes.UnreadNode(spot, is_jump=True)

    _goto_statement = _break_statement

    def _do_statement(self, raw: Raw, spot: Spot) -> LuaNode:
        return nodes.IfNode(spot, [], self._block_in(raw, "body"))

    def _if_statement(self, raw: Raw, spot: Spot) -> LuaNode:
        arms, otherwise = [], []
        for arm in raw, *raw.children_by_field_name("alternative"):
            if arm.type == "else_statement":
                otherwise = self._block_in(arm, "body")
            else:
                body = self._block_in(arm, "consequence")
                arms.append((self._field(arm, "condition"), body))
        return nodes.IfNode(spot, arms, otherwise)

    def _for_statement(self, raw: Raw, spot: Spot) -> LuaNode:
        before, breaks = len(self._assigned), self._breaks
        body = self._block_in(raw, "body"), set(self._assigned[before:]), self._breaks > breaks
        if (clause := raw.child_by_field_name("clause")) is None:
            return nodes.LoopNode(spot, "while", [], [self._field(raw, "condition")], *body)
        first, *rest = _inner(clause)
        if clause.type == "for_numeric_clause":
            bounds = list(map(self.node, rest))
            return nodes.LoopNode(spot, "count", [self._source(first)], bounds, *body)
        return nodes.LoopNode(spot, "each", self._names(first), self.block(rest[0]), *body)

    _while_statement = _repeat_statement = _for_statement


tree_of = once_per_file(Tree)
_CONVERTERS = {name[1:]: method for name, method in vars(Tree).items() if name[0] == "_"}


def _inner(raw: Raw | None) -> list[Raw]:
    return [each for each in raw.named_children if not each.is_extra] if raw else []


def _sides(raw: Raw) -> tuple[Raw, str, Raw]:
    children = raw.children
    if len(children) > 3:
        children = [each for each in children if not each.is_extra]
    return children[0], children[1].type, children[2]
