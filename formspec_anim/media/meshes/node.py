"""A node's definition, with the client's defaults filled in and wrong types reported."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from formspec_anim.base import limits
from formspec_anim.base.color import Color
from formspec_anim.base.errors import did_you_mean
from formspec_anim.base.findings import Problem
from formspec_anim.base.geometry import clamp
from formspec_anim.base.numbers import leading_float
from formspec_anim.media.meshes.tint import color_spec, is_number
from formspec_anim.media.scene.items import ItemDef

Box = tuple[float, ...]  # the least x, y and z, then the greatest
FULL_BOX: Box = (-0.5, -0.5, -0.5, 0.5, 0.5, 0.5)
SIDES = 6  # tiles are listed top, bottom, right (+x), left, back (+z), front

# What each drawtype is under the client's default settings.
_ALIASES = {"allfaces_optional": "allfaces", "glasslike_framed_optional": "glasslike"}
_SCALABLE = ("plantlike", "signlike", "torchlike", "firelike", "mesh", "nodebox", "allfaces")
_OPAQUE = ("normal", "liquid", "flowingliquid", "nodebox", "mesh")
_OTHERS = ("airlike", "glasslike", "glasslike_framed", "fencelike", "raillike", "plantlike_rooted")
DRAWTYPES = tuple(dict.fromkeys([*_OPAQUE, *_SCALABLE, *_OTHERS, *_ALIASES]))

_WALL_BOXES = {
    "wall_top": (-0.5, 0.4375, -0.5, 0.5, 0.5, 0.5),
    "wall_bottom": (-0.5, -0.5, -0.5, 0.5, -0.4375, 0.5),
    "wall_side": (-0.5, -0.5, -0.5, -0.4375, 0.5, 0.5),
}
# What a connected box shows when it has no neighbours.
_LONE_PARTS = (
    "fixed",
    *(f"disconnected_{side}" for side in ("top", "bottom", "front", "left", "back", "right")),
    "disconnected",
    "disconnected_sides",
)


class StripAnimation(NamedTuple):
    """A tile's animation: frames of one aspect ratio, one below the other."""

    aspect: tuple[int, int]
    seconds: float  # for all of them


class SheetAnimation(NamedTuple):
    grid: tuple[int, int]
    seconds: float  # for each


class NodeTile(NamedTuple):
    name: str = ""
    color: Color | None = None
    animation: StripAnimation | SheetAnimation | None = None
    culled: bool = True
    repeats: tuple[bool, bool] = (True, True)
    world_scale: int = 0  # how many nodes a world-aligned texture spans; 0 if it is not aligned


class NodeGeometry(NamedTuple):
    """All that decides a node's geometry."""

    drawtype: str
    scale: float
    paramtype2: str  # without its `color` prefix
    param2: int
    box_type: str
    boxes: tuple[Box, ...]
    world_scales: tuple[int, ...]


class NodeDefinition(NamedTuple):
    build: NodeGeometry
    tiles: tuple[NodeTile, ...]
    overlays: tuple[NodeTile, ...]
    specials: tuple[NodeTile, ...]
    alpha: str
    mesh: str
    problems: tuple[Problem, ...]


class _Table:
    """A Lua table as JSON has it. A value of the wrong type is reported and counts as absent."""

    def __init__(self, value: object, path: str, faults: list[str]) -> None:
        self._path, self._faults = path, faults
        self._fields: Mapping[Any, Any] = {}
        if isinstance(value, Mapping):
            self._fields = value
        elif isinstance(value, list | tuple):
            self._fields = {str(number): entry for number, entry in enumerate(value, 1)}

    def __getitem__(self, key: str) -> Any:
        return self._fields.get(key)

    def _path_to(self, key: str) -> str:
        if key.isdigit():
            return f"{self._path}[{key}]"
        return f"{self._path}.{key}" if self._path else key

    def reject(self, key: str, wanted: str) -> None:
        if self[key] is not None:
            self._faults.append(f"`{self._path_to(key)}` must be {wanted}")

    def positions(self) -> list[str]:
        """The keys of its list part."""
        count = 0
        while self[str(count + 1)] is not None:
            count += 1
        return [str(number + 1) for number in range(count)]

    def table(self, key: str) -> "_Table":
        if not isinstance(self[key], Mapping | list | tuple):
            self.reject(key, "a table")
        return _Table(self[key], self._path_to(key), self._faults)

    def text(self, key: str) -> str:
        if isinstance(value := self[key], str):
            return value
        self.reject(key, "a string")
        return ""

    def choice(self, key: str, choices: Sequence[str], default: str) -> str:
        if (value := self.text(key)) in choices:
            return value
        if value:
            self.reject(key, f"one of {', '.join(choices)}{did_you_mean(value, choices)}")
        return default

    def flag(self, key: str, default: bool) -> bool:
        if isinstance(value := self[key], bool):
            return value
        self.reject(key, "true or false")
        return default

    def number(self, key: str, default: float) -> float:
        value = self[key]
        if isinstance(value, str) and (read := leading_float(value)) and not read[1]:
            value = read[0]  # as Lua converts it
        if is_number(value):
            return float(clamp(value, -(2**31), 2**31))
        self.reject(key, "a number")
        return default

    def byte(self, key: str, default: int) -> int:
        return int(self.number(key, default)) % 256

    def color(self, key: str) -> Color | None:
        if (color := color_spec(self[key])) is None and self[key] != "":
            self.reject(key, "a colour")
        return color


