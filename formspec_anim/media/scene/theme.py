"""A game's look, read from its Lua source without running it."""

from pathlib import Path
from typing import NamedTuple

from formspec_anim.base import files
from formspec_anim.base.errors import FormspecError
from formspec_anim.syntax.lua_strings import BadEscapeError, tokens_of, value_of

# The mods that build the prepend in Minetest Game and in the MineClone family, in load order.
_MODS = ("default", "mcl_init", "mcl_formspec", "mcl_formspec_prepend")


class Theme(NamedTuple):
    prepend: str
    media: list[Path]


def _literal(token: str) -> str | None:
    try:
        return value_of(token)
    except BadEscapeError:
        return None


def _evaluate(tokens: list[str], at: int, known: dict[str, str]) -> str | None:
    """The value of strings and known names joined by `..` or `table.concat`; else None."""
    text, in_table = "", False
    while at < len(tokens):
        if tokens[at : at + 3] == ["table.concat", "(", "{"] and not in_table:
            at, in_table = at + 3, True
            continue
        value = known.get(tokens[at], _literal(tokens[at]))
        if value is None:
            return None
        text, at = text + value, at + 1
        if in_table:
            at += tokens[at : at + 2] == [",", "}"]
            if tokens[at : at + 2] == ["}", ")"]:
                at, in_table = at + 2, False
        if tokens[at : at + 1] not in ([".."], [","] if in_table else [".."]):
            return None if in_table else text
        at += 1
    return None


def _prepend_in(source: str, known: dict[str, str]) -> str | None:
    """The last prepend that the source sets. Its string assignments are added to `known`."""
    tokens = [match[0] for match in tokens_of(source)]
    prepend = None
    for at, token in enumerate(tokens):
        if token == "set_formspec_prepend":
            prepend = _evaluate(tokens, at + 2, known)
        # An `else` holds the fallback for old clients.
        elif token == "=" and at > 0 and tokens[at - 2] != "else":
            if (value := _evaluate(tokens, at + 1, known)) is None:
                known.pop(tokens[at - 1], None)
            else:
                known[tokens[at - 1]] = value
    return prepend


def load_theme(game: Path) -> Theme:
    """The prepend and the media of Minetest Game, VoxeLibre or a game derived from either."""
    if not (game / "mods").is_dir():
        raise FormspecError(f"{game} is not a game's folder: it has no mods/ in it")
    known: dict[str, str] = {}
    prepend = None
    for mod in _MODS:
        for modpacks in ("", "*/", "*/*/"):
            for script in sorted(game.glob(f"mods/{modpacks}{mod}/init.lua")):
                source = files.read_bytes(script).decode(errors="replace").replace("\r\n", "\n")
                prepend = _prepend_in(source, known) or prepend
    if prepend is None:
        raise FormspecError(
            f"cannot read a theme from {game}: only Minetest Game, VoxeLibre and similar games are "
            f"known. `formspec-anim capture --game {game} -o OUT` saves any game's look in "
            "scene files, for --scene"
        )
    return Theme(prepend, [game])
