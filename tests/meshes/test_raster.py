from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from meshes.samples import BLUE, CLEAR, GREEN, RED, WHITE, picture

from formspec_anim.base import limits
from formspec_anim.base.errors import LimitError
from formspec_anim.base.geometry import Rect
from formspec_anim.media.meshes import coverage
from formspec_anim.media.meshes.raster import (
    HALF_OPAQUE_TEXELS,
    VISIBLE_TEXELS,
    Material,
    rasterize,
)

SIDE = 8
WHOLE = Rect(0, 0, SIDE, SIDE)


def corner(x, y, z=0.0, u=0.0, w=1.0):
    """A corner at a position in pixels."""
    return ((2 * x / SIDE - 1) * w, (1 - 2 * y / SIDE) * w, z * w, w, u, 0, 1)


def sheet(left, right=None):
    """Two triangles over the viewport, with the given values on its left and right edge."""
    right = left if right is None else right
    a, b = corner(0, 0, **left), corner(SIDE, 0, **right)
    c, d = corner(SIDE, SIDE, **right), corner(0, SIDE, **left)
    return [(a, b, c), (c, d, a)]


def plain(color, **options):
    return Material(picture([color]), **options)


def draw(*layers, window=WHOLE, blend=False):
    corners = np.array([triangle for triangles, _ in layers for triangle in triangles])
    material_of = np.repeat(np.arange(len(layers)), [len(triangles) for triangles, _ in layers])
    materials = [material for _, material in layers]
    return rasterize(corners, material_of, materials, WHOLE.size, window, blend=blend)


def top_row(image):
    return [image.getpixel((x, 0)) for x in range(image.width)]


def covers(points, x, y):
    """Whether a triangle holds a point a hair to the right of, and above, a pixel's centre."""
    px, py = x + Fraction(1, 2) + Fraction(1, 10**6), y + Fraction(1, 2) - Fraction(1, 10**12)
    sides = [
        (bx - ax) * (py - ay) - (by - ay) * (px - ax)
        for (ax, ay), (bx, by) in zip(points, points[1:] + points[:1], strict=True)
    ]
    return all(side > 0 for side in sides) or all(side < 0 for side in sides)


halves = st.integers(0, 2 * SIDE).map(lambda count: Fraction(count, 2))


@given(st.lists(st.tuples(halves, halves), min_size=3, max_size=3))
def test_left_and_bottom_edges_are_inside(points):
    image = draw(([[corner(float(x), float(y)) for x, y in points]], plain(RED)))
    expected = [[covers(points, x, y) for x in range(SIDE)] for y in range(SIDE)]
    assert (np.array(image)[..., 3] > 0).tolist() == expected


@pytest.mark.parametrize(("excess", "covered"), [(0.4 / 256, True), (0.6 / 256, False)])
def test_corners_snap_to_256ths_of_a_pixel(excess, covered):
    triangle = [corner(0.5 + excess, 0), corner(8, 0), corner(0.5 + excess, 8)]
    assert draw(([triangle], plain(RED))).getpixel((0, 0)) == (RED if covered else CLEAR)


def test_only_anticlockwise_triangles_are_culled():
    front = sheet({})
    back = [triangle[::-1] for triangle in front]
    assert draw((front, plain(RED, culled=True))).getcolors() == [(64, RED)]
    assert draw((back, plain(RED, culled=True))).getcolors() == [(64, CLEAR)]
    assert draw((back, plain(RED))).getcolors() == [(64, RED)]


@pytest.mark.parametrize(
    ("second_z", "recessed", "shown"),
    [(-0.1, False, BLUE), (0.1, False, RED), (0, False, BLUE), (0, True, RED)],
)
def test_depth(second_z, recessed, shown):
    second = sheet({"z": second_z}), plain(BLUE, recessed=recessed)
    assert draw((sheet({}), plain(RED)), second).getcolors() == [(64, shown)]


@pytest.mark.parametrize(("alpha", "shown"), [(127, RED), (128, BLUE)])
def test_a_clipped_texel_hides_nothing(alpha, shown):
    near = sheet({"z": -0.5}), plain((0, 0, 255, alpha), cutoff=HALF_OPAQUE_TEXELS)
    assert draw(near, (sheet({}), plain(RED))).getcolors() == [(64, shown)]


def test_blending_shows_only_what_was_drawn_behind_first():
    far = sheet({}), plain((255, 0, 0, 102), cutoff=VISIBLE_TEXELS)
    near = sheet({"z": -0.5}), plain((0, 0, 255, 102), cutoff=VISIBLE_TEXELS)
    assert draw(far, near, blend=True).getcolors() == [(64, (96, 0, 159, 163))]
    assert draw(near, far, blend=True).getcolors() == [(64, (0, 0, 255, 102))]


@pytest.mark.parametrize(
    ("wrap", "row"), [("repeat", "RGRGRGRG"), ("clamp", "RRRGGGGG"), ("mirror", "GRRGGRRG")]
)
def test_wrapping(wrap, row):
    material = Material(picture([RED, GREEN]), wrap=(wrap, "repeat"))
    image = draw((sheet({"u": -1}, {"u": 3}), material))
    assert top_row(image) == [{"R": RED, "G": GREEN}[letter] for letter in row]


def test_textures_follow_perspective():
    # The far edge is three times as far, so the texture's middle is three quarters along.
    image = draw((sheet({"u": 0}, {"u": 1, "w": 3}), Material(picture([RED, GREEN]))))
    assert top_row(image) == [RED] * 6 + [GREEN] * 2


def test_the_near_and_far_planes_cut():
    image = draw((sheet({"z": -2}, {"z": 2}), plain(WHITE)))
    assert top_row(image) == [CLEAR] * 2 + [WHITE] * 4 + [CLEAR] * 2


def test_batches_and_windows_do_not_change_the_picture(monkeypatch):
    random = np.random.default_rng(1)
    corners = random.uniform(-1.5, 1.5, (300, 3, 7))
    corners[..., 3], corners[..., 6] = random.uniform(-0.2, 2, (300, 3)), 1
    layer = corners, Material(picture([RED, GREEN], [BLUE, WHITE]))
    whole, window = draw(layer), Rect(1, 2, 7, 5)
    monkeypatch.setattr(coverage, "_BATCH", 50)
    assert len(whole.getcolors()) == 4
    assert draw(layer, window=window).tobytes() == whole.crop(window).tobytes()


@pytest.mark.parametrize("count", [8190, 8191, 8192, 20_000])
def test_the_later_wins_a_tie_among_any_number_of_triangles(count):
    assert draw((sheet({}) * count, plain(RED)), (sheet({}), plain(BLUE))).getcolors() == [
        (64, BLUE)
    ]
    near, far = (sheet({"z": -0.5}), plain(GREEN)), (sheet({}) * count, plain(RED))
    assert draw(near, far).getcolors() == [(64, GREEN)]


def test_endless_overdraw_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "MESH_FRAGMENTS", limits.Limit(1000, "pixels"))
    with pytest.raises(LimitError, match="past the limit of 1,000"):
        draw((sheet({}) * 20, plain(RED)))