def read_node(item: ItemDef, name: str) -> NodeDefinition:
    faults: list[str] = []
    fields = _Table(item, "", faults)
    drawtype = fields.choice("drawtype", DRAWTYPES, "normal")
    scale = fields.number("visual_scale", 1) if drawtype in _SCALABLE else 1
    drawtype = _ALIASES.get(drawtype, drawtype)
    tiles, overlays, specials = (
        _tiles(fields, key, drawtype) for key in ("tiles", "overlay_tiles", "special_tiles")
    )
    paramtype2, param2 = _param2(fields, drawtype)
    box_type, boxes = _node_box(fields, paramtype2, param2) if drawtype == "nodebox" else ("", [])
    limits.NODE_BOXES.enforce(len(boxes), f"the node box of `{name}`")
    world_scales = tuple(tile.world_scale for tile in tiles)
    build = NodeGeometry(drawtype, scale, paramtype2, param2, box_type, tuple(boxes), world_scales)
    alpha, mesh = _alpha(fields, drawtype), fields.text("mesh")
    fields.color("color")
    problems = tuple(
        Problem("bad-mesh", "warning", f"in the definition of `{name}`, {fault}")
        for fault in faults[:10]
    )
    return NodeDefinition(build, tiles, overlays, specials, alpha, mesh, problems)


def _alpha(fields: _Table, drawtype: str) -> str:
    default = "opaque" if drawtype in _OPAQUE else "clip"
    if is_number(fields["alpha"]) and fields["alpha"] != 255:
        default = "blend"
    if fields["use_texture_alpha"] is True:
        return "clip" if drawtype == "normal" else "blend"
    if fields["use_texture_alpha"] is False:
        return default
    return fields.choice("use_texture_alpha", ("opaque", "clip", "blend"), default)


def _param2(fields: _Table, drawtype: str) -> tuple[str, int]:
    kind, value = fields.text("paramtype2"), fields.byte("place_param2", 0)
    if kind == "colordegrotate":
        value = value % 32 % 24 * 10
    kind = kind.removeprefix("color")
    mountable = drawtype in ("torchlike", "signlike", "nodebox", "mesh")
    if kind == "wallmounted" and mountable and not value:
        value = 4  # on the far wall, where it faces the viewer
    return kind, value


def _tiles(fields: _Table, key: str, drawtype: str) -> tuple[NodeTile, ...]:
    special = key == "special_tiles"
    plant = drawtype in ("plantlike", "firelike") or (special and drawtype == "plantlike_rooted")
    default = NodeTile(
        culled=not plant and drawtype not in ("mesh", "liquid"), repeats=(not plant,) * 2
    )
    listed = fields.table(key)
    if isinstance(fields[key], Mapping) and fields[key] and listed["1"] is None:
        fields.reject(key, "a list")
    tiles = [_tile(listed, position, default) for position in listed.positions()[:SIDES]]
    filler = tiles[-1] if tiles and not special else NodeTile()
    return (*tiles, *[filler] * (SIDES - len(tiles)))


def _tile(listed: _Table, position: str, default: NodeTile) -> NodeTile:
    if isinstance(listed[position], str):
        return default._replace(name=listed[position])
    fields = listed.table(position)
    aligned = fields.text("align_style") in ("world", "user")
    return NodeTile(
        fields.text("image") or fields.text("name"),
        fields.color("color"),
        _animation(fields.table("animation")),
        fields.flag("backface_culling", default.culled),
        (
            fields.flag("tileable_horizontal", default.repeats[0]),
            fields.flag("tileable_vertical", default.repeats[1]),
        ),
        fields.byte("scale", 0) or 1 if aligned else 0,
    )


def _animation(fields: _Table) -> StripAnimation | SheetAnimation | None:
    match fields.choice("type", ("vertical_frames", "sheet_2d", "none"), "none"):
        case "vertical_frames":
            width, height = (int(fields.number(f"aspect_{side}", 16)) % 2**16 for side in "wh")
            return StripAnimation((width, height), fields.number("length", 1))
        case "sheet_2d":
            grid = fields.byte("frames_w", 1), fields.byte("frames_h", 1)
            return SheetAnimation(grid, fields.number("frame_length", 1))
    return None


def _node_box(node: _Table, paramtype2: str, param2: int) -> tuple[str, list[Box]]:
    fields = node.table("node_box")
    kinds = ("regular", "fixed", "leveled", "wallmounted", "connected")
    match kind := fields.choice("type", kinds, "regular"):
        case "fixed":
            return kind, _boxes(fields, "fixed")
        case "leveled":
            top = _level(node, paramtype2, param2) / 64 - 0.5
            return kind, [(*box[:4], top, box[5]) for box in _boxes(fields, "fixed")]
        case "wallmounted":
            return kind, [
                default if fields[key] is None else _box(fields, key)
                for key, default in _WALL_BOXES.items()
            ]
        case "connected":
            return kind, [box for key in _LONE_PARTS for box in _boxes(fields, key)]
    return kind, [FULL_BOX]


def _level(fields: _Table, paramtype2: str, param2: int) -> int:
    if fields["liquidtype"] == "source":
        return 8
    if fields["liquidtype"] == "flowing" or paramtype2 == "flowingliquid":
        return param2 % 8
    if paramtype2 == "leveled" and param2 % 128:
        return param2 % 128
    return min(fields.byte("leveled", 0), fields.byte("leveled_max", 127))


def _boxes(fields: _Table, key: str) -> list[Box]:
    listed = fields.table(key)
    if listed["1"] is not None and not isinstance(listed["1"], Mapping | list | tuple):
        return [_box(fields, key)]
    return [_box(listed, position) for position in listed.positions()]


def _box(fields: _Table, key: str) -> Box:
    listed = fields.table(key)
    if 0 < len(listed.positions()) < 6:
        fields.reject(key, "six numbers")
    numbers = [listed.number(position, 0) for position in "123456"]
    return (*map(min, numbers[:3], numbers[3:]), *map(max, numbers[:3], numbers[3:]))
