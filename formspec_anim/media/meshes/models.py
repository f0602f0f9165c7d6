"""The mesh that `model[]` shows."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from PIL import Image

from formspec_anim.base.findings import Problem
from formspec_anim.base.geometry import Rect, Size
from formspec_anim.media.meshes import camera, motion
from formspec_anim.media.meshes.arrays import Array
from formspec_anim.media.meshes.figure import Figure
from formspec_anim.media.meshes.loading import load_mesh
from formspec_anim.media.meshes.mesh import Mesh, MeshPart, framed_bounds, posed
from formspec_anim.media.meshes.placeholder import Placeholder
from formspec_anim.media.meshes.raster import VISIBLE_TEXELS, Material, rasterize
from formspec_anim.media.meshes.skeleton import last_frame, pose, unbinding
from formspec_anim.media.meshes.tiles import UNBOUND
from formspec_anim.media.textures.store import Textures
from formspec_anim.schedule.track import Track


class _Staging(NamedTuple):
    bearing: tuple[float, float]
    turn: Track | None
    playback: motion.ModelTracks
    unclipped: Size | None


class _Model:
    def __init__(
        self,
        mesh: Mesh,
        images: Mapping[int, Image.Image],
        staging: _Staging,
        problems: tuple[Problem, ...],
    ) -> None:
        self.tracks = tuple(track for track in (staging.turn, staging.playback.track) if track)
        self.problems = problems
        self._staging, self._joints = staging, mesh.joints
        # The client draws the parts that have no texture first.
        self._parts = sorted(mesh.parts, key=lambda part: part.slot in images)
        self._materials = [_material(part, images.get(part.slot)) for part in self._parts]
        with np.errstate(all="ignore"):
            self._unbinds, (low, high) = unbinding(mesh.joints), framed_bounds(mesh)
            self._centre, self._extent = (low + high) / 2, high - low

    def draw(self, size: Size, window: Rect, frames: tuple[int, ...]) -> Image.Image:
        counts = [len(part.triangles) for part in self._parts]
        with np.errstate(all="ignore"):
            corners = self._corners((max(size[0], 1), max(size[1], 1)), frames)
        return rasterize(
            corners, np.arange(len(counts)).repeat(counts), self._materials, size, window
        )

    def _corners(self, size: Size, frames: tuple[int, ...]) -> Array:
        (pitch, yaw), turn, playback, unclipped = self._staging
        if turn:
            yaw -= 360 * frames[0] / turn.frames
        matrices = pose(self._joints, playback.at(frames[-1] if playback.track else 0))
        moves = self._unbinds @ matrices
        away = camera.distance(self._extent, size, unclipped or size)
        corners = []
        for part in self._parts:
            points = posed(part, matrices, moves) - self._centre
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
    loaded = load_mesh(mesh, textures.media)
    if isinstance(loaded, Problem):
        return Placeholder((loaded,))
    slots = sorted({part.slot for part in loaded.parts})
    used = {slot: textures.get(skins[slot]) for slot in slots if slot < len(skins)}
    problems = [problem for texture in used.values() for problem in texture.problems]
    problems += filter(None, [lacking_textures(mesh, loaded, len(skins))])
    end = last_frame(loaded.joints)
    staging = _Staging(
        camera.bearing(rotation),
        motion.turning(rate) if continuous else None,
        motion.playback(frame_range, frame_speed, end, rate, turns=continuous),
        unclipped,
    )
    images = {slot: texture.image or UNBOUND for slot, texture in used.items()}
    return _Model(loaded, images, staging, tuple(dict.fromkeys(problems)))


def lacking_textures(name: str, mesh: Mesh, given: int) -> Problem | None:
    if (needed := max(part.slot for part in mesh.parts) + 1) <= given:
        return None
    message = f"`{name}` takes {needed} textures, but the model gives {given}"
    return Problem("bad-mesh", "warning", message, help="give one for each material, with commas")


def _material(part: MeshPart, image: Image.Image | None) -> Material:
    if image is None:
        return Material(Image.new("RGBA", (1, 1), part.color), culled=True)
    return Material(image, cutoff=VISIBLE_TEXELS, wrap=part.wrap)
