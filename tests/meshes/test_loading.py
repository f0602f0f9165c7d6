import copy
import json
import struct
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from meshes.samples import (
    BOARD,
    BOARDS,
    as_glb,
    as_gltf,
    b3d_node,
    board_document,
    chunk,
    drawn,
    fill,
)

from formspec_anim.base import limits
from formspec_anim.media.meshes.icons import node_icon
from formspec_anim.media.meshes.loading import read_mesh
from formspec_anim.media.meshes.mesh import MeshError, framed_bounds, skin_of
from formspec_anim.media.meshes.models import model_figure
from formspec_anim.media.scene.items import ItemStack

pytestmark = pytest.mark.filterwarnings("error")

POINTS = "v 0 0 0\nv 1 0 0\nv 0 1 0\n"
FACE = "f 1 2 3\n"


@pytest.fixture
def problems(media):
    """Draws a file as a model and as a node, and returns the model's problems."""

    def draw(name, data):
        textures, skins = media({name: data}), [fill("#fff")] * 2
        motion = {"continuous": False, "frame_range": (3, 9), "frame_speed": 1, "rate": 10}
        model = model_figure(name, skins, textures, rotation=(10, 20), **motion)
        icon = node_icon({"drawtype": "mesh", "mesh": name, "tiles": skins}, ItemStack(), textures)
        assert drawn(icon, (16, 16)).size == drawn(model, (16, 16)).size == (16, 16)
        return [(problem.code, problem.message) for problem in model.problems]

    return draw


def edited(*path_and_value):
    document, buffer = board_document()
    *path, key, value = path_and_value
    target = document
    for step in path:
        target = target[step]
    target[key] = value
    return as_glb(document, buffer)


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        (f"usemtl a\n{FACE}usemtl b\n{FACE}o c\n{FACE}", [3]),
        (f"g a\n{FACE}g b\n{FACE}g a\n{FACE}", [2, 1]),
        (f"g a\nusemtl m\n{FACE}usemtl m\n{FACE}", [1, 1]),
        (f"g empty\nf 1 1 2\ng a\n{FACE}", [1]),
    ],
)
def test_obj_groups_take_a_texture_each(text, parts):
    mesh = read_mesh((POINTS + text).encode(), ".obj")
    assert [(part.slot, len(part.triangles)) for part in mesh.parts] == list(enumerate(parts))


def test_obj_indices_may_count_back_and_skip_fields():
    text = f"# é\n{POINTS}vn 1 0 0\nf -3//1 -2//-1 -1//1".replace("\n", "\r")
    (part,) = read_mesh(text.encode(), ".obj").parts
    assert part.positions[part.triangles[0]].tolist() == [[0, 1, 0], [-1, 0, 0], [0, 0, 0]]
    assert part.normals.tolist() == [[-1, 0, 0]] * 3


def test_senseless_normals_and_texture_coordinates_are_tolerated(problems):
    assert problems("a.obj", f"{POINTS}vt nan inf\nvn -nan 0 1e99\nf 1/1/1 2/1/1 3/1/1") == []


def test_a_gltf_material_chooses_the_texture_and_its_wrapping():
    assert read_mesh(BOARDS["board.glb"], ".glb").parts[0].wrap == ("clamp", "repeat")
    data = edited("materials", 0, "pbrMetallicRoughness", "baseColorTexture", "index", 1)
    assert read_mesh(data, ".glb").parts[0].slot == 1


def test_a_sparse_accessor_overrides_rows():
    # One row: the first index is 0, and the inverse bind matrix starts with (1, 0, 0).
    sparse = {"count": 1, "indices": {"bufferView": 2, "componentType": 5123}}
    data = edited("accessors", 0, "sparse", sparse | {"values": {"bufferView": 7}})
    assert np.array_equal(read_mesh(data, ".glb").parts[0].positions, [(1, 0, 0), *BOARD[1:]])


def test_a_joint_without_vertices_widens_the_framed_box():
    low, high = framed_bounds(read_mesh(edited("nodes", 0, "translation", [0, 20, 3]), ".glb"))
    assert (low.tolist(), high.tolist()) == ([-5, -5, -3], [5, 20, 0])


def test_a_vertex_keeps_its_four_strongest_weights():
    skin = skin_of(2, np.zeros(5, int), np.arange(5), np.array([2, 0.5, 4, 1, 1]))
    assert skin.joints[0].tolist() == [2, 0, 3, 4]
    assert skin.weights.tolist() == [[0.5, 0.25, 0.125, 0.125], [0] * 4]


