"""The geometry of each drawtype, for a node that stands alone in the air."""

from collections.abc import Callable
from itertools import product

import numpy as np

from formspec_anim.base.geometry import Size
from formspec_anim.media.meshes.arrays import Array, X, Y, Z, turn
from formspec_anim.media.meshes.cuboids import (
    BACK,
    BOTTOM,
    FRONT,
    LEFT,
    RIGHT,
    SQUARE,
    TOP,
    Faces,
    Side,
    box_corners,
    cuboids,
    facing,
    joined,
    of_sides,
    painted_sides,
    quads,
)
from formspec_anim.media.meshes.mesh import Mesh, rest_surfaces
from formspec_anim.media.meshes.node import FULL_BOX, SIDES, NodeGeometry

SPECIAL = SIDES  # the number of the first special tile

_FULL = np.array([FULL_BOX])
_UPRIGHT = np.array([(-0.5, 0.5, 0), (0.5, 0.5, 0), (0.5, -0.5, 0), (-0.5, -0.5, 0)])
_PANE_ORDER = (BACK, TOP, RIGHT, FRONT, BOTTOM, LEFT)

# By `wallmounted` value: ceiling, floor, +x, -x, +z, -z, then ceiling and floor turned.
_CEILINGS, _FLOORS = (0, 6), (1, 7)
_WALL_FACEDIRS = (20, 0, 17, 15, 8, 6, 21, 1)
_WALL_TURNS = (0, 0, 0, 180, 90, -90, 90, -90)
_TORCH_TURNS = (-45, 45, 0, 180, 90, -90, 45, -45)


def _wall(build: NodeGeometry, default: int) -> int:
    return build.param2 % 8 if build.paramtype2 == "wallmounted" else default


def _facedir(build: NodeGeometry) -> int:
    match build.paramtype2:
        case "facedir":
            return build.param2 % 32 % 24
        case "4dir":
            return build.param2 % 4
    return _WALL_FACEDIRS[_wall(build, 1)]


def _sides(build: NodeGeometry) -> tuple[Side, ...]:
    return painted_sides(_facedir(build), build.world_scales)


def _cube(build: NodeGeometry) -> Faces:
    return cuboids(_FULL, _sides(build), scale=build.scale)


def _glass(build: NodeGeometry) -> Faces:
    return of_sides(cuboids(_FULL, [Side(0)] * SIDES), _PANE_ORDER)


def _framed_glass(build: NodeGeometry) -> Faces:
    inner, pane = 0.438, 0.497
    sides = _sides(build)
    ends = ((inner, 0.5), (-0.5, -inner))
    bars = [
        np.insert(np.transpose(across), axis, (-0.5, 0.5), axis=1).ravel()
        for axis in (Z, Y, X)
        for across in product(ends, repeat=2)
    ]
    panes = of_sides(cuboids(_FULL, [Side(sides[BOTTOM].tile)] * SIDES), _PANE_ORDER)
    parts = [
        cuboids(np.array(bars), [sides[TOP]] * SIDES),
        panes._replace(positions=panes.positions - panes.normals * (0.5 - pane)),
    ]
    if build.paramtype2 == "glasslikeliquidlevel" and (level := build.param2 % 64):
        liquid = (-inner, -inner, -inner, inner, inner * (2 * level / 63 - 1), inner)
        parts.append(cuboids(np.array([liquid]), [Side(SPECIAL)] * SIDES))
    return joined(parts)


def _node_box(build: NodeGeometry) -> Faces:
    boxes = np.array(build.boxes).reshape(-1, 2, 3)
    if build.box_type in ("fixed", "leveled"):
        boxes = boxes @ facing(_facedir(build))
    elif build.box_type == "wallmounted":
        wall = _wall(build, 0)
        which = 0 if wall in _CEILINGS else 1 if wall in _FLOORS else 2
        # The side box is written for the wall at -x.
        boxes = boxes[[which]] @ turn(X, Z, _WALL_TURNS[wall] + (180 if which == 2 else 0))
    return cuboids(np.sort(boxes, axis=1).reshape(-1, 6), _sides(build), scale=build.scale)


def _flowing_liquid(build: NodeGeometry) -> Faces:
    """The shape of a flow. With nothing beside it, that is a thin film whatever its level."""
    depth = 0.02
    film = np.array([(-0.5, -0.5, -0.5, 0.5, depth - 0.5, 0.5)])
    wall = SQUARE * (-1, depth) + (1, 1 - depth)
    sides = [Side(SPECIAL)] * 2 + [Side(SPECIAL + 1)] * 4
    faces = cuboids(film, sides, uvs=np.array([SQUARE[[1, 2, 3, 0]], SQUARE, *[wall] * 4]))
    bottom = of_sides(faces, [BOTTOM])
    return joined(
        [
            of_sides(faces, [RIGHT, LEFT, BACK, FRONT, TOP]),
            bottom._replace(normals=np.zeros_like(bottom.normals)),
        ]
    )


