"""The mesh that `model[]` shows."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PIL import Image

from formspec_anim.findings import Problem
from formspec_anim.geometry import Rect, Size
from formspec_anim.meshes import camera, motion
from formspec_anim.meshes.arrays import Array
from formspec_anim.meshes.figure import Figure
from formspec_anim.meshes.loading import load_mesh
from formspec_anim.meshes.mesh import Mesh, Part, framed_bounds, posed
from formspec_anim.meshes.placeholder import Placeholder
from formspec_anim.meshes.raster import VISIBLE_TEXELS, Material, rasterize
from formspec_anim.meshes.skeleton import last_frame, pose, unbinding
from formspec_anim.meshes.tiles import UNBOUND
from formspec_anim.schedule.track import Track
from formspec_anim.textures.store import Textures


class _Model(NamedTuple):
    mesh: Mesh  # with its parts in drawing order
    materials: tuple[Material, ...]
    unbinds: Array
    bounds: tuple[Array, Array]
    bearing: tuple[float, float]
    turn: Track | None
    playback: motion.Playback
    unclipped: Size | None
    problems: tuple[Problem, ...]

    @property
    def tracks(self) -> tuple[Track, ...]:
        return tuple(track for track in (self.turn, self.playback.track) if track)

    def draw(self, size: Size, window: Rect, frames: tuple[int, ...]) -> Image.Image:
        parts = self.mesh.parts
        material_of = np.arange(len(parts)).repeat([len(part.triangles) for part in parts])
        with np.errstate(all="ignore"):
            corners = self._corners((max(size[0], 1), max(size[1], 1)), frames)
        return rasterize(corners, material_of, self.materials, size, window)

    def _corners(self, size: Size, frames: tuple[int, ...]) -> Array:
        pitch, yaw = self.bearing
        if self.turn:
            yaw -= 360 * frames[0] / self.turn.frames
        matrices = pose(self.mesh.joints, self.playback.at(frames[-1] if frames else 0))
        low, high = self.bounds
        away = camera.distance(high - low, size, self.unclipped or size)
        corners = []
        for part in self.mesh.parts:
            points = posed(part, matrices, self.unbinds) - (low + high) / 2
            projected = camera.to_clip_space(points, pitch, yaw, away, size)
            vertices = np.column_stack([projected, part.uvs, np.ones(len(points))])
            corners.append(vertices[part.triangles])
        return np.concatenate(corners)


def model_figure(
    mesh: str,
    skins: Sequence[str],
    textures: Textures,
    *,
    rotation: tuple[float, float],
    continuous: bool,
    frame_range: tuple[float, float] | None,
    frame_speed: float,
    rate: float,
    unclipped: Size | None = None,
) -> Figure:
    """A model with the values of the element's parameters, moving at `rate` frames a second.

    The client does not crop a clipped model: it fits the model into what is left of its box. To
    match it, draw at the clipped size and give the element's whole size as `unclipped`.
    """
    motion.check_rate(rate)
    loaded = load_mesh(mesh, textures.media)
    if isinstance(loaded, Problem):
        return Placeholder((loaded,))
    # The client draws the parts that have no texture first.
    parts = tuple(sorted(loaded.parts, key=lambda part: part.slot < len(skins)))
    slots = sorted({part.slot for part in parts})
    used = [textures.get(skins[slot]) for slot in slots if slot < len(skins)]
    problems = [problem for texture in used for problem in texture.problems]
    if slots[-1] >= len(skins):
        message = f"`{mesh}` takes {slots[-1] + 1} textures, but the model gives {len(skins)}"
        problems.append(Problem("bad-mesh", "warning", message))
    end = last_frame(loaded.joints)
    with np.errstate(all="ignore"):
        unbinds, bounds = unbinding(loaded.joints), framed_bounds(loaded)
    return _Model(
        loaded._replace(parts=parts),
        tuple(_material(part, skins, textures) for part in parts),
        unbinds,
        bounds,
        camera.bearing(rotation),
        motion.turning(rate) if continuous else None,
        motion.playback(frame_range, frame_speed, end, rate, turns=continuous),
        unclipped,
        tuple(dict.fromkeys(problems)),
    )


def _material(part: Part, skins: Sequence[str], textures: Textures) -> Material:
    if part.slot >= len(skins):
        return Material(Image.new("RGBA", (1, 1), part.color), culled=True)
    image = textures.get(skins[part.slot]).image or UNBOUND
    return Material(image, cutoff=VISIBLE_TEXELS, wrap=part.wrap)
