"""A texture string as the steps that make its image, split exactly as the client splits it."""

from __future__ import annotations

import re
from typing import NamedTuple

from formspec_anim.base import limits
from formspec_anim.base.errors import did_you_mean
from formspec_anim.base.findings import Problem
from formspec_anim.media.textures import arguments
from formspec_anim.media.textures.modifiers import MODIFIERS
from formspec_anim.media.textures.pieces import Substring, shown

FILE = "file"
"""Its values are the name, and whether a file could have such a name."""
GROUP = "group"

# One backslash before it protects a character, even if that backslash is itself escaped.
_STRUCTURE = re.compile(r"(?<!\\)[\^()]")
_BY_NAME = {modifier.name: modifier for modifier in MODIFIERS}
_PREFIX = re.compile("|".join(re.escape(modifier.prefix) for modifier in MODIFIERS))
_WORD = re.compile(r"\[?(\w*)")


class Instruction(NamedTuple):
    action: str
    """FILE, GROUP or the name of a modifier."""
    offset: int
    end: int
    values: arguments.Values = ()
    inputs: tuple[Recipe, ...] = ()


Recipe = tuple[Instruction, ...]
"""Empty where the client is left without an image."""


def read_recipe(texture: str) -> tuple[Recipe, list[Problem]]:
    problems: list[Problem] = []
    recipe = _chain(Substring.whole(texture), 0, problems)
    return recipe, sorted(problems, key=lambda problem: problem.offset)


def _error(at: int, message: str, help: str) -> Problem:
    return Problem(arguments.MALFORMED, "error", message, at, help)


def _parts(piece: Substring, depth: int, problems: list[Problem]) -> list[Substring]:
    """Split at `^` from the right. An unmatched parenthesis loses its part and all before it."""
    parts = []
    end = len(piece.text)
    unmatched: list[int] = []
    for at in reversed([mark.start() for mark in _STRUCTURE.finditer(piece.text)]):
        if piece.text[at] == ")":
            unmatched.append(at)
            limits.TEXTURE_DEPTH.enforce(depth + len(unmatched), "a texture")
        elif piece.text[at] == "(":
            if not unmatched:
                unmatched.append(at)
                break
            unmatched.pop()
        elif not unmatched:
            parts.append(piece.cut(at + 1, end))
            end = at
    if unmatched:
        at = unmatched[0]
        message = (
            f"this `{piece.text[at]}` has no matching parenthesis, so the client drops the image"
        )
        help = arguments.ESCAPE_HELP if depth else "balance the parentheses"
        problems.append(_error(piece.offsets[at], message, help))
    else:
        parts.append(piece.cut(0, end))
    return parts[::-1]


def _chain(piece: Substring, depth: int, problems: list[Problem]) -> Recipe:
    limits.TEXTURE_DEPTH.enforce(depth, "a texture")
    known = len(problems)
    steps: list[Instruction] = []
    for part in _parts(piece, depth, problems):
        text, span = part.text, (part.offset, part.offsets[-1])
        if text.startswith("(") and text.endswith(")"):
            if inner := _chain(part.cut(1, len(text) - 1), depth + 1, problems):
                steps.append(Instruction(GROUP, *span, inputs=(inner,)))
                continue
            if len(problems) == known:
                message = "this group is empty, so the client drops the image"
                problems.append(_error(part.offset, message, "remove the parentheses"))
            steps.clear()
        elif text.startswith("["):
            # Once a fault has cost the image, each later modifier lacks it too: say that once.
            heard = problems if steps or len(problems) == known else []
            if step := _modifier(part, bool(steps), depth, heard):
                steps.append(step)
        elif text:
            steps.append(_file(part, problems))
    return tuple(steps)


def _file(part: Substring, problems: list[Problem]) -> Instruction:
    """Reads a part as a file name. The client does so with all that is no modifier."""
    name = part.text
    if "\\" in name:
        help = "escape `^` and `:` only inside a modifier's argument, and only once for each level"
    elif "[" in name:
        help = "put a `^` right before the `[` of a modifier"
    elif "(" in name and ("^" in name or name.startswith("(")):
        help = "join a group to its neighbours with `^`"
    elif arguments.PLACEMENT.search(name):
        help = arguments.ESCAPE_HELP
    elif ":" in name and _PREFIX.match("[" + name):
        help = f"a modifier starts with `[`: write {shown('[' + name)}"
    else:
        return Instruction(FILE, part.offset, part.offsets[-1], (name, True))
    problems.append(_error(part.offset, f"the client takes {shown(name)} for a file name", help))
    return Instruction(FILE, part.offset, part.offsets[-1], (name, False))


def _unknown(part: Substring) -> Problem:
    word = match[1] if (match := _WORD.match(part.text)) else ""
    if word in _BY_NAME:
        message = f"`[{word}` is missing its colon and arguments, so the client skips it"
        return _error(part.offset, message, f"write `{_BY_NAME[word].usage}`")
    hint = did_you_mean(f"[{word.lower()}", (f"[{name}" for name in _BY_NAME))
    message = f"unknown texture modifier {shown('[' + word)}{hint}"
    return _error(part.offset, message, "the client skips a modifier that it does not know")


def _modifier(
    part: Substring, has_base: bool, depth: int, problems: list[Problem]
) -> Instruction | None:
    if (prefix := _PREFIX.match(part.text)) is None:
        problems.append(_unknown(part))
        return None
    modifier = _BY_NAME[prefix[0].strip("[:")]
    args = arguments.Arguments(part, modifier, has_base, problems)
    try:
        if modifier.needs_base and not has_base:
            help = f"put a texture before it: `name.png^{modifier.usage}`"
            raise args.cancel(part, "has no image to work on", help)
        values = modifier.read(args)
    except arguments.Cancelled:
        return None
    args.finish()
    # Here `check` meets it too. On another image, `[fill` and `[combine` keep that one's size.
    if modifier.name == "resize" or (modifier.name in ("fill", "combine") and not has_base):
        arguments.admit(values[0])
    inputs = tuple(_chain(piece, depth + 1, problems) for piece in args.inputs)
    if modifier.name in ("inventorycube", "lowpart") and not all(inputs):
        return None
    return Instruction(modifier.name, part.offset, part.offsets[-1], values, inputs)
