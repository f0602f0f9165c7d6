"""Adding to and removing from the lists that forms are written as.

Those are the operands of `..`, the entries of a table, and statements that each append something.
"""

import re
from collections.abc import Sequence
from itertools import pairwise

from tree_sitter import Node

from formspec_anim.base.findings import Edit, Span
from formspec_anim.lua.change.code import (
    BLOCKS,
    ancestors,
    bare,
    bracketed,
    child,
    descendants,
    inner,
    operands_of,
    operator_of,
    parent,
    sides_of,
    sign_of,
)
from formspec_anim.lua.change.draft import LuaDraft
from formspec_anim.lua.change.patterns import format_call_of

Line = tuple[str, str]  # an expression, and the comment after it


def appended_by(draft: LuaDraft, statement: Node) -> list[Node]:
    """The operands that a statement adds to a text or a list. Other statements have none."""
    source = draft.code.source
    if statement.type == "function_call":
        given = inner(child(statement, "arguments"))
        is_adding = len(given) in (1, 2) and all(each.type != "string" for each in given[:-1])
        has_brackets = source(statement).endswith(")")
        return operands_of(given[-1]) if is_adding and has_brackets else []
    if statement.type != "assignment_statement" or len((sides := sides_of(statement))[0]) != 1:
        return []
    target, operands = source(sides[0][0]), operands_of(sides[1][0])
    if re.fullmatch(r"(.+)\[#\1\+1\]", "".join(target.split())):
        return operands
    return operands[1:] if source(operands[0]) == target else []


def member_with(draft: LuaDraft, node: Node) -> tuple[Node, list[Node]] | None:
    """The table's entry or the statement that adds this operand, with all that it adds."""
    chain = draft.code.chain_of(node)
    outer = parent(chain)
    if outer.type == "field":
        return None if outer.child_by_field_name("name") else (outer, operands_of(chain))
    if outer.type in ("arguments", "expression_list") and parent(parent(outer)).type in BLOCKS:
        operands = appended_by(draft, parent(outer))
        return (parent(outer), operands) if node in operands else None
    return None


def dots_near(draft: LuaDraft, node: Node) -> str:
    """`..` with the spaces that the author gives it."""
    text = draft.code.text
    at = text.find("..", node.end_byte, node.end_byte + 3)
    at = text.rfind('"..', 0, node.end_byte) + 1 if at < 0 else at
    is_tight = at > 0 and text[at - 1] in "\"')]" and abs(at - node.end_byte) < 400
    return ".." if is_tight else " .. "


def is_in_lines(draft: LuaDraft, chain: Node) -> bool:
    """Whether a chain of `..` starts a new line after some whole element."""
    return any(
        draft.has_break(one.end_byte, other.start_byte)
        and not re.search(r"[\[;,]['\"]$", draft.code.source(one))
        and re.match(r"[\w.]*\(*(?:['\"]\w+\[|\w)", draft.code.source(other))
        for one, other in pairwise(operands_of(chain))
    )


def add_members(
    draft: LuaDraft, member: Node, operands: list[Node], lines: Sequence[Line], *, before: bool
) -> list[Edit]:
    """Adds table entries or statements that look like `member`."""
    text, start, end = draft.code.text, member.start_byte, member.end_byte
    head, tail = text[start : operands[0].start_byte], text[operands[-1].end_byte : end]
    rest, is_entry = draft.line_after(end), member.type == "field"
    sign = (rest and rest["sign"]) or "," * is_entry
    if before and not draft.line_before(start).strip():
        break_ = draft.line_end + draft.indent_at(start)
        return [_at(start, "".join(head + new + tail + sign + c + break_ for new, c in lines))]
    if before or not rest or (draft.line_before(start).strip() and not is_entry):
        gap = ", " if is_entry else " "
        new = gap.join(head + each + tail for each, _ in lines)
        return [_at(start, new + gap) if before else _at(end, gap + new)]
    break_ = draft.line_end + _next_indent(draft, member, parent(member), member.next_named_sibling)
    signs = [sign] * (len(lines) - 1) + [rest["sign"] or ""]
    pairs = zip(lines, signs, strict=True)
    new = "".join(break_ + head + each + tail + own + comment for (each, comment), own in pairs)
    return [*[_at(end, sign)] * (is_entry and not rest["sign"]), _at(rest.end(), new)]


