"""A mesh as the loaders leave it: left-handed, y up, with clockwise front faces."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from formspec_anim.base import limits
from formspec_anim.base.color import WHITE, Color
from formspec_anim.base.errors import FormspecError
from formspec_anim.media.meshes.arrays import Array, ranks, transformed, unit
from formspec_anim.media.meshes.raster import Wrap
from formspec_anim.media.meshes.skeleton import Joint, pose, unbinding

_JOINTS_PER_VERTEX = 4
_BOX_CORNERS = np.array(list(product((False, True), repeat=3)))


class MeshError(FormspecError):
    """A mesh file is faulty. The message completes "cannot load the mesh: ..."."""


class Skin(NamedTuple):
    joints: Array  # (vertex, 4)
    weights: Array  # (vertex, 4); they add up to 1, or to 0 for a vertex that stays in place


class MeshPart(NamedTuple):
    """The triangles of a mesh that one texture covers."""

    positions: Array
    normals: Array
    uvs: Array
    triangles: Array  # (n, 3) vertex numbers
    slot: int  # which of the textures it takes
    wrap: tuple[Wrap, Wrap] = ("repeat", "repeat")
    color: Color = WHITE  # shown only when it gets no texture
    joint: int | None = None  # carries it as a rigid whole
    skin: Skin | None = None


class Mesh(NamedTuple):
    parts: tuple[MeshPart, ...]
    joints: tuple[Joint, ...] = ()
    units_per_node: int = 1


class Tally:
    """Counts what a loader has made, since a small file can ask for the same data many times."""

    def __init__(self) -> None:
        self._spent: dict[limits.Limit, int] = {}

    def spend(self, limit: limits.Limit, amount: int) -> None:
        self._spent[limit] = self._spent.get(limit, 0) + amount
        limit.enforce(self._spent[limit], "it")


def finite(values: Array) -> Array:
    """Widens a file's single-precision numbers for arithmetic. They must be finite."""
    if not np.isfinite(narrow := values.astype(np.float32)).all():
        raise MeshError("it holds a number that is not finite")
    return narrow.astype(np.float64)


def lenient(values: Array) -> Array:
    """Like `finite`, but a bad number becomes 0: exporters leave such normals and UVs."""
    return finite(np.nan_to_num(values.astype(np.float32), posinf=0, neginf=0))


def quaternions(stored: Array) -> Array:
    """Converts the rotations of a .b3d or .x file, which has w first and turns the other way."""
    result: Array = stored[..., [1, 2, 3, 0]] * (-1, -1, -1, 1)
    return result


def scaled_if_animated(parts: Sequence[MeshPart], joints: Sequence[Joint]) -> Mesh:
    """Scales a .b3d or .x mesh that can move: it has ten units to a node."""
    animated = any(part.skin for part in parts) or any(any(joint.keys) for joint in joints)
    return Mesh(tuple(parts), tuple(joints), 10 if animated else 1)


def skin_of(count: int, vertices: Array, joints: Array, weights: Array) -> Skin | None:
    """Keep the four strongest of each vertex's weights."""
    order = np.lexsort((-weights, vertices))
    order = order[weights[order] > 0]
    if not len(order):
        return None
    rank = ranks(vertices[order])
    order, rank = order[rank < _JOINTS_PER_VERTEX], rank[rank < _JOINTS_PER_VERTEX]
    shape = (count, _JOINTS_PER_VERTEX)
    skin = Skin(np.zeros(shape, np.intp), np.zeros(shape))
    skin.joints[vertices[order], rank] = joints[order]
    skin.weights[vertices[order], rank] = weights[order]
    totals = skin.weights.sum(axis=1, keepdims=True)
    return skin._replace(weights=skin.weights / np.where(totals > 1e-6, totals, np.inf))


def face_normals(positions: Array, triangles: Array) -> Array:
    first, second, third = positions[triangles.T]
    return unit(np.cross(second - first, third - first))


def smooth_normals(positions: Array, triangles: Array) -> Array:
    sums = np.zeros_like(positions)
    np.add.at(sums, triangles, face_normals(positions, triangles)[:, None])
    return unit(sums)


def rest_surfaces(mesh: Mesh) -> list[tuple[Array, Array]]:
    """Each part's positions and normals as a node shows them: in place, but not skinned."""
    matrices = pose(mesh.joints)
    surfaces = []
    for part in mesh.parts:
        matrix = np.eye(4) if part.joint is None else matrices[part.joint]
        surfaces.append((transformed(part.positions, matrix), unit(part.normals @ matrix[:3, :3])))
    # The client judges a mesh's normals by the first of each part.
    if all(normals[0].any() for _, normals in surfaces if len(normals)):
        return surfaces
    return [
        (positions, smooth_normals(positions, part.triangles))
        for part, (positions, _) in zip(mesh.parts, surfaces, strict=True)
    ]


def posed(part: MeshPart, matrices: Array, moves: Array) -> Array:
    """Where a part's vertices are in a pose. `moves` takes skinned ones there from the rest."""
    if part.joint is not None:
        return transformed(part.positions, matrices[part.joint])
    if part.skin is None:
        return part.positions
    result: Array = part.positions * ~part.skin.weights.any(axis=1, keepdims=True)
    for joints, weights in zip(part.skin.joints.T, part.skin.weights.T, strict=True):
        if weights.any():
            result += _each_transformed(part.positions, moves[joints]) * weights[:, None]
    return result


def framed_bounds(mesh: Mesh) -> tuple[Array, Array]:
    """The least and greatest corner of the box that the client's camera is aimed at.

    It is looser than the vertices. Each joint adds the box of its vertices in its own space, or
    its origin if it has none, and a rigid part counts both before and after its joint moves it.
    """
    matrices, unbinds = pose(mesh.joints), unbinding(mesh.joints)
    lows, highs = np.full((2, len(matrices), 3), np.inf) * [[[1]], [[-1]]]
    fixed, moved = [], []
    for part in mesh.parts:
        if part.skin is None:
            fixed.append(part.positions)
        else:
            fixed.append(part.positions[~part.skin.weights.any(axis=1)])
            for joints, weights in zip(part.skin.joints.T, part.skin.weights.T, strict=True):
                held = weights > 1e-6
                local = _each_transformed(part.positions[held], unbinds[joints[held]])
                np.minimum.at(lows, joints[held], local)
                np.maximum.at(highs, joints[held], local)
        if part.joint is not None and len(part.positions):
            moved.append(transformed(_corners(*_extremes([part.positions])), matrices[part.joint]))
    idle = np.isinf(lows)
    lows[idle] = highs[idle] = 0
    moved += map(transformed, map(_corners, lows, highs), matrices)
    return _extremes([*fixed, *moved] if any(map(len, fixed)) else [np.zeros((1, 3)), *moved])


def _each_transformed(points: Array, matrices: Array) -> Array:
    result: Array = (points[:, :, None] * matrices[:, :3, :3]).sum(axis=1) + matrices[:, 3, :3]
    return result


def _extremes(groups: Sequence[Array]) -> tuple[Array, Array]:
    points = np.concatenate(groups)
    return points.min(axis=0), points.max(axis=0)


def _corners(low: Array, high: Array) -> Array:
    return np.where(_BOX_CORNERS, high, low)
