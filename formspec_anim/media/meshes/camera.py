"""The camera of `model[]`."""

import math

import numpy as np

from formspec_anim.base.geometry import Size, f32
from formspec_anim.media.meshes.arrays import Array, X, Y, Z, turn

_NEAR, _FAR = 1, 3000
_HALF_VIEW = math.tan(math.radians(15))
_STEEPEST = 60
_DEPTH_SCALE = f32((_FAR + _NEAR) / (_FAR - _NEAR))
_DEPTH_SHIFT = f32(2 * _NEAR * _FAR / (_NEAR - _FAR))


def _measured_far() -> float:
    """The far plane as the client recovers it from a single-precision matrix, to size its view.

    That happens with the camera 100 units from the origin. The error is enough to move texel edges.
    """
    away = 100
    shift = f32(f32(away * _DEPTH_SCALE) + _DEPTH_SHIFT)
    return away + f32(away - shift) / (_DEPTH_SCALE - 1)


def distance(extent: Array, size: Size, frame: Size) -> float:
    """How far away a mesh of this extent just fills a viewport of `size`.

    `frame` is the element's size before clipping; it decides whether width or height must fit.
    """
    width, height = float(max(extent[X], extent[Z])), float(extent[Y])
    to_fit = width * size[1] / size[0] if frame[0] * height < frame[1] * width else height
    return to_fit / (2 * _HALF_VIEW * _measured_far() / _FAR) + width / 2


def bearing(rotation: tuple[float, float]) -> tuple[float, float]:
    """The pitch and yaw of the camera for the element's rotation, within the client's bounds."""
    pitch, yaw = (angle if math.isfinite(angle) else 0 for angle in rotation)
    if _STEEPEST < pitch < 360 - _STEEPEST:
        pitch = _STEEPEST if pitch < 90 else -_STEEPEST
    pitch = (pitch + 180) % 360 - 180
    if abs(pitch) > 90:  # over the pole, and down the other side
        pitch, yaw = math.copysign(180, pitch) - pitch, yaw + 180
    return min(max(pitch, -_STEEPEST), _STEEPEST), yaw


def dragged(rotation: tuple[float, float], across: int, down: int) -> tuple[float, float]:
    """The rotation after a drag. The mouse turns a model by a degree for each pixel."""
    pitch, yaw = bearing(rotation)
    return min(max(pitch - down, -_STEEPEST), _STEEPEST), (yaw + across) % 360


def to_clip_space(points: Array, pitch: float, yaw: float, away: float, size: Size) -> Array:
    """Project points for a camera that looks at the origin from `away`."""
    seen = points @ (turn(X, Z, yaw) @ turn(Y, Z, pitch))
    depth = seen[:, Z] + away
    return np.column_stack(
        [
            seen[:, X] * size[1] / (size[0] * _HALF_VIEW),
            seen[:, Y] / _HALF_VIEW,
            depth * _DEPTH_SCALE + _DEPTH_SHIFT,
            depth,
        ]
    )
