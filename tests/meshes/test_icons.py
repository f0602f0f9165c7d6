import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from meshes.samples import (
    BLUE,
    BOARDS,
    CLEAR,
    GREEN,
    QUARTERS,
    RED,
    WHITE,
    board_b3d,
    board_obj,
    drawn,
    fill,
    picture,
)

from formspec_anim.base.geometry import Rect
from formspec_anim.media.meshes.icons import node_icon
from formspec_anim.media.meshes.node import DRAWTYPES
from formspec_anim.media.meshes.tint import item_color
from formspec_anim.media.scene.items import ItemStack
from formspec_anim.schedule.track import Track

STACK = ItemStack("test:node", 1)
# Pixels of a 64-pixel cube: its top, its front (-z) on the left, and its +x side.
TOP, LEFT, RIGHT = (32, 15), (18, 38), (46, 38)
# The client's brightness there: 0.5 + |normal · light|, where the light has length 0.7.
BRIGHTNESS = (255, 204, 159)
SIX = [fill(color) for color in ("#f00", "#0ff", "#0f0", "#f0f", "#ff0", "#00f")]


@pytest.fixture
def icon(media):
    strip = picture([RED], [GREEN], [BLUE])
    files = {"small.obj": board_obj(0.1), "still.b3d": board_b3d(swing=[]), **BOARDS}
    textures = media({"quarters.png": QUARTERS, "strip.png": strip, **files})
    return lambda **item: node_icon(item, STACK, textures)


def sides(figure, frames=None):
    image = drawn(figure, frames=frames)
    return [image.getpixel(point) for point in (TOP, LEFT, RIGHT)]


def hues(figure):
    return [
        "".join(c for c, level in zip("rgb", side, strict=False) if level) for side in sides(figure)
    ]


def same(first, second):
    return drawn(first).getbbox() and drawn(first).tobytes() == drawn(second).tobytes()


def test_a_cube_has_the_clients_outline_and_shading(icon):
    cube = icon(tiles=[fill("#fff")])
    assert sides(cube) == [(level, level, level, 255) for level in BRIGHTNESS]
    # 0.6·√2 of the half box across, and 0.6·(cos 30° + √2·sin 30°) of it up.
    assert drawn(cube, (200, 200)).getbbox() == (15, 6, 185, 194)


@pytest.mark.parametrize(
    ("paramtype2", "param2", "expected"),
    [
        ("none", 1, ["r", "b", "g"]),
        ("facedir", 1, ["r", "g", "rg"]),
        ("color4dir", 6, ["r", "rg", "rb"]),
        ("facedir", 4, ["b", "gb", "g"]),
        ("facedir", 20, ["gb", "b", "rb"]),
        ("wallmounted", 4, ["rg", "r", "g"]),
    ],
)
def test_place_param2_turns_the_tiles(icon, paramtype2, param2, expected):
    assert hues(icon(tiles=SIX, paramtype2=paramtype2, place_param2=param2)) == expected


def test_the_last_tile_fills_the_rest_and_glass_uses_only_the_first(icon):
    assert hues(icon(tiles=SIX[:3])) == ["r", "g", "g"]
    assert hues(icon(tiles=SIX, drawtype="glasslike_framed_optional")) == ["r", "r", "r"]


def test_a_side_shows_its_texture_upright(icon):
    image = drawn(icon(tiles=["quarters.png"]))
    front = [image.getpixel(point)[:3] for point in ((10, 25), (26, 33), (10, 42), (26, 50))]
    assert front == [(204, 0, 0), (0, 204, 0), (0, 0, 204), (204, 204, 204)]


def test_a_world_aligned_tile_shows_a_corner_of_its_texture(icon):
    tile = {"name": "quarters.png", "align_style": "world", "scale": 2}
    assert same(icon(tiles=[tile]), icon(tiles=[fill("#00f")]))


@pytest.mark.parametrize("drawtype", DRAWTYPES)
def test_every_drawtype_draws_and_crops(icon, drawtype):
    tiles = ["quarters.png"] * 2
    figure = icon(drawtype=drawtype, tiles=tiles, special_tiles=tiles, mesh="small.obj")
    whole, window = drawn(figure), Rect(20, 5, 50, 60)
    assert whole.getbbox()
    assert (figure.problems, figure.tracks) == ((), ())
    assert figure.draw((64, 64), window, ()).tobytes() == whole.crop(window).tobytes()


@pytest.mark.parametrize(
    ("item", "alpha"),
    [
        ({}, 255),
        ({"use_texture_alpha": True}, 0),
        ({"drawtype": "allfaces"}, 0),
        ({"drawtype": "nodebox", "use_texture_alpha": True}, 100),
        ({"use_texture_alpha": "blend"}, 100),
    ],
)
def test_alpha_modes(icon, item, alpha):
    assert sides(icon(tiles=[fill("#ffffff64")], **item))[0][3] == alpha


def test_an_overlay_covers_its_tile_and_keeps_its_own_colour(icon):
    white = fill("#fff")
    overlays = [{"name": white, "color": "blue"}, "", fill("#ffffff10"), "", "", white]
    figure = icon(tiles=[{"name": white, "color": "lime"}], overlay_tiles=overlays, color="red")
    assert hues(figure) == ["b", "r", "g"]


