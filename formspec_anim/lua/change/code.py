"""Questions about a file's syntax tree, whose offsets are those of its text."""

from collections.abc import Iterator
from functools import cached_property

from tree_sitter import Node

from formspec_anim.lua.file import LuaFile
from formspec_anim.lua.template import Spot
from formspec_anim.lua.tree import Tree

BLOCKS = "block", "chunk"
FUNCTIONS = "function_definition", "function_declaration"
INDEXES = "dot_index_expression", "bracket_index_expression", "method_index_expression"


def inner(node: Node | None) -> list[Node]:
    return [each for each in node.named_children if not each.is_extra] if node else []


def child(node: Node, name: str) -> Node:
    found = node.child_by_field_name(name)
    assert found is not None
    return found


def parent(node: Node) -> Node:
    found = node.parent
    assert found is not None
    return found


def ancestors(node: Node) -> Iterator[Node]:
    """The node, and then each one around it."""
    each: Node | None = node
    while each:
        yield each
        each = each.parent


def descendants(node: Node) -> Iterator[Node]:
    stack = [node]
    while stack:
        yield (each := stack.pop())
        stack += reversed(each.named_children)


def holds(outer: Node, node: Node) -> bool:
    return outer.start_byte <= node.start_byte and node.end_byte <= outer.end_byte


def operator_of(node: Node) -> str:
    """The operator of a binary expression, or "" for any other node."""
    return sign_of(node).type if node.type == "binary_expression" else ""


def sign_of(binary: Node) -> Node:
    return next(each for each in binary.children if not each.is_named)


def bare(node: Node) -> Node:
    """An expression without the brackets around it."""
    while node.type == "parenthesized_expression":
        node = inner(node)[0]
    return node


def bracketed(node: Node) -> Node:
    """An expression with the brackets around it."""
    while (outer := parent(node)).type == "parenthesized_expression":
        node = outer
    return node


def operands_of(chain: Node) -> list[Node]:
    """All that a chain of `..` joins. Any other expression is its own only operand."""
    operands = []
    while operator_of(chain) == "..":
        operands.append(child(chain, "left"))
        chain = child(chain, "right")
    return [*operands, chain]


def arguments_of(call: Node) -> list[Node]:
    """A call's arguments. A method's object comes first."""
    name, given = child(call, "name"), inner(child(call, "arguments"))
    return [child(name, "table"), *given] if name.type == "method_index_expression" else given


def call_of(argument: Node) -> Node | None:
    """The call that an expression is an argument or the object of."""
    outer = parent(argument)
    is_object = outer.type == "method_index_expression" and child(outer, "table") == argument
    call = parent(outer) if is_object or outer.type == "arguments" else None
    return call if call and call.type == "function_call" else None


def sides_of(assignment: Node) -> tuple[list[Node], list[Node]]:
    """The targets and the values."""
    targets, values = inner(assignment)
    return [each for each in inner(targets) if each.type != "attribute"], inner(values)


class Code:
    """A parsed file."""

    def __init__(self, file: LuaFile) -> None:
        self.file, self.text = file, file.text
        self._chains: dict[int, Node] = {}

    @cached_property
    def root(self) -> Node:
        return Tree(self.file).root

    def source(self, node: Node) -> str:
        return self.text[node.start_byte : node.end_byte]

    def spot(self, node: Node) -> Spot:
        return Spot(self.file, node.start_byte, node.end_byte)

    def node_at(self, start: int, end: int) -> Node:
        return self.root.named_descendant_for_byte_range(start, end) or self.root

    def string_at(self, offset: int) -> Node | None:
        """The string literal that has this character."""
        around = ancestors(self.node_at(offset, offset + 1))
        return next((each for each in around if each.type == "string"), None)

    def quotes_of(self, string: Node) -> tuple[str, str]:
        start = string.start_byte
        if self.text[start] != "[":
            return self.text[start], self.text[start]
        opener = self.text[start : self.text.index("[", start + 1) + 1]
        return opener, opener.replace("[", "]")

    def body_of(self, string: Node) -> tuple[int, int]:
        """Where a literal's text starts and ends."""
        width = len(self.quotes_of(string)[0])
        return string.start_byte + width, string.end_byte - width

    def chain_of(self, node: Node) -> Node:
        """The whole chain of `..` that a node is an operand of, or else the node."""
        passed = []
        while node.id not in self._chains and operator_of(outer := parent(node)) == "..":
            passed.append(node.id)
            node = outer
        top = self._chains.get(node.id, node)
        self._chains.update(dict.fromkeys(passed, top))
        return top

    def key_of(self, node: Node) -> str | None:
        """The name that an index or a table's field spells out."""
        key = node.child_by_field_name("name" if node.type == "field" else "field")
        if (key := key or node.child_by_field_name("method")) is None:
            return None
        if key.type == "string":
            return self.text[slice(*self.body_of(key))]
        is_computed = node.type == "bracket_index_expression" or self.text[node.start_byte] == "["
        return None if is_computed else self.source(key)

    def word_of(self, node: Node) -> str:
        """The last word of a name such as `table.concat`."""
        if node.type in INDEXES:
            return self.key_of(node) or ""
        return self.source(node) if node.type == "identifier" else ""
