"""Writing a piece of a form into Lua, in the style of the code around it."""

import re

from formspec_anim.base.errors import FormspecError
from formspec_anim.base.findings import Edit, Span
from formspec_anim.lua.origins import Written
from formspec_anim.lua.template import Known, Leaf
from formspec_anim.lua.tree import Tree
from formspec_anim.syntax.lua_strings import quoted, tokens_of

_NUMBER = r"-?(\d+\.?\d*|\.\d+)"
_FORMAT = r"%[-+ #0-9.]*[sdfgiq]"
# What stands before and after the text on a line that only adds to a form.
_APPENDING = (
    (r"([\w.]+)\[#\1 ?\+ ?1\] ?= ?", ""),
    (r"([\w.]+) ?= ?\1 ?\.\. ?", ""),
    (r"table\.insert\([\w.]+, ?", r"\)"),
    (r"\.\. ?", ""),
    ("", r" ?\.\."),
)


def plain_replacement(leaf: Leaf, at: int, old: str, text: str) -> Edit | None:
    """Replaces `old` at an offset of a literal that is used as written, or None if unsafe."""
    if not isinstance(leaf, Known) or leaf.spelling not in ("quoted", "long"):
        return None
    if leaf.text[at : at + len(old)] != old or "%" in text:
        return None
    file, start, end = leaf.spot_of(at, at + len(old))
    if leaf.spelling == "long":
        around = file.text[start - 1 : start] + text + file.text[end : end + 1]
        is_safe = "]]" not in around and "]=" not in around
    else:
        text, is_safe = text.replace("\\", "\\\\"), text.isprintable() and not {*"'\""} & {*text}
    return Edit(Span(start, end), text) if is_safe else None


def replacement(written: Written, text: str) -> Edit:
    span = Span(written.start, written.end)
    if written.spelling == "number":
        if not re.fullmatch(_NUMBER, text):
            raise FormspecError(f"the Lua has a number here, and `{text[:40]}` is not one")
        return Edit(span, text)
    if written.spelling == "changed" and re.search(r"[\\\[\];,$@\n]", text):
        raise FormspecError("the Lua escapes or translates this text, so write such signs there")
    literal = _literal(written)
    source = written.file.text[slice(*literal)]
    if re.search(_FORMAT, source.replace("%%", "")):
        text = text.replace("%", "%%")
    if source[0] != "[":
        return Edit(span, _in_quotes(text, source[0]))
    closer = _opener(written.file.text, literal).replace("[", "]")
    whole = written.file.text
    new = whole[literal.start : span.start] + text + whole[span.end : literal.end]
    if new.find(closer) == len(new) - len(closer) - 1:  # the element's `]` would end the string
        text += " "
    elif new.find(closer) != len(new) - len(closer):
        raise FormspecError(f"`{closer}` would end the Lua string that holds this text")
    return Edit(span, text.replace("\n", _line_end(written)))


def added_line(written: Written, text: str) -> Edit | None:
    """Adds an element on a line of its own, if the one that it follows ends such a line."""
    if written.spelling != "quoted" or (literal := _literal(written)).end != written.end + 1:
        return None
    source, quote = written.file.text, written.file.text[literal.start]
    indent, before, after, end = _around(written, literal)
    new, start = f"{quote}{_in_quotes(text.strip(), quote)}{quote}", _line_end(written) + indent
    if after.strip() == ".." or (after == "," and _is_entry(written, literal, whole=False)):
        return Edit(Span(end, end), start + new + after)
    if _appends(before, after):
        return Edit(Span(end, end), start + before + new + after)
    if not before and not after and source[: literal.start].rstrip().endswith(".."):
        return Edit(Span(end, end), f" ..{start}{new}")
    return None


def removed_line(first: Written, last: Written) -> Edit | None:
    """Removes the line that makes just the text from `first` to `last`, if there is one."""
    if first.file is not last.file or {first.spelling, last.spelling} != {"quoted"}:
        return None
    span, source = Span(_literal(first).start, _literal(last).end), first.file.text
    if span != (first.start - 1, last.end + 1) or re.search("[\r\n]", source[slice(*span)]):
        return None
    indent, before, after, end = _around(first, span)
    if span.start < span.end and (
        _appends(before, after)
        or ((before, after) == ("", ",") and _is_entry(first, span, whole=True))
    ):
        start = span.start - len(before) - len(indent)
        return Edit(Span(start - len(_line_end(first)), end), "")
    return None