@pytest.mark.parametrize(
    ("item", "box"),
    [
        ({"node_box": {"type": "fixed", "fixed": [0.5, 0, 0.5, -0.5, -0.5, -0.5]}}, (0, -0.5)),
        (
            {"node_box": {"type": "leveled", "fixed": [[-0.5] * 3 + [0.5] * 3]}, "leveled": 48},
            (0.25, -0.5),
        ),
        ({"node_box": {"type": "wallmounted"}, "paramtype2": "wallmounted"}, (0.5, 7 / 16)),
        (
            {
                "node_box": {
                    "type": "connected",
                    "connect_top": [-1, -1, -1, 1, 1, 1],
                    "disconnected_sides": [-0.5, -0.5, 0, 0.5, 0.5, 0.5],
                }
            },
            (0.5, 0),
        ),
    ],
)
def test_node_box_types(icon, item, box):
    top, front = box
    fixed = {"type": "fixed", "fixed": [[-0.5, -0.5, front, 0.5, top, 0.5]]}
    common = {"drawtype": "nodebox", "tiles": [fill("#fff")]}
    assert same(icon(**common, **item), icon(**common, node_box=fixed))


def test_visual_scale_counts_only_where_the_client_allows_it(icon):
    common = {"tiles": ["quarters.png"], "visual_scale": 0.5}
    assert drawn(icon(drawtype="allfaces", **common), (200, 200)).getbbox() == (58, 53, 142, 147)
    assert same(icon(drawtype="allfaces_optional", **common), icon(tiles=["quarters.png"]))


@pytest.mark.parametrize(
    ("mesh", "scale"), [("board.obj", 0.1), ("still.b3d", 0.1), ("board.b3d", 1), ("board.glb", 1)]
)
def test_only_static_obj_and_b3d_meshes_are_in_nodes(icon, mesh, scale):
    common = {"drawtype": "mesh", "tiles": ["quarters.png"]}
    assert same(icon(mesh=mesh, visual_scale=scale, **common), icon(mesh="small.obj", **common))


def test_a_plant_is_an_unshaded_slab(icon):
    colors = drawn(icon(drawtype="plantlike", tiles=["quarters.png"])).getcolors()
    assert {color for _, color in colors} == {RED, GREEN, BLUE, WHITE, CLEAR}


def test_animated_tiles(icon):
    strip = {"name": "strip.png", "animation": {"type": "vertical_frames", "length": 2}}
    grid = {"type": "sheet_2d", "frames_w": 2, "frames_h": 2, "frame_length": 0.25}
    figure = icon(tiles=[strip, strip, {"name": "quarters.png", "animation": grid}])
    assert figure.tracks == (Track(3, (666,)), Track(4, (250,)))
    assert sides(figure, (1, 2))[:2] == [GREEN, (0, 0, 204, 255)]


def test_problems_name_their_cause(icon):
    (missing,) = icon(tiles=["absent.png"]).problems
    assert "absent.png" in missing.message
    (wrong,) = icon(tiles=["strip.png", {"name": "strip.png", "color": []}]).problems
    assert wrong.message == "in the definition of `test:node`, `tiles[2].color` must be a colour"
    figure = icon(drawtype="mesh", mesh="absent.obj")
    assert [problem.code for problem in figure.problems] == ["missing-mesh"]
    assert drawn(figure).getbbox()
    crowd = {"type": "fixed", "fixed": [[0, 0, 0, 1, 1, 1]] * 5000}
    assert icon(drawtype="nodebox", node_box=crowd).problems[0].code == "unsupported-mesh"


NESTED = "name image color animation type aspect_w aspect_h length frames_w frames_h frame_length \
scale align_style backface_culling fixed wall_side disconnected r g b"
FIELDS = "tiles overlay_tiles special_tiles node_box visual_scale paramtype2 place_param2 palette \
color use_texture_alpha mesh leveled"
WORDS = "strip.png small.obj vertical_frames sheet_2d world fixed leveled wallmounted connected \
facedir degrotate blend red 1e99"
junk = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(WORDS.split()),
    lambda inner: (
        st.lists(inner, max_size=7) | st.dictionaries(st.sampled_from(NESTED.split()), inner)
    ),
    max_leaves=12,
)


@pytest.mark.filterwarnings("error")
@given(
    drawtype=st.sampled_from(DRAWTYPES), item=st.dictionaries(st.sampled_from(FIELDS.split()), junk)
)
def test_any_definition_draws(icon, drawtype, item):
    assert drawn(icon(drawtype=drawtype, **item), (16, 16)).size == (16, 16)


@pytest.mark.parametrize(
    ("item", "meta", "expected"),
    [
        ({}, {}, WHITE),
        ({"color": {"r": 300, "g": 0, "b": 0}}, {}, RED),
        ({"color": 0xFF0000FF}, {"palette_index": "1"}, BLUE),
        ({"color": "red", "palette": "three.png"}, {}, RED),
        ({"palette": "three.png"}, {"palette_index": "85"}, GREEN),
        ({"palette": "three.png"}, {"palette_index": "254"}, BLUE),
        ({"palette": "three.png"}, {"palette_index": "999"}, WHITE),
        ({"palette": "three.png"}, {"palette_index": "0", "color": "#00f"}, BLUE),
        ({"color": "red"}, {"color": "no colour"}, RED),
    ],
)
def test_item_color(media, item, meta, expected):
    textures = media({"three.png": picture([RED, GREEN, BLUE])})
    stack = STACK._replace(fields=tuple(meta.items()))
    assert item_color(item, stack, textures) == expected
    cube = node_icon({"tiles": [fill("#fff")], **item}, stack, textures)
    assert np.array_equal(sides(cube)[0], expected)


def test_flat_items_do_not_need_numpy():
    imports = "import sys, formspec_anim.media.meshes.tint, formspec_anim.media.meshes.figure"
    subprocess.run(
        [sys.executable, "-c", f"{imports}; assert 'numpy' not in sys.modules"], check=True
    )