def _torch(build: NodeGeometry) -> Faces:
    wall, slack = _wall(build, 1), (1 - build.scale) / 2
    tile = 1 if wall in _CEILINGS else 0 if wall in _FLOORS else 2
    shift = np.array([(0, -slack, 0), (0, slack, 0), (slack, 0, 0)])[tile]
    return quads((_UPRIGHT * build.scale + shift) @ turn(X, Z, _TORCH_TURNS[wall]), tile)


def _sign(build: NodeGeometry) -> Faces:
    wall = _wall(build, 1)
    on_right_wall = (_UPRIGHT * build.scale + (0, 0, 7 / 16)) @ turn(X, Z, -90)
    tip = 90 if wall in _CEILINGS else -90 if wall in _FLOORS else 0
    return quads(on_right_wall @ turn(X, Y, tip) @ turn(X, Z, _WALL_TURNS[wall]), 0)


def _rail(build: NodeGeometry) -> Faces:
    return quads(box_corners(_FULL)[0, TOP] - (0, 63 / 64, 0), 0)


def _fire(build: NodeGeometry) -> Faces:
    flame = _UPRIGHT * build.scale + (0, (build.scale - 1) / 2, 0)
    leaning = flame @ turn(Y, Z, -10) + (0, 0, 0.4)
    ring = [leaning @ turn(X, Z, degrees) for degrees in (0, 90, 180, 270)]
    return quads(np.array([*ring, flame @ turn(X, Z, 45), flame @ turn(X, Z, -45)]), 0)


def _fence_post(build: NodeGeometry) -> Faces:
    end = SQUARE / 4 + 3 / 8
    planks = [(SQUARE + np.array([number, 0])) / (4, 1) for number in range(4)]
    post = np.array([(-1 / 8, -0.5, -1 / 8, 1 / 8, 0.5, 1 / 8)])
    side = Side(0, 1, build.world_scales[0])
    return cuboids(post, [side] * SIDES, uvs=np.array([end, end, *planks]))


SHAPES: dict[str, Callable[[NodeGeometry], Faces]] = {
    "normal": _cube,
    "liquid": _cube,
    "allfaces": _cube,
    "glasslike": _glass,
    "glasslike_framed": _framed_glass,
    "nodebox": _node_box,
    "flowingliquid": _flowing_liquid,
    "torchlike": _torch,
    "signlike": _sign,
    "raillike": _rail,
    "firelike": _fire,
    "fencelike": _fence_post,
}


def mesh_shape(build: NodeGeometry, mesh: Mesh) -> Faces:
    """A mesh file in its rest pose."""
    rotation = facing(_facedir(build))
    if build.paramtype2 == "degrotate":
        rotation = turn(X, Z, 1.5 * (build.param2 % 240))
    placing = rotation * build.scale / mesh.units_per_node
    return joined(
        [
            Faces(
                (positions @ placing)[part.triangles],
                (normals @ rotation)[part.triangles],
                part.uvs[part.triangles],
                np.full(len(part.triangles), min(part.slot, SIDES - 1)),
            )
            for part, (positions, normals) in zip(mesh.parts, rest_surfaces(mesh), strict=True)
        ]
    )


def extrusion_grid(texture: Size) -> Size:
    """How many slices across and down the client cuts for a texture of this size."""
    if any(extent & (extent - 1) for extent in texture):
        return texture
    extent = min(max(*texture, 16), 512)
    return extent, extent


def extruded(grid: Size) -> Faces:
    """A picture with thickness, two units wide: a wall on each side of every column and row."""
    half_depth = 0.1
    slab = box_corners(np.array([(-1, -1, -half_depth, 1, 1, half_depth)]))[0]
    flat = slab[..., :2] * (0.5, -0.5) + 0.5
    parts = [quads(slab[[FRONT, BACK]], 0, flat[[FRONT, BACK]])]
    for axis, walls, direction in ((X, [LEFT, RIGHT], 1), (Y, [BOTTOM, TOP], -1)):
        count = grid[axis]
        slices = np.arange(count)[:, None, None]
        corners: Array = np.tile(slab[walls], (count, 1, 1, 1))
        uvs: Array = np.tile(flat[walls], (count, 1, 1, 1))
        corners[..., axis] = direction * (2 * (slices + uvs[..., axis]) / count - 1)
        # A wall samples the middle four fifths of its slice, from front to back.
        uvs[..., axis] = (slices + 0.5 + 0.4 * corners[..., Z] / half_depth) / count
        parts.append(quads(corners, 0, uvs))
    return joined(parts)
