"""Expected values are worked out from the client's rules, not taken from our output."""

import base64
import colorsys
import random

import numpy as np
import pytest

LETTERS = {
    "r": (255, 0, 0, 255),
    "g": (0, 255, 0, 255),
    "b": (0, 0, 255, 255),
    "w": (255, 255, 255, 255),
    "k": (0, 0, 0, 255),
    ".": (0, 0, 0, 0),
}


def picture(text):
    return [[LETTERS[letter] for letter in row] for row in text.split()]


@pytest.mark.parametrize(
    ("texture", "expected"),
    [
        ("quad.png^[transformR90", "gw rb"),
        ("quad.png^[transform2", "wb gr"),
        ("quad.png^[transformr270", "br wg"),
        ("quad.png^[transformFX", "gr wb"),
        ("quad.png^[transformFXR90", "rb gw"),
        ("quad.png^[transformR90FX", "wg br"),
        ("quad.png^[transformFY", "bw rg"),
        ("quad.png^[transformFYR90", "wg br"),
        ("quad.png^[transform46", "wb gr"),
        ("quad.png^[transformFX?FY", "gr wb"),
        ("quad.png^[resize:4x2", "rrgg bbww"),
        ("quad.png^[resize:3x1", "rgg"),
        ("row.png^[resize:3x1", "rbw"),
        ("row.png^[resize:0x1", "rgbw"),
        ("quad.png^[verticalframe:2:1", "bw"),
        ("quad.png^[verticalframe:2:-1", "bw"),
        ("quad.png^[verticalframe:0:0", "rg bw"),
        ("quad.png^[verticalframe:9:7", "bw"),
        ("quad.png^[sheet:5x5:4,0", "g"),
        ("quad.png^[sheet:2x2:1,0", "g"),
        ("quad.png^[sheet:2x2:2,0", "rg bw"),
        ("dot.png^quad.png", "rg bw"),
        ("quad.png^dot.png", "kk kk"),
        ("quad.png^(dot.png)", "kg bw"),
        ("dot.png^(quad.png)", "r"),
        ("quad.png^row.png", "rw rw"),
        ("^quad.png^^", "rg bw"),
        ("quad.png^(dot.png^row.png", "rgbw"),
        ("[combine:3x2:1,0=quad.png:-1,1=quad.png", ".rg gbw"),
        ("[combine:3x1:0,0=row.png\\^[transformFX", "wbg"),
        ("[combine:3x1:0,0=row.png^[transformFX", "bgr"),
        ("[combine:2x1:1,0=[combine\\:1x1\\:0,0=row.png\\\\^[sheet\\\\\\:4x1\\\\\\:2,0", ".b"),
        ("quad.png^[combine:0x0:1,1=dot.png", "rg bk"),
        ("[fill:2x1:5,5:red", "rr"),
        ("quad.png^[fill:9x1:1,0:black", "rk bw"),
        ("quad.png^[fill:9x9:-1,0:black", "rg bw"),
        ("[lowpart:50:quad.png", ".. bw"),
        ("[lowpart:1:quad.png", ".. bw"),
        ("[lowpart:0:quad.png", ".. .."),
        ("[fill:3x3:black^[lowpart:50:quad.png", "kkk bwk kkk"),
        ("quad.png^[mask:[fill\\:1x1\\:red", "rk kr"),
        ("quad.png^[applyfiltersformesh^[nonsense", "rg bw"),
        ("[fill:2x2:white^[crack:1:0", "kw ww"),
        ("[fill:2x2:white^[crack:1:9", "kw wk"),
        ("[fill:2x2:white^[crack:1:-1", "ww ww"),
        ("[fill:2x4:white^[crack:2:0", "kw ww kw ww"),
        ("[fill:5x4:white^[crack:2:1:0", "kwkww wwwww kwkww wwwww"),
        ("[lowpart:50:quad.png^[cracko:1:1", ".. bk"),
    ],
)
def test_arrangement(save, pixels, texture, expected):
    files = {"quad": "rg bw", "row": "rgbw", "dot": "k", "crack_anylength": "k. .. k. .k"}
    for name, rows in files.items():
        save(f"{name}.png", picture(rows))
    assert pixels(texture) == picture(expected)


