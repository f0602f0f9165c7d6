"""A game's look, read from its Lua source without running it."""

from pathlib import Path
from typing import NamedTuple

from formspec_anim.base.errors import FormspecError
from formspec_anim.lua.file import LuaFile
from formspec_anim.lua.reader.calls import Reader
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
    scripts, folders = list[Path](), [game / "mods"]
    for _ in range(3):  # modpacks nest, but a mod's own folders need no search
        folders = [inner for folder in folders for inner in sorted(folder.glob("*/"))]
        scripts += (each / "init.lua" for each in folders if each.name in _MODS)
        folders = [each for each in folders if not (each / "init.lua").is_file()]
    scripts.sort(key=lambda script: _MODS.index(script.parent.name))
    trees = [Tree(LuaFile(script)) for script in scripts if script.is_file()]
    reader = Reader("")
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