def test_external_buffers_are_never_read(problems, tmp_path):
    document, buffer = board_document()
    (tmp_path / "data.bin").write_bytes(buffer)
    for uri in (str(tmp_path / "data.bin"), (tmp_path / "data.bin").as_uri()):
        document["buffers"][0]["uri"] = uri
        ((code, message),) = problems("a.gltf", json.dumps(document))
        assert code == "bad-mesh"
        assert "in another file" in message


def nested_nodes(depth):
    nodes = b""
    for _ in range(depth):
        nodes = b3d_node(nodes)
    return chunk(b"BB3D", struct.pack("<i", 1), nodes)


@pytest.mark.parametrize(
    ("name", "make", "code", "cause"),
    [
        ("a.x", lambda: b"xof 0303txt 0032", "bad-mesh", "no triangles"),
        ("a.obj", lambda: b"", "bad-mesh", "no triangles"),
        ("a.obj", lambda: POINTS + "f 1 2 4", "bad-mesh", "`4` names a vertex"),
        ("a.obj", lambda: "v nan 0 0\n" + POINTS + FACE, "bad-mesh", "not finite"),
        ("a.obj", lambda: POINTS + "f" + " 1" * 300_000, "unsupported-mesh", "250,000 triangles"),
        ("a.obj", lambda: b" " * (limits.INPUT_BYTES.most + 1), "unsupported-mesh", "bytes"),
        ("a.b3d", lambda: b"PNG", "bad-mesh", "BB3D"),
        ("a.b3d", lambda: nested_nodes(5000), "unsupported-mesh", "joints"),
        ("a.gltf", lambda: b"[" * 100_000, "bad-mesh", "JSON"),
        ("a.glb", lambda: edited("accessors", 0, "count", 2**31), "unsupported-mesh", "numbers"),
        ("a.glb", lambda: edited("nodes", 1, "children", [1]), "bad-mesh", "cycle"),
        ("a.glb", lambda: edited("nodes", 0, "children", [1, 1]), "bad-mesh", "two parents"),
        ("a.glb", lambda: edited("extensionsRequired", ["x"]), "bad-mesh", "extensions"),
    ],
)
def test_unusable_files(problems, name, make, code, cause):
    ((found, message),) = problems(name, make())
    assert found == code
    assert cause in message


@pytest.mark.parametrize("name", ["board.b3d", "board.glb", "board.gltf"])
def test_every_truncation_is_refused(name):
    for length in range(len(BOARDS[name])):
        with pytest.raises(MeshError):
            read_mesh(BOARDS[name][:length], Path(name).suffix)


patches = st.sampled_from([b"\xff\xff\xff\x7f", b"\xff\xff\x7f\x7f", b"\0\0\0\0", b"9e9"])


@pytest.mark.parametrize("name", ["board.obj", "board.b3d", "board.glb"])
@given(st.lists(st.tuples(st.floats(0, 1), patches | st.binary(max_size=4)), max_size=4))
def test_damaged_bytes_never_crash(problems, name, damage):
    data = bytearray(BOARDS[name])
    for where, patch in damage:
        at = int(where * len(data))
        data[at : at + len(patch)] = patch
    assert {code for code, _ in problems(name, bytes(data))} <= {"bad-mesh", "unsupported-mesh"}


def places(value, path=()):
    yield path
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from places(value[key], (*path, key))


@given(
    st.sampled_from(list(places(board_document()[0]))[1:]),
    st.sampled_from(
        [None, True, -1, 0, 1, 2, 7, 2**31, 10**400, 1.5, "VEC3", [], [0], {}, {"a": 0}]
    ),
)
def test_wrong_json_values_never_crash(problems, path, value):
    found = problems("a.glb", edited(*path, copy.deepcopy(value)))
    assert {code for code, _ in found} <= {"bad-mesh", "unsupported-mesh"}


def test_a_changed_file_is_read_again(media):
    textures = media({"a.gltf": b"{"})
    item = {"drawtype": "mesh", "mesh": "a.gltf", "tiles": [fill("#fff")]}
    assert node_icon(item, ItemStack(), textures).problems
    textures.media.find("a.gltf").write_bytes(as_gltf(*board_document()))
    assert not node_icon(item, ItemStack(), textures).problems
