"""The small picture of a node that stands for it in an inventory."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PIL import Image

from formspec_anim.base import limits
from formspec_anim.base.color import Color
from formspec_anim.base.errors import LimitError
from formspec_anim.base.findings import Problem
from formspec_anim.base.geometry import Rect, Size
from formspec_anim.media.meshes import shapes
from formspec_anim.media.meshes.arrays import Array, X, Y, Z, turn, unit
from formspec_anim.media.meshes.cuboids import Faces
from formspec_anim.media.meshes.figure import Figure
from formspec_anim.media.meshes.loading import load_mesh, too_large
from formspec_anim.media.meshes.node import NodeDefinition, NodeGeometry, NodeTile, read_node
from formspec_anim.media.meshes.placeholder import Placeholder
from formspec_anim.media.meshes.raster import (
    EVERY_TEXEL,
    HALF_OPAQUE_TEXELS,
    VISIBLE_TEXELS,
    Material,
    rasterize,
)
from formspec_anim.media.meshes.tiles import load_flipbook
from formspec_anim.media.meshes.tint import item_color
from formspec_anim.media.scene.items import ItemDef, ItemStack
from formspec_anim.media.textures.store import Textures

_VIEW = turn(X, Z, -45) @ turn(Y, Z, -30)
_NODE_ZOOM = 1.2
_TO_LIGHT = 0.7 * unit(np.array([0.6, 1.2, -0.4]))
_AMBIENT = 0.5
# The client applies its projection, 101 units deep, twice. That sets the depth buffer's precision.
_DEPTH = 101
_CUTOFFS = {"opaque": EVERY_TEXEL, "clip": HALF_OPAQUE_TEXELS, "blend": VISIBLE_TEXELS}
_TWO_SIDED = ("torchlike", "signlike", "raillike")
_EXTRUDED = ("plantlike", "plantlike_rooted", "airlike")
_NO_TEXTURE = "no_texture.png"


class _Shape(NamedTuple):
    corners: Array  # as `Triangles.corners`
    tiles: Array


class _Coat(NamedTuple):
    """One tile, on all the triangles that have its number."""

    number: int
    tile: NodeTile
    overlay: bool = False
    recessed: bool = False


class _Icon:
    def __init__(
        self,
        node: NodeDefinition,
        shape: _Shape,
        coats: list[_Coat],
        color: Color,
        textures: Textures,
    ) -> None:
        books = [load_flipbook(coat.tile, textures) for coat in coats]
        problems = [*node.problems, *(problem for book in books for problem in book.problems)]
        self.tracks = tuple(dict.fromkeys(book.track for book in books if book.track))
        self.problems = tuple(dict.fromkeys(problems))
        self._shape, self._color = shape, color
        self._coats = tuple(zip(coats, books, strict=True))
        self._alpha = "clip" if node.build.drawtype == "airlike" else node.alpha

    def draw(self, size: Size, window: Rect, frames: tuple[int, ...]) -> Image.Image:
        shown = dict(zip(self.tracks, frames, strict=True))
        materials = [self._material(coat, book.frame(shown)) for coat, book in self._coats]
        triangles, material_of = self._drawing_order()
        corners = self._shape.corners[triangles]
        return rasterize(
            corners, material_of, materials, size, window, blend=self._alpha == "blend"
        )

    def _material(self, coat: _Coat, image: Image.Image) -> Material:
        across, down = coat.tile.repeats
        return Material(
            image,
            coat.tile.color or self._color,
            _CUTOFFS["clip" if coat.overlay and self._alpha == "opaque" else self._alpha],
            ("repeat" if across else "clamp", "repeat" if down else "clamp"),
            coat.tile.culled,
            coat.recessed,
        )

    def _drawing_order(self) -> tuple[Array, Array]:
        """Each triangle once per coat, and that coat's number.

        The client draws in batches of one material, in which still textures of one size count as
        one. Only a translucent node shows that order; the others keep theirs, and so share more.
        """
        numbers = np.array([coat.number for coat, _ in self._coats], np.intp)
        triangles, coats = np.nonzero(self._shape.tiles[:, None] == numbers)
        batches = [
            (coat.overlay, coat.recessed, coat.tile._replace(name=""), book.image.size)
            if book.track is None
            else (coat.overlay, coat.recessed, coat.tile)
            for coat, book in self._coats
        ]
        batch = np.array([batches.index(each) for each in batches], np.intp)
        overlay = np.array([coat.overlay for coat, _ in self._coats], bool)
        keys = (batch[coats], overlay[coats]) if self._alpha == "blend" else (overlay[coats],)
        order = np.lexsort(keys)
        return triangles[order], coats[order]


def node_icon(item: ItemDef, stack: ItemStack, textures: Textures) -> Figure:
    """The icon of an item of type "node" that has no inventory image."""
    try:
        node = read_node(item, stack.name)
        if node.build.drawtype in _EXTRUDED:
            shape, coats = _extruded(node, textures)
        elif node.build.drawtype == "mesh":
            mesh = load_mesh(node.mesh, textures.media)
            if isinstance(mesh, Problem):
                return Placeholder((*node.problems, mesh))
            shape = _project(shapes.mesh_shape(node.build, mesh), _VIEW, _NODE_ZOOM)
            coats = _coats(node, shape)
        else:
            shape = _built(node.build)
            coats = _coats(node, shape)
    except LimitError as error:
        return Placeholder((too_large(error),))
    return _Icon(node, shape, coats, item_color(item, stack, textures), textures)


@lru_cache(maxsize=64)
def _built(build: NodeGeometry) -> _Shape:
    return _project(shapes.SHAPES[build.drawtype](build), _VIEW, _NODE_ZOOM)


def _project(faces: Faces, view: Array, zoom: float) -> _Shape:
    corners = np.ones((len(faces.tiles), 3, 7))
    corners[..., :3] = faces.positions @ view * zoom
    corners[..., Z] = (corners[..., Z] / _DEPTH + 1) / _DEPTH
    corners[..., 4:6] = faces.uvs
    lit = np.minimum(_AMBIENT + abs(unit(faces.normals) @ (view @ _TO_LIGHT)), 1)
    corners[..., 6] = np.where(faces.normals.any(axis=-1), lit, 1)
    return _Shape(corners, faces.tiles)


def _coats(node: NodeDefinition, shape: _Shape) -> list[_Coat]:
    drawtype = node.build.drawtype
    coats = []
    for number in dict.fromkeys(shape.tiles.tolist()):
        if number >= shapes.SPECIAL:
            if (special := node.specials[number - shapes.SPECIAL]).name:
                coats.append(_Coat(number, special))
            continue
        tile, overlay = node.tiles[number], node.overlays[number]
        culled = drawtype == "normal" or (
            tile.culled and bool(tile.name) and drawtype not in _TWO_SIDED
        )
        # A mesh's materials may overlap each other, so there the client recesses them all.
        rivals = node.overlays if drawtype == "mesh" else [overlay]
        base = tile._replace(name=tile.name or _NO_TEXTURE, culled=culled)
        coats.append(_Coat(number, base, recessed=any(rival.name for rival in rivals)))
        if overlay.name:
            coats.append(_Coat(number, overlay._replace(culled=culled), overlay=True))
    return coats


def _extruded(node: NodeDefinition, textures: Textures) -> tuple[_Shape, list[_Coat]]:
    view, tile, cover = _VIEW, node.specials[0], NodeTile()
    if node.build.drawtype == "airlike":
        view, tile = np.eye(3), NodeTile("no_texture_airlike.png")
    elif node.build.drawtype == "plantlike":
        tile, cover = node.tiles[0], node.overlays[0]
        if not cover.name or load_flipbook(cover, textures).track is None:
            # The client takes a still overlay's texture from the second tile.
            cover = NodeTile(node.tiles[1].name, cover.color if cover.name else None)
    layers = [tile._replace(name=tile.name or _NO_TEXTURE), *([cover] if cover.name else [])]
    coats = [
        _Coat(0, layer._replace(culled=True, repeats=(False, False)), overlay=bool(number))
        for number, layer in enumerate(layers)
    ]
    grid = shapes.extrusion_grid(load_flipbook(layers[0], textures).frame_size)
    limits.MESH_TRIANGLES.enforce(4 * sum(grid), f"the extrusion of `{tile.name}`")
    return _project(shapes.extruded(grid), view, 1), coats
