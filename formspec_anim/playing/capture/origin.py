"""Finding the Lua of a captured form again."""

import os
from pathlib import Path

from formspec_anim.base.source import Place, Source
from formspec_anim.lua.origins import Origins
from formspec_anim.media.scene.scene import Scene


def with_captured_origin(source: Source, scene: Scene) -> Source:
    """A part that the mod's Lua does not show, as after an edit, keeps its place in the form."""
    if source.origin or not (sender := scene.sender) or not sender.mod:
        return source
    mod = Path(os.path.normpath(sender.mod))
    origins = Origins(source.text, [mod], (mod / "init.lua", 1))

    def place(offset: int) -> Place:
        if os.path.isdir(mod) and origins.written(offset, offset + 1):  # noqa: PTH112
            return origins(offset)
        return source.own_place(offset)

    return source._replace(origin=place)
