"""The scene, and reading it from its JSON file."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from formspec_anim.base.errors import FormspecError
from formspec_anim.base.files import parse_json, read_text, slip_at
from formspec_anim.base.numbers import to_int
from formspec_anim.base.paths import slashed
from formspec_anim.media.scene.items import ItemDef
from formspec_anim.media.scene.schema import validate
from formspec_anim.media.scene.sender import Sender


class Scene(NamedTuple):
    prepend: str = ""
    # None shows every list[] as a full grid of empty slots.
    inventories: Mapping[str, Mapping[str, Sequence[str]]] | None = None
    items: Mapping[str, ItemDef] = {}
    # None where the form is not a node's.
    metadata: Mapping[str, str] | None = None
    media: tuple[Path, ...] = ()
    sender: Sender | None = None  # of a captured form
    context: str = ""  # the location that `context` stands for, where a server has told us

    def spelled(self, location: str) -> str:
        """One spelling for all that the client takes for the same inventory."""
        if location.startswith("nodemeta:"):
            location = "nodemeta:" + ",".join(str(to_int(n)) for n in location[9:].split(","))
        if location not in ("context", "current_name", self.context or None):
            return location
        return self.context if self.context == "current_player" else "context"

    def stacks(self, location: str, name: str) -> Sequence[str] | None:
        """An inventory list, if the scene has it."""
        inventories, same = self.inventories or {}, self.spelled(location)
        for spelling in location, *inventories:
            if name in inventories.get(spelling, {}) and self.spelled(spelling) == same:
                return inventories[spelling][name]
        return None

    def resolve(self, text: str) -> str:
        """Replaces a whole text `${key}` with the node's metadata, at most twice in a row."""
        for _ in range(2):
            if self.metadata is not None and text.startswith("${") and text.endswith("}"):
                text = self.metadata.get(text[2:-1], "")
        return text


def scene_from(data: Any, folder: Path, name: str = "the scene") -> Scene:
    """Makes a scene of JSON data. Media folders are relative to `folder`; `name` is for errors."""
    data = validate(data, name)
    metadata, lua = data.get("metadata"), data.get("lua", {})
    mod = folder / lua["mod"] if "mod" in lua else None
    return Scene(
        data.get("prepend", ""),
        data.get("inventories"),
        data.get("items", {}),
        None if metadata is None else {key: str(value) for key, value in metadata.items()},
        tuple(folder / slashed(entry) for entry in data.get("media", ())),
        Sender(lua.get("place", ""), mod, lua.get("digest", "")) if lua else None,
    )


def load_scene(path: Path) -> Scene:
    text = read_text(path)
    try:
        data = parse_json(text)
    except json.JSONDecodeError as error:
        raise FormspecError(
            f"{path}:{error.lineno}:{error.colno}: not valid JSON: {error.msg}"
            f"{slip_at(text, error.lineno, error.colno)}"
        ) from None
    except (RecursionError, ValueError):
        raise FormspecError(f"{path}: the JSON nests too deeply or has too long a number") from None
    return scene_from(data, path.parent, str(path))
