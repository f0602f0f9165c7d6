"""Wavefront .obj files."""

import re
from typing import NamedTuple

import numpy as np

from formspec_anim.base import limits
from formspec_anim.base.color import Color
from formspec_anim.base.numbers import to_float, to_int
from formspec_anim.media.meshes import mesh

_LINE = re.compile(r"[^\r\n]+")
_UNTEXTURED = Color(204, 204, 204)

_Vector = tuple[float, ...]


class _Group(NamedTuple):
    name: str
    vertices: dict[tuple[_Vector, _Vector, _Vector | None], int]
    triangles: list[tuple[int, int, int]]


def read_obj(data: bytes) -> mesh.Mesh:
    reader = _ObjReader()
    for line in _LINE.finditer(data.decode("latin-1")):
        # The cap bounds a line's memory. A face that reaches it is past the limit anyway.
        if words := line[0].split(maxsplit=limits.MESH_TRIANGLES.most + 3):
            reader.read(words[0], words[1:])
    groups = [group for group in reader.groups if group.triangles]
    return mesh.Mesh(tuple(_part(group, slot) for slot, group in enumerate(groups)))


class _ObjReader:
    def __init__(self) -> None:
        self.groups = [_Group("", {}, [])]
        self._current = self.groups[0]
        self._lists: dict[str, list[_Vector]] = {"v": [], "vt": [], "vn": []}
        self._group_name = self._material_name = ""
        self._renamed = False
        self._tally = mesh.Tally()

    def read(self, keyword: str, words: list[str]) -> None:
        if (vectors := self._lists.get(keyword)) is not None:
            limits.MESH_VERTICES.enforce(len(vectors) + 1, "it")
            vectors.append(tuple(map(_number, [*words, "0", "0", "0"][:3])))
        elif keyword == "f":
            self._face(words)
        elif keyword == "g":
            self._group_name, self._renamed = words[0] if words else "default", True
        elif keyword == "usemtl":
            self._material_name, self._renamed = words[0] if words else "", True

    def _switch_group(self) -> None:
        """Starts or resumes a part: at `g`, and after the first group at every `usemtl`."""
        known = (group for group in self.groups if group.name == self._group_name)
        if not self._material_name and (group := next(known, None)):
            self._current = group
        elif self._group_name:
            self._tally.spend(limits.MESH_PARTS, 1)
            self._current = _Group(self._group_name, {}, [])
            self.groups.append(self._current)

    def _face(self, words: list[str]) -> None:
        if self._renamed:
            self._switch_group()
            self._renamed = False
        if len(words) < 3:
            raise mesh.MeshError("a face has fewer than three corners")
        self._tally.spend(limits.MESH_TRIANGLES, len(words) - 2)
        first, *rest = map(self._corner, words)
        fan = zip(rest[1:], rest, [first] * len(rest), strict=False)
        self._current.triangles.extend(corners for corners in fan if len(set(corners)) == 3)

    def _corner(self, word: str) -> int:
        position, uv, normal = map(_entry, self._lists.values(), f"{word}//".split("/", 3))
        if position is None:
            raise mesh.MeshError(f"the corner `{word[:40]}` names a vertex that is not there")
        vertices = self._current.vertices
        return vertices.setdefault((position, uv or (0, 1, 0), normal), len(vertices))


def _number(word: str) -> float:
    try:
        return float(word)
    except ValueError:
        return to_float(word)


def _entry(vectors: list[_Vector], digits: str) -> _Vector | None:
    """The vector that an index names. Indices count from 1, or back from the end."""
    number = int(digits) if digits.isdecimal() and len(digits) < 10 else to_int(digits)
    return vectors[number - (number > 0)] if 0 < abs(number) <= len(vectors) else None


def _part(group: _Group, slot: int) -> mesh.MeshPart:
    listed_positions, listed_uvs, listed_normals = zip(*group.vertices, strict=True)
    mirror = (-1, 1, 1)
    positions = mesh.finite(np.array(listed_positions)) * mirror
    uvs = mesh.lenient(mesh.lenient(np.array(listed_uvs)[:, :2]) * (1, -1) + (0, 1))
    triangles = np.array(group.triangles)
    if None in listed_normals:
        # A vertex that faces share takes the normal of the last.
        normals = np.zeros_like(positions)
        normals[triangles.ravel()] = mesh.face_normals(positions, triangles).repeat(3, axis=0)
    else:
        normals = mesh.lenient(np.array(listed_normals)) * mirror
    return mesh.MeshPart(positions, normals, uvs, triangles, slot, color=_UNTEXTURED)
