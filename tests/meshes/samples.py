"""Small meshes and textures, written from the formats' specifications."""

import base64
import json
import math
import struct

import numpy as np
from PIL import Image

from formspec_anim.base.geometry import Rect

RED, GREEN, BLUE, WHITE = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255), (255,) * 4
CLEAR = (0, 0, 0, 0)

# A board that faces -z, in Luanti's left-handed space, clockwise from its top left corner.
BOARD = [(-5, 5, 0), (5, 5, 0), (5, -5, 0), (-5, -5, 0)]
BOARD_UVS = [(0, 0), (1, 0), (1, 1), (0, 1)]
# The board's joint swings about z: (frame, degrees from +x toward +y).
SWING = [(0, 0), (10, 90), (20, 0)]


def fill(color):
    return f"[fill:1x1:{color}"


def picture(*rows):
    return Image.fromarray(np.array(rows, np.uint8))


QUARTERS = picture([RED, GREEN], [BLUE, WHITE])


def drawn(figure, size=(64, 64), frames=None):
    frames = (0,) * len(figure.tracks) if frames is None else frames
    return figure.draw(size, Rect.at((0, 0), size), frames)


def board_obj(scale=1):
    lines = [f"v {-x * scale} {y * scale} {z}" for x, y, z in BOARD]
    lines += [f"vt {u} {1 - v}" for u, v in BOARD_UVS]
    return "\n".join([*lines, "f 4/4 3/3 2/2 1/1"]).encode()


def chunk(tag, *contents):
    body = b"".join(contents)
    return tag + struct.pack("<i", len(body)) + body


def b3d_node(*contents):
    return chunk(b"NODE", b"node\0", struct.pack("<10f", 0, 0, 0, 1, 1, 1, 1, 0, 0, 0), *contents)


def _half(degrees):
    return math.sin(math.radians(degrees / 2)), math.cos(math.radians(degrees / 2))


def board_b3d(swing=SWING):
    vertices = [struct.pack("<5f", *at, *uv) for at, uv in zip(BOARD, BOARD_UVS, strict=True)]
    mesh = chunk(
        b"MESH",
        struct.pack("<i", -1),
        chunk(b"VRTS", struct.pack("<3i", 0, 1, 2), *vertices),
        chunk(b"TRIS", struct.pack("<7i", 0, 0, 1, 2, 2, 3, 0)),
    )
    keys = [struct.pack("<i4f", at + 1, _half(by)[1], 0, 0, -_half(by)[0]) for at, by in swing]
    bone = b3d_node(
        chunk(b"BONE", *(struct.pack("<if", vertex, 1) for vertex in range(4))),
        chunk(b"KEYS", struct.pack("<i", 4), *keys),
    )
    return chunk(
        b"BB3D",
        struct.pack("<i", 1),
        chunk(b"TEXS", b"skin.png\0", struct.pack("<2i5f", 1, 2, 0, 0, 1, 1, 0)),
        chunk(b"BRUS", struct.pack("<i", 1), b"b\0", struct.pack("<5f3i", 1, 1, 1, 1, 0, 1, 0, 0)),
        b3d_node(mesh, bone if swing else b""),
    )


def board_objects(*, skinned=True, matrices=False):
    """For a .x file: each object is its words and then its contents."""
    still = [*map(float, np.eye(4).flat)]
    keys = []
    for at, by in SWING:
        sine, cosine = _half(2 * by)
        matrix = [cosine, sine, 0.0, 0.0, -sine, cosine, *still[6:]]
        keys += [at, 16, *matrix] if matrices else [at, 4, _half(by)[1], 0.0, 0.0, -_half(by)[0]]
    mesh = (
        "Mesh",
        *(4, *map(float, np.ravel(BOARD)), 1, 4, 0, 1, 2, 3),
        ("MeshTextureCoords", 4, *map(float, np.ravel(BOARD_UVS))),
        ("MeshMaterialList", 1, 1, 0, ("Material", 1.0, ("TextureFilename", b"a{.png"))),
        *[("SkinWeights", b"Bone.1", 4, 0, 1, 2, 3, *[1.0] * 4, *still)] * skinned,
    )
    animation = ("Animation", ("", "Bone.1"), ("AnimationKey", 4 * matrices, len(SWING), *keys))
    return [("Frame Bone.1", ("FrameTransformMatrix", *still), mesh), ("AnimationSet a", animation)]