@pytest.mark.parametrize(
    ("modifier", "expected"),
    [
        ("[brighten", (227, 177, 153, 128)),
        ("[noalpha", (200, 100, 51, 255)),
        ("[opacity:101", (200, 100, 51, 50)),
        ("[opacity:999", (200, 100, 51, 128)),
        ("[invert:ar", (55, 100, 51, 127)),
        ("[makealpha:200,100,51", (200, 100, 51, 0)),
        ("[makealpha:200,100,307", (200, 100, 51, 128)),
        ("[multiply:#80ff0000", (100, 100, 0, 128)),
        ("[screen:#80ff00", (228, 255, 51, 128)),
        ("[colorize:blue", (0, 0, 255, 255)),
        ("[colorize:blue:alpha", (0, 0, 255, 128)),
        ("[colorize:blue:51", (160, 80, 92, 153)),
        ("[colorize:#00f3", (160, 80, 92, 113)),
        ("[colorize:#00f3:alpha", (160, 80, 92, 113)),
        ("[colorize:blue:51.0", (0, 0, 255, 255)),
        ("[opacity:0^[colorize:blue", (200, 100, 51, 0)),
        ("[contrast:0", (200, 100, 51, 128)),
        ("[contrast:0:127", (255, 255, 255, 128)),
        ("[contrast:127", (255, 0, 0, 128)),
        ("[hsl:120", (51, 200, 100, 128)),
        ("[hsl:0:0:-100", (0, 0, 0, 128)),
        ("[colorizehsl:0:0", (125, 125, 125, 255)),
        ("[mask:[fill\\:1x1\\:#0f0f0fff", (8, 4, 3, 128)),
        ("[overlay:[fill\\:1x1\\:#404040", (172, 50, 25, 128)),
        ("[hardlight:[fill\\:1x1\\:#404040", (100, 50, 25, 255)),
    ],
)
def test_colour(pixels, modifier, expected):
    assert pixels(f"[fill:1x1:#c8643380^{modifier}") == [[expected]]


def noise(seed, side=24):
    chance = random.Random(seed)

    def pixel():
        return (*chance.randbytes(3), chance.choice([0, 255, chance.randrange(256)]))

    return [[pixel() for _ in range(side)] for _ in range(side)]


def test_overlaying_rounds_down_and_gains_too_little_alpha(save, pixels):
    def blend(below, above):
        alpha = above[3]
        if alpha == 0 or below[3] == 0:
            return above if alpha else below
        color = [(below[n] * (255 - alpha) + above[n] * alpha) // 255 for n in range(3)]
        return (*color, below[3] + (255 - below[3]) * alpha**2 // 255**2)

    save("a.png", a := noise(1))
    save("b.png", b := noise(2))
    assert pixels("a.png^b.png") == [[*map(blend, *rows)] for rows in zip(a, b, strict=True)]


def test_colorize_rounds_as_single_precision_does(save, pixels):
    save("a.png", [[(level, level, level, 255) for level in range(256)]])
    levels, tint = np.arange(256, dtype=np.float32)[:, None], np.float32([1, 130, 254])
    for ratio in range(0, 255, 7):
        share = np.float32(ratio) / np.float32(255)
        expected = np.floor(levels * (np.float32(1) - share) + tint * share + np.float32(0.5))
        assert (np.array(pixels(f"a.png^[colorize:#0182fe:{ratio}"))[0, :, :3] == expected).all()


def test_hsl_agrees_with_the_textbook(save, pixels):
    save("a.png", rows := noise(3))
    for before, after in zip(rows[0], pixels("a.png^[hsl:-70:-40:20")[0], strict=True):
        hue, light, saturation = colorsys.rgb_to_hls(*(level / 255 for level in before[:3]))
        color = colorsys.hls_to_rgb(hue - 70 / 360, light + (1 - light) / 5, saturation * 0.6)
        assert after == pytest.approx((*(unit * 255 for unit in color), before[3]), abs=0.51)


def test_scaling_drifts_as_the_clients_sum_does(save, pixels):
    save("a.png", picture("rg"))
    # Ten steps of a tenth pass 1 in single precision, but twelve of a twelfth fall short.
    assert pixels("a.png^[resize:20x1") == picture("r" * 10 + "g" * 10)
    assert pixels("a.png^[resize:24x1") == picture("r" * 13 + "g" * 11)


def test_inventorycube_shades_three_faces(pixels):
    cube = pixels("[inventorycube{[fill:4x4:red{[fill:1x1:lime{[fill:3x3:white&[multiply:blue")
    assert (len(cube), len(cube[0])) == (36, 36)
    faces = [cube[8][18], cube[22][9], cube[22][27], cube[0][0]]
    assert faces == [(255, 0, 0, 255), (0, 213, 0, 255), (0, 0, 170, 255), (0, 0, 0, 0)]


def test_png_embeds_a_file_with_or_without_padding(tmp_path, save, pixels):
    save("a.png", picture("r. .b"))
    blob = base64.b64encode((tmp_path / "a.png").read_bytes()).decode()
    assert pixels(f"[png:{blob}") == picture("r. .b")
    assert pixels(f"[fill:1x1:white^[png:{blob.rstrip('=')}") == picture("rw wb")


@pytest.mark.parametrize(
    "texture",
    [
        *("", "^", "()", "air.png^()", "(air.png", "air.png^air.png)", "(air.png)(air.png)"),
        *("[brighten", "[combine:0x4", "[fill:23001x1:red", "[png:AAAA", "[inventorycube{air.png"),
    ],
)
def test_no_texture(textures, texture):
    assert textures.get(texture).image is None
