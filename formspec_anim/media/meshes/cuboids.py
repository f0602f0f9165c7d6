"""Boxes with a tile on each side, and the 24 ways that a node can face."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from formspec_anim.media.meshes.arrays import Array, X, Y, Z, turn
from formspec_anim.media.meshes.node import SIDES

TOP, BOTTOM, RIGHT, LEFT, BACK, FRONT = range(SIDES)

# For each side: its normal, and the directions in which its texture's u and v grow.
_AXES = np.array(
    [
        [(0, 1, 0), (1, 0, 0), (0, 0, -1)],
        [(0, -1, 0), (1, 0, 0), (0, 0, 1)],
        [(1, 0, 0), (0, 0, 1), (0, -1, 0)],
        [(-1, 0, 0), (0, 0, -1), (0, -1, 0)],
        [(0, 0, 1), (-1, 0, 0), (0, -1, 0)],
        [(0, 0, -1), (1, 0, 0), (0, -1, 0)],
    ]
)
# A whole texture on four corners, clockwise from the top left.
SQUARE = np.array([(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)])
# (side, corner, axis): whether that corner takes the box's greatest coordinate.
_AT_MAXIMUM = _AXES[:, :1] + (2 * SQUARE - 1) @ _AXES[:, 1:] > 0
_TWO_TRIANGLES = [0, 1, 2, 2, 3, 0]
# What tips a node so that its top points to +y, +z, -z, +x, -x or -y.
_TIPS = ((X, Y, 0), (Y, Z, 90), (Y, Z, -90), (X, Y, -90), (X, Y, 90), (X, Y, 180))


class Faces(NamedTuple):
    """Triangles in units of one node."""

    positions: Array  # (n, 3, 3)
    normals: Array  # (n, 3, 3); a zero normal is fully lit
    uvs: Array  # (n, 3, 2)
    tiles: Array  # (n,); the special tiles follow the six ordinary ones


class Side(NamedTuple):
    """How one side of a box is painted."""

    tile: int
    quarter_turns: int = 0
    world_scale: int = 0


def joined(parts: Sequence[Faces]) -> Faces:
    return Faces(*(np.concatenate(arrays) for arrays in zip(*parts, strict=True)))


def quads(
    positions: Array, tiles: Array | int, uvs: Array = SQUARE, normals: Array | None = None
) -> Faces:
    """Quadrilaterals, given as (..., 4, 3) clockwise corners. The rest is broadcast to them."""
    shape = positions.shape[:-1]

    def split(values: Array) -> Array:
        width = values.shape[-1]
        return np.broadcast_to(values, (*shape, width))[..., _TWO_TRIANGLES, :].reshape(
            -1, 3, width
        )

    return Faces(
        split(positions),
        split(np.zeros(3) if normals is None else normals),
        split(uvs),
        np.broadcast_to(tiles, shape[:-1]).repeat(2),
    )


def box_corners(boxes: Array) -> Array:
    """The corners of boxes, indexed by (box, side, corner, axis), from rows of six bounds."""
    return np.where(_AT_MAXIMUM, boxes[:, None, None, 3:], boxes[:, None, None, :3])


def cuboids(
    boxes: Array, sides: Sequence[Side], *, scale: float = 1, uvs: Array | None = None
) -> Faces:
    """Makes twelve triangles a box. Without `uvs`, a side shows its share of a node's texture."""
    corners = box_corners(boxes)
    if uvs is None:
        uvs = corners @ _AXES[:, 1:].transpose(0, 2, 1) + 0.5
    else:
        uvs = np.broadcast_to(uvs, (len(boxes), SIDES, 4, 2)).copy()
    for number, side in enumerate(sides):
        mapped = uvs[:, number]
        for _ in range(side.quarter_turns):
            mapped[:] = mapped[..., ::-1] * (-1, 1) + (1, 0)
        if side.world_scale > 1:
            # An icon shows the node at the world's origin, which is at a corner of the texture.
            far_edge = np.array([number in (LEFT, BACK), number != BOTTOM])
            mapped[:] = (mapped + far_edge * (side.world_scale - 1)) / side.world_scale
    return quads(corners * scale, np.array([side.tile for side in sides]), uvs, _AXES[:, :1])


def of_sides(faces: Faces, sides: Sequence[int]) -> Faces:
    """Some sides of one cuboid, in the order given."""
    chosen = [2 * side + half for side in sides for half in (0, 1)]
    return Faces(*(array[chosen] for array in faces))


def facing(facedir: int) -> Array:
    """The rotation that a `facedir` stands for."""
    result: Array = turn(X, Z, -90 * (facedir % 4)) @ turn(*_TIPS[facedir // 4])
    return result


@cache
def painted_sides(facedir: int, world_scales: tuple[int, ...]) -> tuple[Side, ...]:
    """Which tile each side of a rotated node shows, and which way up."""
    rotated = _AXES @ facing(facedir)
    sides = []
    for normal, u, v in _AXES:
        tile = int((rotated[:, 0] @ normal).argmax())
        turns = int((np.array([u, -v, -u, v]) @ rotated[tile, 1]).argmax())
        sides.append(Side(tile, 0 if world_scales[tile] else turns, world_scales[tile]))
    return tuple(sides)
