"""Files that the 5.17 client refuses, though they hold a mesh."""

import pytest
from meshes.samples import as_glb, as_gltf, as_text_x, board_document, board_objects

import formspec_anim


def second_animation_is_cubic():
    document, buffer = board_document()
    [first] = document["animations"]
    cubic = [sampler | {"interpolation": "CUBICSPLINE"} for sampler in first["samplers"]]
    document["animations"] = [first, first | {"samplers": cubic}]
    return as_gltf(document, buffer)


def with_vertices(count):
    document, buffer = board_document(skinned=False)
    primitive = document["meshes"][0]["primitives"][0]
    primitive["attributes"] = {"POSITION": len(document["accessors"])}
    document["accessors"].append({"type": "VEC3", "componentType": 5126, "count": count})
    return as_gltf(document, buffer)


def errors(folder, name, data):
    (folder / name).write_bytes(data)
    form = f"formspec_version[6]size[3,3]model[0,0;3,3;m;{name};air.png]"
    found = formspec_anim.check(form, media=folder)
    return [each.message for each in found if each.severity == "error"]


@pytest.mark.parametrize(
    ("name", "make", "reason"),
    [
        ("a.gltf", lambda: as_glb(*board_document()), "must end in .glb"),
        ("a.glb", lambda: as_gltf(*board_document()), "must not end in .glb"),
        ("a.glb", lambda: as_glb(*board_document()) + bytes(4), "length"),
        ("a.gltf", second_animation_is_cubic, "cubic spline"),
        ("a.gltf", lambda: with_vertices(65_535), "65,535 vertices"),
        ("a.x", lambda: as_text_x(board_objects()).replace(b"txt ", b"tzip"), "compressed"),
    ],
)
def test_check_reports_an_error(tmp_path, name, make, reason):
    [message] = errors(tmp_path, name, make())
    assert reason in message


def test_the_most_vertices_are_taken(tmp_path):
    assert errors(tmp_path, "a.gltf", with_vertices(65_534)) == []