def add_operands(draft: LuaDraft, node: Node, lines: Sequence[Line], *, before: bool) -> list[Edit]:
    """Joins more to an expression with `..`, each on its own line unless the chain has none."""
    chain, start, end = draft.code.chain_of(node), node.start_byte, node.end_byte
    operands, dots = operands_of(chain), dots_near(draft, node)
    at = operands.index(node)
    following = operands[at + 1] if at + 1 < len(operands) else None
    rest, lead = draft.line_after(end), draft.line_before(start).strip()
    break_ = draft.line_end + _next_indent(draft, node, chain, following)
    gaps = (draft.code.text[a.end_byte : b.start_byte] for a, b in pairwise(operands))
    breaks = [gap for gap in gaps if "\n" in gap or "\r" in gap]
    leads = (re.search(r"[\r\n][ \t]*(\.\. ?)", gap) for gap in breaks)
    endings = (re.match(r" ?\.\.", gap) for gap in breaks)
    dots_lead = next((each[1] for each in leads if each), "")
    ending, leading = next((each[0] for each in endings if each), dots.rstrip()), dots_lead or ".. "
    ends_line = rest is not None or (not following and is_in_lines(draft, chain))
    if before and lead in ("", "..") and (at or not dots_lead):
        break_ = draft.line_end + draft.indent_at(start)
        if lead:
            return [_at(start, "".join(new + c + break_ + leading for new, c in lines))]
        return [_at(start, "".join(new + ending + c + break_ for new, c in lines))]
    if before and (at or not is_in_lines(draft, chain)):
        edits = [_at(start, "".join(new + dots for new, _ in lines))]
    elif before:
        joints = (c + break_ + leading if dots_lead else ending + c + break_ for _, c in lines)
        edits = [_at(start, "".join(map(str.__add__, (new for new, _ in lines), joints)))]
    elif rest and rest["sign"] == "..":
        edits = [_at(rest.end(), "".join(break_ + new + ending + c for new, c in lines))]
    elif rest and not rest["sign"] and dots_lead:
        edits = [_at(rest.end(), "".join(break_ + leading + new + c for new, c in lines))]
    elif rest and not rest["sign"]:
        new = "".join(break_ + each + ending + comment for each, comment in lines[:-1])
        edits = [_at(end, ending), _at(rest.end(), new + break_ + "".join(lines[-1]))]
    else:
        joint = dots if not ends_line else break_ + leading if dots_lead else ending + break_
        edits = [_at(end, "".join(joint + new for new, _ in lines))]
    outer = parent(node)
    is_only_argument = outer.type == "arguments" and outer.start_byte == start
    if outer.type == "method_index_expression" or is_only_argument:
        return [_at(start, "("), *edits, _at(edits[-1].span.end, ")")]
    return edits


def _at(offset: int, text: str) -> Edit:
    return Edit(Span(offset, offset), text)


def _next_indent(draft: LuaDraft, node: Node, outer: Node, following: Node | None) -> str:
    """The indent for a line after that of `node`, which is in the list `outer`."""
    own = draft.indent_at(node.start_byte)
    is_first_line = not draft.has_break(outer.start_byte, node.start_byte)
    if outer.type in BLOCKS or not is_first_line or not draft.line_before(outer.start_byte).strip():
        return own
    if following and draft.has_break(node.start_byte, following.start_byte):
        return draft.indent_at(following.start_byte)
    step = re.search(r"^(?:\t| {2,4})(?=\w)", draft.code.text, re.MULTILINE)
    return own + (step[0] if step else "\t")