def as_text_x(objects):
    def written(part):
        if isinstance(part, tuple):
            return f"{part[0]} {{ // a }} 1\n{' '.join(map(written, part[1:]))}}}\n"
        if isinstance(part, bytes):
            return f'"{part.decode()}";'
        return part if isinstance(part, str) else f"{part};"

    template = "template Vector {<3d82ab5e-62da-11cf-ab39-0020af71e433> FLOAT x; [...]}\n"
    return f"xof 0303txt 0032\n{template}{''.join(map(written, objects))}".encode()


def as_binary_x(objects, bits=32):
    def written(part):
        if isinstance(part, tuple):
            head = b"".join(map(written, part[0].split()))
            return head + b"\x0a\0" + b"".join(map(written, part[1:])) + b"\x0b\0"
        if isinstance(part, str):
            return struct.pack("<HI", 1, len(part)) + part.encode()
        if isinstance(part, bytes):
            return struct.pack("<HI", 2, len(part)) + part + b"\x14\0"
        if isinstance(part, int):
            return struct.pack("<H2I", 6, 1, part)
        return struct.pack("<HIf" if bits == 32 else "<HId", 7, 1, part)

    return b"xof 0303bin 00%d" % bits + b"".join(map(written, objects))


def board_document(*, skinned=True):
    """The glTF's JSON, and its buffer."""
    arrays = [
        ("VEC3", 5126, np.array(BOARD, "<f4")),
        ("VEC2", 5126, np.array(BOARD_UVS, "<f4")),
        ("SCALAR", 5123, np.array([0, 3, 2, 2, 1, 0], "<u2")),
        ("VEC4", 5121, np.zeros((4, 4), "u1")),
        ("VEC4", 5121, np.array([(255, 0, 0, 0)] * 4, "u1")),
        ("SCALAR", 5126, np.array([at for at, _ in SWING], "<f4")),
        ("VEC4", 5126, np.array([(0, 0, *_half(by)) for _, by in SWING], "<f4")),
        ("MAT4", 5126, np.eye(4, dtype="<f4").reshape(1, 16)),
    ]
    buffer, views, accessors = b"", [], []
    for shape, component, values in arrays:
        accessors.append(
            {"bufferView": len(views), "componentType": component, "count": len(values)}
            | {"type": shape}
        )
        views.append({"buffer": 0, "byteOffset": len(buffer), "byteLength": values.nbytes})
        buffer += values.tobytes()
    attributes = {"POSITION": 0, "TEXCOORD_0": 1, "JOINTS_0": 3, "WEIGHTS_0": 4}
    channel = {"sampler": 0, "target": {"node": 1, "path": "rotation"}}
    document = {
        "asset": {"version": "2.0"},
        "buffers": [{"byteLength": len(buffer)}],
        "bufferViews": views,
        "accessors": accessors,
        "meshes": [{"primitives": [{"attributes": attributes, "indices": 2, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
        "textures": [{"sampler": 0}, {}],
        "samplers": [{"wrapS": 33071}],
        "nodes": [{"mesh": 0, "skin": 0}, {}] if skinned else [{"children": [1]}, {"mesh": 0}],
        "skins": [{"joints": [1], "inverseBindMatrices": 7}],
        "animations": [{"channels": [channel], "samplers": [{"input": 5, "output": 6}]}],
    }
    return document, buffer


def as_gltf(document, buffer):
    uri = "data:application/octet-stream;base64," + base64.b64encode(buffer).decode()
    return json.dumps(document | {"buffers": [{"byteLength": len(buffer), "uri": uri}]}).encode()


def as_glb(document, buffer):
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    body = struct.pack("<I4s", len(text), b"JSON") + text
    body += struct.pack("<I4s", len(buffer), b"BIN") + buffer
    return struct.pack("<4s2I", b"glTF", 2, 12 + len(body)) + body


ANIMATED = {
    "board.b3d": board_b3d(),
    "board.x": as_text_x(board_objects()),
    "rigid.x": as_text_x(board_objects(skinned=False, matrices=True)),
    "binary.x": as_binary_x(board_objects()),
    "doubles.x": as_binary_x(board_objects(), 64),
    "board.gltf": as_gltf(*board_document()),
    "board.glb": as_glb(*board_document()),
    "rigid.glb": as_glb(*board_document(skinned=False)),
}
BOARDS = {"board.obj": board_obj(), **ANIMATED}
