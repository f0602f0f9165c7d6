"""Joints, their keyframes, and the matrices of a pose."""

import math
from collections.abc import Sequence
from operator import mul
from typing import NamedTuple

import numpy as np

from formspec_anim.media.meshes.arrays import Array

# A pose takes many small sums, which plain numbers do faster than arrays.
_Vector = list[float]


class Keys(NamedTuple):
    """One property of a joint over time."""

    times: Array  # rising
    values: Array
    smooth: bool = True

    def at(self, time: float) -> _Vector:
        later = int(self.times.searchsorted(time))
        before: _Vector = self.values[max(later - 1, 0)].tolist()
        if later in (0, len(self.times)) or not self.smooth:
            return before
        start, end = self.times[later - 1 : later + 1].tolist()
        share, after = (time - start) / (end - start), self.values[later].tolist()
        if len(before) == 4:
            return _slerp(before, after, share)
        return [a + (b - a) * share for a, b in zip(before, after, strict=True)]


def keyframes(times: Array, values: Array, *, smooth: bool = True) -> Keys | None:
    """Keys without those that are out of order, or None if there are none."""
    if not len(times):
        return None
    rising = np.concatenate([[True], times[1:] > np.maximum.accumulate(times)[:-1]])
    return Keys(times[rising], values[rising], smooth)


class Joint(NamedTuple):
    parent: int | None  # always an earlier joint
    rest: tuple[Array, ...]  # translation, rotation as a quaternion (x, y, z, w), and scale
    keys: tuple[Keys | None, ...] = (None, None, None)  # for the same three
    matrix: Array | None = None  # takes the place of `rest`, unless keys move the joint
    unbind: Array | None = None  # from the mesh into the joint; the inverse of the rest by default

    def with_keys(self, place: int, keys: Keys | None) -> "Joint":
        return self._replace(keys=(*self.keys[:place], keys, *self.keys[place + 1 :]))

    def local(self, frame: float | None = None) -> Array:
        """Its matrix at a frame, or at rest."""
        if self.matrix is not None and (frame is None or not any(self.keys)):
            return self.matrix
        translation, rotation, scale = (
            rest.tolist() if keys is None or frame is None else keys.at(frame)
            for rest, keys in zip(self.rest, self.keys, strict=True)
        )
        x, y, z, w = _unit(rotation)
        matrix = np.array(
            [
                (1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w), 0),
                (2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w), 0),
                (2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y), 0),
                (*translation, 1),
            ]
        )
        matrix[:3] *= np.array(scale)[:, None]
        return matrix


def pose(joints: Sequence[Joint], frame: float | None = None) -> Array:
    """Each joint's matrix into the mesh's space, at a frame or at rest."""
    matrices = np.empty((len(joints), 4, 4))
    for number, joint in enumerate(joints):
        local = joint.local(frame)
        matrices[number] = local if joint.parent is None else local @ matrices[joint.parent]
    return matrices


def unbinding(joints: Sequence[Joint]) -> Array:
    """Each joint's matrix from the mesh's space into its own."""
    matrices = pose(joints)
    regular = abs(np.linalg.det(matrices)) > 1e-30
    matrices[regular] = np.linalg.inv(matrices[regular])
    for number, joint in enumerate(joints):
        if joint.unbind is not None:
            matrices[number] = joint.unbind
    return matrices


def last_frame(joints: Sequence[Joint]) -> float:
    return max([0.0, *(float(keys.times[-1]) for joint in joints for keys in joint.keys if keys)])


def _unit(quaternion: _Vector) -> _Vector:
    x, y, z, w = quaternion
    length = math.sqrt(x * x + y * y + z * z + w * w) or 1
    return [x / length, y / length, z / length, w / length]


def _slerp(start: _Vector, end: _Vector, share: float) -> _Vector:
    cosine = sum(map(mul, start, end))
    if cosine < 0:
        start, cosine = [-each for each in start], -cosine
    weights = 1 - share, share
    if cosine <= 0.999:
        angle = math.acos(cosine)
        weights = math.sin(angle * weights[0]), math.sin(angle * weights[1])
    return _unit([a * weights[0] + b * weights[1] for a, b in zip(start, end, strict=True)])