def remove_expression(draft: LuaDraft, node: Node, *, tidy: bool) -> None:
    """Removes an expression that gives a text, with what is there only for its sake."""
    while True:
        node = bracketed(node)
        if (outer := format_call_of(draft, node) or _choice_of(draft, node)) is None:
            break
        node = outer
    member = member_with(draft, node)
    if parent(node).type in BLOCKS:
        edits = _without_statement(draft, node)
    elif tidy and member and len(member[1]) == 1:
        is_entry = member[0].type == "field"
        edits = (_without_entry if is_entry else _without_statement)(draft, member[0])
    elif operator_of(parent(node)) == "..":
        edits = _without_operand(draft, node)
    else:
        edits = [Edit(Span(bare(node).start_byte, bare(node).end_byte), '""')]
    draft.apply(edits)


def _choice_of(draft: LuaDraft, node: Node) -> Node | None:
    """The `test and node or ""` around a node."""
    test = parent(node)
    if operator_of(test) != "and" or child(test, "right") != node or _calls(child(test, "left")):
        return None
    choice = parent(test)
    is_empty = operator_of(choice) == "or" and len(draft.code.source(child(choice, "right"))) == 2
    return choice if is_empty and child(choice, "right").type == "string" else None


def _calls(node: Node) -> bool:
    """Whether an expression calls a function, which may do more than give a value."""
    return any(each.type == "function_call" for each in descendants(node))


def _without_statement(draft: LuaDraft, statement: Node) -> list[Edit]:
    block, outer = parent(statement), [*ancestors(statement)][2:3]
    if outer and outer[0].type == "if_statement" and len(inner(block)) == 1:
        comments = [each for each in descendants(outer[0]) if each.type == "comment"]
        is_bare = all(not draft.has_break(statement.end_byte, c.start_byte) for c in comments)
        is_bare &= all(each.start_byte >= statement.end_byte for each in comments)
        if is_bare and len(inner(outer[0])) == 2 and not _calls(child(outer[0], "condition")):
            return _without_statement(draft, outer[0])
    return _without_entry(draft, statement)


def _without_entry(draft: LuaDraft, node: Node) -> list[Edit]:
    text, start, end = draft.code.text, node.start_byte, node.end_byte
    rest, lead = draft.line_after(end), draft.line_before(start)
    if rest and not lead.strip():
        return [Edit(draft.whole_lines(start, rest.end()), "")]
    sign = re.compile(r"[ \t]*[,;]").match(text, end)
    previous = node.prev_named_sibling
    if node.type == "field" and not sign and previous and previous.type == "field":
        return [Edit(Span(previous.end_byte, end), "")]
    end = sign.end() if sign else end
    if rest:
        return [Edit(Span(start - len(lead) + len(lead.rstrip()), end), "")]
    return [Edit(Span(start, len(text) - len(text[end:].lstrip(" \t"))), "")]


def _without_operand(draft: LuaDraft, node: Node) -> list[Edit]:
    text, start, end = draft.code.text, node.start_byte, node.end_byte
    operands = operands_of(draft.code.chain_of(node))
    at = operands.index(node)
    previous, following = operands[at - 1] if at else None, [*operands, None][at + 1]
    rest, lead = draft.line_after(end), draft.line_before(start).strip()
    if rest and (lead, rest["sign"]) in (("", ".."), ("..", None)):
        return [Edit(draft.whole_lines(start, rest.end()), "")]
    if following and not draft.has_break(end, following.start_byte):
        return [Edit(Span(start, following.start_byte), "")]
    if previous and not re.search("--", text[previous.end_byte : start]):
        is_own_comment = rest and not rest["sign"] and not lead
        return [Edit(Span(previous.end_byte, rest.end() if rest and is_own_comment else end), "")]
    if (
        not previous
        and following
        and "--" not in text[rest.end() if rest else end : following.start_byte]
    ):
        return [Edit(Span(start, following.start_byte), "")]
    # Another line's comment lies between the operand and its `..`.
    sign = sign_of(parent(previous or node))
    spaces = len(before := draft.line_before(sign.start_byte)) - len(before.rstrip())
    is_alone = rest and not rest["sign"] and not lead
    own = draft.whole_lines(start, rest.end()) if rest and is_alone else Span(start, end)
    return [
        Edit(own, ""),
        Edit(Span(sign.start_byte - spaces * bool(before.strip()), sign.end_byte), ""),
    ]
