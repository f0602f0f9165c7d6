"""Text from players that reaches a form unescaped."""

import re
from collections.abc import Iterator, Sequence

from formspec_anim.base.findings import Severity
from formspec_anim.inputs.reader.mod import Reading
from formspec_anim.lint.lua.controls import Controls
from formspec_anim.lint.lua.filling import Filled
from formspec_anim.lint.lua.found import Found, found_at
from formspec_anim.lint.trial import TEXT_KINDS
from formspec_anim.syntax.lua.template import Outside

# A player's name has only letters, digits, `-` and `_`.
_PLAYER_NAME = re.compile(r"(?i)(?:.*_)?(?:owner|placer|player|user)(?:_?name)?")


def unescaped_texts(
    forms: Sequence[Filled], reading: Reading, controls: Controls
) -> Iterator[Found]:
    for slot in (slot for form in forms for slot in form.slots):
        for hole in slot.holes:
            is_safe = hole.is_escaped and (slot.kind != "hypertext" or hole.is_hypertext_escaped)
            if hole.outside is None or hole.outside.is_tested or is_safe:
                continue
            what, severity = _described(hole.outside, reading, controls)
            if not what or (severity != "error" and slot.kind not in TEXT_KINDS):
                continue
            if hole.is_escaped:
                message = f"{what} reaches hypertext[] with its `<` and `\\` unescaped"
                advice = "pass it through core.hypertext_escape() before core.formspec_escape()"
                yield found_at(hole.spot, "missing-hypertext-escape", message, advice)
            else:
                message = f"{what} reaches {slot.element}[] unescaped: a `]` or `;` breaks the form"
                advice = "pass it through core.formspec_escape()"
                yield found_at(hole.spot, "missing-escape", message, advice, severity)


def _described(outside: Outside, reading: Reading, controls: Controls) -> tuple[str, Severity]:
    """No words if it is harmless. It is an error if a player can certainly type it."""
    name = outside.name
    if outside.kind == "field":
        return f"the player's text in `fields.{name}`" * controls.may_be_typed(name), "error"
    if outside.kind == "chat":
        return "the text after the chat command", "error"
    if outside.kind == "description":
        return "an item's description", "warning"
    if any(map(controls.may_be_typed, reading.facts.stored.get(name, ()))):
        return f"the player's text in the metadata `{name}`", "error"
    if _PLAYER_NAME.fullmatch(name) or _is_constant(name, reading):
        return "", "note"
    return f"the metadata `{name}`" if name else "metadata", "warning"


def _is_constant(key: str, reading: Reading) -> bool:
    """Whether the mod stores only numbers and its own words under a key."""
    setter = re.compile(rf"""set_(string|int|float)\(\s*["']{re.escape(key)}["']\s*,\s*(.*)""")
    own = re.compile(r"""(?:"[^"]*"|'[^']*'|[-\d.]+|S\("[^"]*"\))\s*\)|tostring\(""")
    writes = [match for file in reading.files for match in setter.finditer(file.text)]
    is_empty = all(match[2].startswith(('""', "''")) for match in writes)
    return not is_empty and all(match[1] != "string" or own.match(match[2]) for match in writes)
