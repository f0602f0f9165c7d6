"""Blitz3D .b3d files: nested chunks, each a four-letter tag and a length."""

import struct
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from formspec_anim.base import limits
from formspec_anim.base.color import WHITE, Color
from formspec_anim.media.meshes import mesh
from formspec_anim.media.meshes.arrays import Array, transformed, unit
from formspec_anim.media.meshes.skeleton import Joint, Keys, keyframes

_WEIGHT = np.dtype([("vertex", "<u4"), ("weight", "<f4")])
_SECOND_UV_SET = 65536


class _Chunk:
    def __init__(self, data: bytes, start: int, end: int) -> None:
        self._data, self._at, self._end = data, start, end

    def __bool__(self) -> bool:
        return self._at < self._end

    def _take(self, length: int) -> int:
        start = self._at
        if not 0 <= length <= self._end - start:
            raise mesh.MeshError(f"it is cut short or damaged at byte {start:,}")
        self._at += length
        return start

    def unpack(self, layout: str) -> tuple[Any, ...]:
        layout = f"<{layout}"
        return struct.unpack_from(layout, self._data, self._take(struct.calcsize(layout)))

    def skip_name(self) -> None:
        end = self._data.find(0, self._at, self._end)
        self._take((self._end if end < 0 else end) + 1 - self._at)

    def records(self, dtype: Any, width: int = 1) -> Array:
        """Reads the rest of the chunk, as rows of `width` values."""
        size = np.dtype(dtype).itemsize * width
        count = -((self._at - self._end) // size)
        start = self._take(count * size)
        return np.frombuffer(self._data, dtype, count * width, start).reshape(count, width)

    def child(self) -> tuple[bytes, "_Chunk"]:
        tag, length = self.unpack("4si")
        start = self._take(length)
        return tag, _Chunk(self._data, start, start + length)

    def children(self) -> Iterator[tuple[bytes, "_Chunk"]]:
        while self:
            yield self.child()


class _Texture(NamedTuple):
    flags: int
    scale: tuple[float, float]


class _Brush(NamedTuple):
    color: Color = WHITE
    scale: tuple[float, float] = (1, 1)


class _Vertices(NamedTuple):
    """The vertices of a MESH chunk."""

    positions: Array
    normals: Array | None
    uvs: Array
    copies: Array  # the number of each one's latest copy in a part, counted over all parts, or -1


_NO_VERTICES = _Vertices(np.zeros((0, 3)), None, np.zeros((0, 2)), np.zeros(0, np.intp))


def read_b3d(data: bytes) -> mesh.Mesh:
    if not data.startswith(b"BB3D"):
        raise mesh.MeshError("it does not start with `BB3D`")
    _, body = _Chunk(data, 0, len(data)).child()
    body.unpack("i")  # the version
    return _B3dReader().read(body)


class _B3dReader:
    def __init__(self) -> None:
        self._textures: list[_Texture] = []
        self._brushes: list[_Brush] = []
        self._joints: list[Joint] = []
        self._matrices: list[Array] = []
        self._keyed: set[int] = set()
        self._parts: list[mesh.MeshPart] = []
        self._vertices = _NO_VERTICES
        self._copied = 0
        self._weights: list[tuple[Array, Array, Array]] = []
        self._tally = mesh.Tally()

    def read(self, body: _Chunk) -> mesh.Mesh:
        # A stack, since nodes may nest deeper than Python recurses.
        stack: list[tuple[_Chunk, int | None]] = [(body, None)]
        while stack:
            parent, joint = stack[-1]
            if not parent:
                stack.pop()
                continue
            tag, chunk = parent.child()
            match tag, joint:
                case b"NODE", _:
                    stack.append((chunk, self._read_node(chunk, joint)))
                case b"TEXS", None:
                    self._read_textures(chunk)
                case b"BRUS", None:
                    self._read_brushes(chunk)
                case b"MESH", int(number):
                    self._read_mesh(chunk, number)
                case b"BONE", int(number):
                    self._read_bone(chunk, number)
                case b"KEYS", int(number):
                    self._read_keys(chunk, number)
        return mesh.scaled_if_animated(self._skinned_parts(), self._joints)

    def _read_textures(self, chunk: _Chunk) -> None:
        while chunk:
            limits.MESH_PARTS.enforce(len(self._textures) + 1, "it")
            chunk.skip_name()
            flags, *scale = chunk.unpack("i12x2f4x")
            self._textures.append(_Texture(flags, (scale[0], scale[1])))

    def _read_brushes(self, chunk: _Chunk) -> None:
        (layers,) = chunk.unpack("I")
        while chunk:
            limits.MESH_PARTS.enforce(len(self._brushes) + 1, "it")
            chunk.skip_name()
            color = np.nan_to_num(chunk.unpack("3f16x")).clip(0, 1) * 255
            numbers = chunk.unpack(f"{min(layers, 4)}i{4 * max(layers - 4, 0)}x")
            textures = [self._textures[n] for n in numbers if 0 <= n < len(self._textures)]
            if len(textures) > 1 and textures[0].flags & _SECOND_UV_SET:
                del textures[0]
            scale = textures[0].scale if textures else (1, 1)
            self._brushes.append(_Brush(Color(*map(round, color.tolist())), scale))

    def _read_node(self, chunk: _Chunk, parent: int | None) -> int:
        limits.MESH_PARTS.enforce(len(self._joints) + 1, "it")
        chunk.skip_name()
        numbers = mesh.finite(np.array(chunk.unpack("10f")))
        joint = Joint(parent, (numbers[:3], mesh.quaternions(numbers[6:]), numbers[3:6]))
        local = joint.local()
        self._matrices.append(local if parent is None else local @ self._matrices[parent])
        self._joints.append(joint)
        return len(self._joints) - 1

    def _read_mesh(self, outer: _Chunk, joint: int) -> None:
        self._brush(*outer.unpack("i"))
        self._vertices = _NO_VERTICES
        for tag, chunk in outer.children():
            if tag == b"VRTS":
                self._read_vertices(chunk, self._matrices[joint])
            elif tag == b"TRIS":
                self._read_triangles(chunk)

    def _brush(self, number: int) -> _Brush:
        if not -1 <= number < len(self._brushes):
            raise mesh.MeshError(f"it has no brush {number}")
        return _Brush() if number == -1 else self._brushes[number]

    def _read_vertices(self, chunk: _Chunk, matrix: Array) -> None:
        flags, sets, set_size = chunk.unpack("3I")
        if sets > 2 or set_size > 3:
            raise mesh.MeshError("its vertices have too many texture coordinates")
        uv_start = 3 + 3 * (flags & 1) + 2 * (flags & 2)
        rows = chunk.records("<f4", uv_start + sets * set_size)
        limits.MESH_VERTICES.enforce(len(rows), "it")
        self._vertices = _Vertices(
            transformed(mesh.finite(rows[:, :3]), matrix),
            unit(mesh.lenient(rows[:, 3:6]) @ matrix[:3, :3]) if flags & 1 else None,
            mesh.lenient(rows[:, uv_start:][:, :2])
            if sets and set_size > 1
            else np.zeros((len(rows), 2)),
            np.full(len(rows), -1),
        )

    def _read_triangles(self, chunk: _Chunk) -> None:
        brush = self._brush(*chunk.unpack("i"))
        corners, vertices = chunk.records("<u4", 3), self._vertices
        if corners.size and corners.max() >= len(vertices.positions):
            raise mesh.MeshError("a triangle names a vertex that is not there")
        ordered = np.sort(corners, axis=None).astype(np.intp)
        used = ordered[np.diff(ordered, prepend=-1) > 0]
        self._tally.spend(limits.MESH_PARTS, 1)
        self._tally.spend(limits.MESH_VERTICES, len(used))
        self._tally.spend(limits.MESH_TRIANGLES, len(corners))
        vertices.copies[used] = self._copied + np.arange(len(used))
        self._copied += len(used)
        positions, triangles = vertices.positions[used], np.searchsorted(used, corners)
        normals = (
            mesh.smooth_normals(positions, triangles)
            if vertices.normals is None
            else vertices.normals[used]
        )
        uvs = mesh.lenient(vertices.uvs[used] * brush.scale)
        slot = len(self._parts)
        self._parts.append(
            mesh.MeshPart(positions, normals, uvs, triangles, slot, color=brush.color)
        )

    def _read_bone(self, chunk: _Chunk, joint: int) -> None:
        if not len(rows := chunk.records(_WEIGHT)[:, 0]):
            return
        limits.MESH_PARTS.enforce(len(self._weights) + 1, "it")
        if rows["vertex"].max() >= len(self._vertices.copies):
            raise mesh.MeshError("a bone names a vertex that is not there")
        copies = self._vertices.copies[rows["vertex"]]
        self._weights.append((copies, np.full(len(rows), joint), mesh.finite(rows["weight"])))

    def _read_keys(self, chunk: _Chunk, joint: int) -> None:
        if joint in self._keyed:
            return  # the client plays only a node's first KEYS
        self._keyed.add(joint)
        (flags,) = chunk.unpack("i")
        widths = [3 * (flags & 1), 3 * (flags >> 1 & 1), 4 * (flags >> 2 & 1)]
        rows = chunk.records("<f4", 1 + sum(widths))
        times = np.maximum(rows[:, 0].view("<i4"), 1) - 1.0
        position, scale, rotation = np.split(
            mesh.finite(rows[:, 1:]), np.cumsum(widths[:2]), axis=1
        )
        keys: list[Keys | None] = [
            keyframes(times, mesh.quaternions(values) if values is rotation else values)
            if values.size
            else None
            for values in (position, rotation, scale)
        ]
        self._joints[joint] = self._joints[joint]._replace(keys=tuple(keys))

    def _skinned_parts(self) -> tuple[mesh.MeshPart, ...]:
        if not self._weights:
            return tuple(self._parts)
        copies, joints, weights = (
            np.concatenate(each) for each in zip(*self._weights, strict=True)
        )
        order = np.argsort(copies, kind="stable")
        copies, joints, weights = copies[order], joints[order], weights[order]
        parts, start = [], 0
        for part in self._parts:
            count = len(part.positions)
            own = slice(*np.searchsorted(copies, [start, start + count]))
            skin = mesh.skin_of(count, copies[own] - start, joints[own], weights[own])
            parts.append(part._replace(skin=skin))
            start += count
        return tuple(parts)
