"""A texture pack's or a game's override.txt, which gives items other textures."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from formspec_anim.base.files import read_bytes
from formspec_anim.base.numbers import to_int
from formspec_anim.media.scene.items import ItemDef

_FACES = ("top", "bottom", "right", "left", "back", "front")
_PLACES = {face: [place] for place, face in enumerate(_FACES)}
_PLACES |= {"sides": [2, 3, 4, 5], "all": [*range(6)], "*": [*range(6)]}
_TILES = {
    **{name: ("tiles", places) for name, places in _PLACES.items()},
    **{f"overlay_{name}": ("overlay_tiles", places) for name, places in _PLACES.items()},
    **{f"special{place + 1}": ("special_tiles", [place]) for place in range(6)},
}

Overrides = dict[str, list[tuple[list[str], str]]]
"""For each item: the targets and the texture of each of its lines."""


def read_overrides(files: Iterable[Path]) -> Overrides:
    overrides: Overrides = {}
    for file in files:
        for line in read_bytes(file).decode(errors="replace").split("\n"):
            if len(words := line.strip().split(" ")) >= 3 and not words[0].startswith("#"):
                overrides.setdefault(words[0], []).append((words[1].split(","), words[2]))
    return overrides


def overridden(item: ItemDef, name: str, overrides: Overrides) -> ItemDef:
    if name not in overrides:
        return item
    changed = dict(item)
    for targets, texture in overrides[name]:
        _apply(changed, targets, texture)
    return changed


def _apply(item: dict[str, Any], targets: list[str], texture: str) -> None:
    change: dict[str, Any] = {"name": texture}
    for target in targets:
        if target.startswith("align_world=") and (scale := to_int(target.partition("=")[2])) > 0:
            change |= {"align_style": "world", "scale": min(scale, 255)}
    for target in targets:
        if target in ("inventory", "wield"):
            item[f"{target}_image"] = texture
        elif target in _TILES:
            key, places = _TILES[target]
            given = item.get(key)
            tiles = [*given] if isinstance(given, list | tuple) else []
            tiles += (tiles[-1:] if tiles and key != "special_tiles" else [""]) * (6 - len(tiles))
            for place in places:
                old = tiles[place]
                tiles[place] = {**old, **change} if isinstance(old, Mapping) else change
            item[key] = tiles
