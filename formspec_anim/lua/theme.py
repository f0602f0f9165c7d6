"""A game's look, read from its Lua source without running it."""

from pathlib import Path
from typing import NamedTuple

from formspec_anim.base.errors import FormspecError
from formspec_anim.lua.file import LuaFile
from formspec_anim.lua.reader.calls import Reader
from formspec_anim.lua.reader.survey import Survey
from formspec_anim.lua.template import Choice, Known, Template
from formspec_anim.lua.tree import Tree

# The mods that build the prepend in Minetest Game and in the MineClone family, in load order.
_MODS = ("default", "mcl_init", "mcl_formspec", "mcl_formspec_prepend")


class Theme(NamedTuple):
    prepend: str
    media: list[Path]


def _text_of(template: Template) -> str | None:
    """The text, if all of it is known. It skips each `else`, which is for old clients."""
    text = ""
    for part in template:
        if isinstance(part, Known):
            text += part.text
        elif isinstance(part, Choice) and (inner := _text_of(part.yes)) is not None:
            text += inner
        else:
            return None
    return text


def load_theme(game: Path) -> Theme:
    """The prepend and the media of Minetest Game, VoxeLibre or a game derived from either."""
    if not (game / "mods").is_dir():
        raise FormspecError(f"{game} is not a game's folder: it has no mods/ in it")
    patterns = (f"mods/{packs}{mod}/init.lua" for mod in _MODS for packs in ("", "*/", "*/*/"))
    trees = [Tree(LuaFile(path)) for pattern in patterns for path in sorted(game.glob(pattern))]
    reader = Reader("", Survey())
    reader.read([tree for tree in trees if not tree.root.has_error])
    texts = (_text_of(text.parts) for text in reversed(reader.facts.prepends))
    prepend = next(filter(None, texts), None)
    if prepend is None:
        raise FormspecError(
            f"cannot read a theme from {game}: only Minetest Game, VoxeLibre and similar games are "
            f"known. `formspec-anim capture --game {game} -o OUT` saves any game's look in "
            "scene files, for --scene"
        )
    return Theme(prepend, [game])
