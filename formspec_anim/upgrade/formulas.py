"""Rewrites a Lua expression for a legacy number as one for the real number."""

import re
from typing import NamedTuple

from formspec_anim.lua import nodes
from formspec_anim.lua.nodes import LuaNode
from formspec_anim.upgrade.scales import Scale, spelled

_FACTOR_ERROR = 1.5e-4  # a sixth of a pixel from the top of the screen to its bottom
_TIGHT = ("*", "/", "%", "^")


class _Term(NamedTuple):
    factor: float
    code: str  # or "" for a constant


def without_tostring(node: LuaNode) -> LuaNode:
    match node:
        case nodes.CallNode(_, nodes.NameNode(_, "tostring"), None, [inner]):
            return inner
    return node


def formula_for(node: LuaNode, scale: Scale) -> str:
    """Scales each term, so that `0.5 + i * 1.2` becomes `1 + i * 1.5`."""
    if not scale.slope and scale.digits:
        return scale.digits
    match node:
        case nodes.BinaryNode(_, "or", nodes.BinaryNode(_, "and", test, yes), no) if (
            _constant(yes) is not None and _constant(no) is not None
        ):
            is_loose = type(test) is nodes.BinaryNode and test.operator == "or"
            words = f"({_code(test)})" if is_loose else _code(test)
            return f"{words} and {formula_for(yes, scale)} or {formula_for(no, scale)}"
    code = _code(node)
    terms = [_Term(1, f"({code})")] if "--" in code else _terms(node, 1)
    constant = scale.constant + scale.slope * sum(each.factor for each in terms if not each.code)
    scaled = [_Term(each.factor * scale.slope, each.code) for each in terms if each.code]
    scaled.insert(len(scaled) if terms[0].code else 0, _Term(constant, ""))
    return _joined(scaled, "" if re.search(r"[\w)][-+*/][\w(]", code) and " " not in code else " ")


def _terms(node: LuaNode, factor: float) -> list[_Term]:
    if (constant := _constant(node)) is not None:
        return [_Term(factor * constant, "")]
    match node:
        case nodes.BinaryNode(_, "+" | "-" as sign, left, right):
            return _terms(left, factor) + _terms(right, factor if sign == "+" else -factor)
        case nodes.BinaryNode(_, "*", left, right):
            for number, other in (left, right), (right, left):
                if (constant := _constant(number)) is not None:
                    return _product(other, factor * constant)
        case nodes.BinaryNode(_, "/", left, right) if constant := _constant(right):
            return _product(left, factor / constant)
        case nodes.UnaryNode(_, "-", operand):
            return _product(operand, -factor)
    return [_Term(factor, _operand(node))]


def _product(node: LuaNode, factor: float) -> list[_Term]:
    """A sum in brackets, such as `(i - 1)`, stays: it says what the author meant."""
    is_sum = type(node) is nodes.BinaryNode and node.operator in "+-"
    return [_Term(factor, _operand(node))] if is_sum else _terms(node, factor)


def _operand(node: LuaNode) -> str:
    is_loose = type(node) is nodes.BinaryNode and node.operator not in _TIGHT
    return f"({_code(node)})" if is_loose or type(node) is nodes.JoinNode else _code(node)


def _joined(terms: list[_Term], space: str) -> str:
    text = ""
    for factor, code in terms:
        digits = _factor(abs(factor)) if code else spelled(abs(factor) + 4e-4, 3)
        if code or digits != "0":
            sign = "-" if factor < 0 else "+"
            # `-a % b` is not `-(a % b)`, and `--` starts a comment.
            if sign == "-" and (code.startswith("-") or (not text and "%" in code)):
                code = f"({code})"
            text += f"{space}{sign}{space}" if text else sign.strip("+")
            text += (
                code
                if code and digits == "1"
                else f"{space}*{space}".join(filter(None, (code, digits)))
            )
    return text or "0"


def _factor(value: float) -> str:
    texts = [spelled(value, decimals) for decimals in range(12)]
    return next((t for t in texts if abs(float(t) - value) <= value * _FACTOR_ERROR), texts[-1])


def _constant(node: LuaNode) -> float | None:
    return node.value if type(node) is nodes.LiteralNode and type(node.value) is float else None


def _code(node: LuaNode) -> str:
    file, start, end = node.spot
    return file.text[start:end]
