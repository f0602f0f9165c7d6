"""The files that Lua cannot load."""

import re
from collections.abc import Iterator

from formspec_anim.lint.lua.found import LuaFinding, found_at
from formspec_anim.lua.reader.mod import Reading
from formspec_anim.lua.template import Spot


def syntax_errors(reading: Reading) -> Iterator[LuaFinding]:
    # Some mods have a dialect of their own, which they turn into Lua as they load.
    loads = any(re.search(r"\bloadstring\b", file.text) for file in reading.files)
    for tree in reading.broken:
        if tree.file.is_wide:
            message = "this file is saved as UTF-16 or UTF-32, so the mod does not load"
            yield found_at(Spot(tree.file, 0, 0), "lua-syntax", message, "save it as UTF-8")
            continue
        spot, missing = tree.error() or (Spot(tree.file, 0, 0), "")
        if loads and re.search(r"\w ?(?:[-+*/&|]= |\+\+)", tree.file.text):
            yield found_at(
                spot, "lua-syntax", "this is not plain Lua, so the file is skipped", "", "note"
            )
            continue
        what = (
            f"`{missing}` is missing here"
            if missing
            else "Lua cannot read the code here or shortly before"
        )
        yield found_at(spot, "lua-syntax", f"{what}, so the mod does not load")
