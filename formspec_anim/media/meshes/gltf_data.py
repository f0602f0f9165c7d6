"""A glTF file's container, buffers and accessors."""

import binascii
import json
import struct
from typing import Any

import numpy as np

from formspec_anim.base import limits
from formspec_anim.media.meshes.arrays import Array
from formspec_anim.media.meshes.mesh import MeshError, Tally, finite

_COMPONENTS = {5121: "u1", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}


def whole(value: Any) -> int:
    """Checks that a value can be an index, a count or an offset."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if type(value) is not int or not 0 <= value < 2**32:
        raise MeshError(f"`{str(value)[:40]}` is not an index or a count")
    return value


class GltfFile:
    def __init__(self, data: bytes, tally: Tally) -> None:
        text, self._binary = _split_glb(data) if data.startswith(b"glTF") else (data, None)
        try:
            self.root: Any = json.loads(text)
        except (ValueError, RecursionError) as error:
            raise MeshError(f"its JSON is faulty ({error})") from None
        self._tally = tally
        self._buffers: dict[int, bytes] = {}

    def entry(self, kind: str, index: Any) -> Any:
        entries = self.root.get(kind, [])
        if whole(index) >= len(entries):
            raise MeshError(f"`{kind}` has no entry {index}")
        return entries[whole(index)]

    def floats(self, index: Any, shape: str) -> Array:
        """An accessor's rows. Integers stand for fractions of their range."""
        values = self._values(index, shape)
        return finite(values) if values.dtype.kind == "f" else values / np.iinfo(values.dtype).max

    def integers(self, index: Any, shape: str) -> Array:
        if (values := self._values(index, shape)).dtype.kind == "f":
            raise MeshError(f"accessor {index} must hold integers")
        return values.astype(np.intp)

    def indices(self, index: Any) -> Array:
        values = self.integers(index, "SCALAR")
        if (values == np.iinfo(_component(self.entry("accessors", index))).max).any():
            raise MeshError(f"accessor {index} holds the greatest value of its type as an index")
        return values

    def _values(self, index: Any, shape: str) -> Array:
        accessor = self.entry("accessors", index)
        if accessor["type"] != shape:
            raise MeshError(f"accessor {index} must be of type {shape}")
        count, width, dtype = whole(accessor["count"]), _WIDTHS[shape], _component(accessor)
        self._tally.spend(limits.MESH_VALUES, count * width)
        if "bufferView" in accessor:
            values = self._rows(accessor, count, width, dtype)
        else:
            values = np.zeros((count, width), dtype)
        if sparse := accessor.get("sparse"):
            changed = min(whole(sparse["count"]), count)
            rows = self._rows(sparse["indices"], changed, 1, _component(sparse["indices"]))
            values[rows[:, 0]] = self._rows(sparse["values"], changed, width, dtype)
        return values

    def _rows(self, source: Any, count: int, width: int, dtype: np.dtype[Any]) -> Array:
        view = self.entry("bufferViews", source["bufferView"])
        buffer = self._buffer(whole(view["buffer"]))
        start, length = whole(view.get("byteOffset", 0)), whole(view["byteLength"])
        offset, size = whole(source.get("byteOffset", 0)), width * dtype.itemsize
        stride = whole(view.get("byteStride", size))
        if start + length > len(buffer) or offset + stride * (count - 1) + size > length:
            raise MeshError("its data is cut short")
        strides = (stride, dtype.itemsize)
        return np.ndarray((count, width), dtype, buffer, start + offset, strides).copy()

    def _buffer(self, index: int) -> bytes:
        if index not in self._buffers:
            uri = self.entry("buffers", index).get("uri")
            if uri is None and index == 0 and self._binary is not None:
                return self._binary
            header, _, encoded = (uri or "").partition(",")
            if not (header.startswith("data:") and header.endswith(";base64")):
                raise MeshError("it keeps data in another file, which Luanti never reads")
            self._buffers[index] = binascii.a2b_base64(encoded)
        return self._buffers[index]


def _component(accessor: Any) -> np.dtype[Any]:
    if (name := _COMPONENTS.get(accessor["componentType"])) is None:
        raise MeshError("an accessor holds signed integers or an unknown type")
    return np.dtype(name)


def _split_glb(data: bytes) -> tuple[bytes, bytes | None]:
    """The JSON chunk, and the binary one if there is one."""
    if data[4:12] != struct.pack("<2I", 2, len(data)):
        raise MeshError("it is cut short, or its header gives the wrong version or length")
    chunks: list[bytes] = []
    at = 12
    while len(chunks) < 2 and at + 8 <= len(data):
        (length,) = struct.unpack_from("<I", data, at)
        chunks.append(data[at + 8 : at + 8 + length])
        at += 8 + length
    if not chunks or at > len(data):
        raise MeshError("it is cut short")
    return chunks[0], chunks[1] if len(chunks) == 2 else None