def removed_stretch(first: Written, last: Written) -> Edit | None:
    """Removes text from one string to a later one that `..` joins, so that they become one."""
    source, span = first.file.text, Span(first.start, last.end)
    if first.file is not last.file or not {first.spelling, last.spelling} <= {"quoted", "long"}:
        return None
    one, other = _literal(first), _literal(last)
    if one.end > other.start or re.search(r"%|--|[\r\n]", source[slice(*span)]):
        return None
    between = source[one.end : other.start].strip()
    chain = Tree(first.file).root.descendant_for_byte_range(one.start, other.end)
    joined = between.startswith("..") and between.endswith("..") and _is_balanced(between)
    quotes = {_opener(source, each) for each in (one, other)}
    if not (joined and len(quotes) == 1 and chain and chain.type == "binary_expression"):
        return None
    before = source[one.start : span.start]
    indent = re.search(r"(?:\r\n|[\r\n])[ \t]*\Z", before) if source[span.end] in "\r\n" else None
    return Edit(Span(span.start - len(indent[0] if indent else ""), span.end), "")


def _opener(source: str, literal: Span) -> str:
    start = literal.start
    return (
        source[start : source.index("[", start + 1) + 1] if source[start] == "[" else source[start]
    )


def _is_balanced(code: str) -> bool:
    """Whether its brackets pair up, with no `and` or `or` outside them to end a `..`."""
    depth = 0
    for token in tokens_of(code):
        depth += (token[0] in ("(", "[", "{")) - (token[0] in (")", "]", "}"))
        if depth < 0 or (depth == 0 and token[0] in ("and", "or")):
            return False
    return depth == 0


def variable_of(written: Written) -> str:
    """The name that a number is given, if it is given one."""
    before = _around(written, Span(written.start, written.end))[1]
    match = re.search(r"([A-Za-z_][\w., ]*?) ?=[^=(]*$", before.removeprefix("local "))
    return match[1] if match and '"' not in match[0] else ""


def _in_quotes(text: str, quote: str) -> str:
    body = quoted(text)[1:-1]
    return body if quote == '"' else body.replace('\\"', '"').replace("'", "\\'")


def _appends(before: str, after: str) -> bool:
    return any(
        re.fullmatch(one, before) and re.fullmatch(other, after) for one, other in _APPENDING
    )


def _around(written: Written, span: Span) -> tuple[str, str, str, int]:
    """The indent of a span's line, the code before the span and after it, and the line's end."""
    source = written.file.text
    start = max(source.rfind("\n", 0, span.start), source.rfind("\r", 0, span.start)) + 1
    after = re.split("[\r\n]", source[span.end : span.end + 1000])[0]
    before = source[start : span.start]
    code = before.lstrip()
    return before[: len(before) - len(code)], code, after.rstrip(), span.end + len(after)


def _line_end(written: Written) -> str:
    """The line end that the file uses before this place."""
    ends = re.findall(r"\r\n?|\n", written.file.text[: written.start] + " ")
    return str((ends or re.findall(r"\r\n?|\n", written.file.text) or ["\n"])[-1])


def _literal(written: Written) -> Span:
    """The span of the string literal around a place, with its quotes."""
    node = Tree(written.file).root.descendant_for_byte_range(written.start, written.end)
    while node and node.type != "string":
        node = node.parent
    if node is None:
        raise FormspecError("this text is not in a Lua string, so change it by hand")
    return Span(node.start_byte, node.end_byte)


def _is_entry(written: Written, span: Span, *, whole: bool) -> bool:
    """Whether a span is a `whole` entry of a list, or else the end of one."""
    node = Tree(written.file).root.descendant_for_byte_range(*span)
    while node and node.type != "field" and node.end_byte == span.end:
        node = node.parent
    if not node or node.type != "field" or node.child_by_field_name("name"):
        return False
    return node.end_byte == span.end and (not whole or node.start_byte == span.start)
