"""The syntax of a DirectX .x file, text or binary: nested objects that hold numbers."""

import re
import struct
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from formspec_anim.base import limits
from formspec_anim.media.meshes.arrays import Array
from formspec_anim.media.meshes.mesh import MeshError

_OBJECTS = limits.Limit(200_000, "objects in a mesh")
_COMMENT = re.compile(r'("[^"]*+")|(?<![\w.])(?:#|//).*|<[-\w ]{1,60}>')
_PIECE = re.compile(r'"([^"]*+)"|([{}])|([^{}"]++)')
_WORD = re.compile(r"[^\s;,]++")
_NUMBER = re.compile(r"[-+]?(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d++)?")
_NAME, _STRING, _INTEGER, _GUID, _INTEGERS, _FLOATS = 1, 2, 3, 5, 6, 7
_KEYWORDS = {10: "{", 11: "}", 31: "template"}

# A word or a brace, the bytes of a quoted string, or numbers.
_Token = str | bytes | Array


@dataclass
class XObject:
    kind: str = ""  # empty for a reference, as in `{Frame}`
    name: str = ""  # of the object, or of what it refers to
    numbers: list[Array] = field(default_factory=list)
    children: list["XObject"] = field(default_factory=list)

    def each(self, kind: str) -> list["XObject"]:
        return [child for child in self.children if child.kind == kind]


class Numbers:
    """An object's numbers, read from the start."""

    def __init__(self, node: XObject) -> None:
        self._kind, self._rest = node.kind, np.concatenate([np.zeros(0), *node.numbers])

    def take(self, count: int, width: int = 1) -> Array:
        if not 0 <= count * width <= len(self._rest):
            raise MeshError(f"its {self._kind} has too few numbers")
        taken, self._rest = self._rest[: count * width], self._rest[count * width :]
        return taken.reshape(count, width)

    def whole(self, count: int) -> Array:
        values = self.take(count)[:, 0]
        if not ((values >= 0) & (values < 2**32)).all():
            raise MeshError(f"its {self._kind} has a bad count or index")
        return values.astype(np.int64)

    def count(self) -> int:
        return int(self.whole(1)[0])

    def polygons(self) -> list[list[int]]:
        """A count, and then as many lists, each after its own length."""
        count = self.count()
        limits.MESH_TRIANGLES.enforce(count, "it")
        values, at, polygons = self.whole(len(self._rest)).tolist(), 0, []
        for _ in range(count):
            if at >= len(values) or not 3 <= values[at] < len(values) - at:
                raise MeshError(f"its {self._kind} has a face that is cut short")
            polygons.append(values[at + 1 : at + 1 + values[at]])
            at += 1 + values[at]
        return polygons


def _text_tokens(text: str) -> Iterator[_Token]:
    text = _COMMENT.sub(r"\1", text)
    for piece in _PIECE.finditer(text):
        string, brace, plain = piece.groups()
        if plain is None:
            yield brace or string.encode("latin-1")
        else:
            # Words stand last before a brace, and numbers end in `;` or `,`.
            cut = max(plain.rfind(";"), plain.rfind(",")) + 1
            if cut:
                found = _NUMBER.finditer(plain, 0, cut)
                yield np.fromiter((float(number[0]) for number in found), np.float64)
            for word in _WORD.finditer(plain, cut):
                yield np.array([float(word[0])]) if cut and _NUMBER.fullmatch(word[0]) else word[0]


def _binary_tokens(data: bytes, floats: str) -> Iterator[_Token]:
    at = 0
    while at + 2 <= len(data):
        (token,), at = struct.unpack_from("<H", data, at), at + 2
        if token in (_NAME, _STRING, _INTEGERS, _FLOATS):
            (count,), at = struct.unpack_from("<I", data, at), at + 4
        if token in (_NAME, _STRING):
            word = data[at : at + count]
            yield word.decode("latin-1") if token == _NAME else word
            at += count + 2 * (token == _STRING)
        elif token in (_INTEGER, _INTEGERS, _FLOATS):
            kind = floats if token == _FLOATS else "<u4"
            values = np.frombuffer(data, kind, 1 if token == _INTEGER else count, at)
            yield values
            at += values.nbytes
        elif token == _GUID:
            at += 16
        elif token in _KEYWORDS:
            yield _KEYWORDS[token]


def read_objects(data: bytes) -> XObject:
    form, bits = data[8:12], data[12:16]
    if not data.startswith(b"xof ") or bits not in (b"0032", b"0064"):
        raise MeshError("it does not start as a .x file does")
    if form not in (b"txt ", b"bin "):
        raise MeshError("it is compressed, and Luanti reads only plain text or binary .x files")
    if form == b"txt ":
        tokens = _text_tokens(data[16:].decode("latin-1"))
    else:
        tokens = _binary_tokens(data[16:], "<f4" if bits == b"0032" else "<f8")
    try:
        return _tree(tokens)
    except (struct.error, ValueError):
        raise MeshError("it is cut short") from None


def _tree(tokens: Iterator[_Token]) -> XObject:
    stack, words = [XObject()], list[str]()
    for count, token in enumerate(tokens):
        _OBJECTS.enforce(count // 8, "it")
        node = stack[-1]
        if isinstance(token, bytes):
            node.name = token.decode("latin-1")
        elif not isinstance(token, str):
            node.numbers.append(token)
        elif token == "{":
            kind, name, *_ = *words, "", ""
            node.children.append(child := XObject(kind, name))
            stack.append(child)
            words = []
        elif token == "}":
            node.name = words[0] if words and not node.kind else node.name
            del stack[max(len(stack) - 1, 1) :]
            words = []
        else:
            words.append(token)
    if stack[1:]:
        raise ValueError
    return stack[0]
