"""Expected frames are worked out by hand from each format's specification."""

import json
import struct
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from in_process import run, texture, write
from PIL import Image

import formspec_anim
from formspec_anim.film.rewrite.strips import pace_of
from formspec_anim.paint.export.png import chunk, header, plain_data

HEAD = "formspec_version[6]size[2,2]"
COLORS = {"r": (255, 0, 0, 255), "g": (0, 255, 0, 255), "b": (0, 0, 255, 255), ".": (0, 0, 0, 0)}
UNEVEN = [100, 30, 400, 70]


def picture(*rows):
    image = Image.new("RGBA", (len(rows[0]), len(rows)))
    image.putdata([COLORS[letter] for row in rows for letter in row])
    return image


def letters(path):
    names = {color: letter for letter, color in COLORS.items()}
    with Image.open(path) as file:
        image = file.convert("RGBA")
    pixels = (image.getpixel((x, y)) for y in range(image.height) for x in range(image.width))
    return "".join(names[pixel] if pixel[3] else "." for pixel in pixels)


def imported(*words, status=0):
    return run("import", *words, "-o", "out", status=status)


def frames_of(*words):
    """The frames and the last parameters of the one element that the mod dialect gives."""
    clip = imported(*words, "--dialect", "mod").stdout.split(";", 2)[2].removesuffix("]\n")
    name, timing = clip.split(":")
    count = int(timing.split(",")[0])
    return [letters(f"out/{name}_{n}.png") for n in range(1, count + 1)], timing.split(",", 1)[1]


def refused(*words):
    result = imported(*words, status=2)
    assert not Path("out").exists()
    assert not result.stdout
    return result.stderr


def saved(name, durations=UNEVEN, size=(2, 2), **more):
    frames = [picture(*rows) for rows in (("rg", "b."), (".r", "gb"), ("bb", ".."), ("g.", "rr"))]
    frames = [frame.resize(size, Image.Resampling.NEAREST) for frame in frames]
    more = {"loop": 0, **({"disposal": 2} if name.endswith("gif") else {"lossless": True}), **more}
    frames[0].save(name, save_all=True, append_images=frames[1:], duration=durations, **more)
    return frames


@pytest.mark.parametrize("dialect", ["engine", "mod"])
@pytest.mark.parametrize("name", ["a.gif", "a.apng", "a.png", "a.webp"])
def test_it_renders_back_with_the_same_pixels_and_timing(name, dialect):
    for number, frame in enumerate(saved(name)):
        frame.save(f"true{number}.png")
    result = imported(name, "--dialect", dialect)
    assert "note" not in result.stderr
    formspec_anim.save(HEAD + result.stdout, "back.apng", media="out")
    with Image.open("back.apng") as back:
        assert back.n_frames == len(UNEVEN)
        for number, duration in enumerate(UNEVEN):
            back.seek(number)
            true = formspec_anim.render(f"{HEAD}image[0,0;1,1;true{number}.png]", media=".")
            assert back.info["duration"] == duration
            assert back.convert("RGBA").tobytes() == true.tobytes()


def gif(*frames, width=3):
    """A row of pixels. A frame is its left edge, pixels, disposal, delay and own palette."""
    data = struct.pack("<6sHHBBx", b"GIF89a", width, 1, 0x81, 1) + palette("rgb.")
    for left, pixels, disposal, delay, own in frames:
        order = own or "rgb."
        data += struct.pack("<3sBHBx", b"!\xf9\x04", disposal << 2 | ("." in pixels), delay, 3)
        data += struct.pack("<c4HB", b",", left, 0, len(pixels), 1, 0x81 if own else 0)
        # Codes of 8 bits need no packing: clear, the pixels, and stop.
        codes = bytes([128, *map(order.index, pixels), 129])
        data += palette(own) + bytes([7, len(codes)]) + codes + b"\0"
    Path("a.gif").write_bytes(data + b";")
    return "a.gif"


def palette(order):
    return b"".join(bytes(COLORS[letter][:3]) for letter in order)


@pytest.mark.parametrize(
    ("disposal", "third"), [(0, "bgr"), (1, "bgr"), (2, "b.r"), (3, "brr")], ids=str
)
def test_a_gifs_disposal(disposal, third):
    file = gif((0, "rrr", 1, 5, ""), (1, "g", disposal, 5, ""), (0, "b", 1, 5, ""))
    assert frames_of(file) == (["rrr", "rgr", third], "50;true")


def test_a_gifs_own_palettes_clear_pixels_and_zero_delays():
    file = gif((1, "r", 1, 0, ""), (0, "b.g", 1, 1, "bgr."))
    assert frames_of(file, "--loop") == ([".r.", "brg"], "100,10")
    assert "as in a browser" in imported(file).stderr


def test_an_apng_blends_and_has_a_cover_picture():
    def control(number, blend):
        return chunk(b"fcTL", struct.pack(">5I2H2B", number, 1, 1, 0, 0, 1, 30, 0, blend))

    def pixels(*color):
        return plain_data(Image.new("RGBA", (1, 1), color), 1)

    data = header((1, 1), "RGBA") + chunk(b"acTL", struct.pack(">II", 2, 0))
    data += chunk(b"IDAT", pixels(0, 255, 0, 255))
    data += control(0, 0) + chunk(b"fdAT", b"\0\0\0\1" + pixels(255, 0, 0, 255))
    data += control(2, 1) + chunk(b"fdAT", b"\0\0\0\3" + pixels(0, 0, 255, 51))
    Path("a.png").write_bytes(data + chunk(b"IEND"))
    result = imported("a.png")
    assert result.stdout == "animated_image[0,0;1,1;a;a.png;2;33]\n"
    assert "rounded to whole milliseconds" in result.stderr
    with Image.open("out/a.png") as strip:
        assert strip.tobytes() == bytes([255, 0, 0, 204, 0, 51])


@pytest.mark.parametrize("name", ["a.gif", "a.apng", "a.webp"])
def test_a_file_that_is_cut_anywhere_is_refused(name):
    saved(name)
    whole = Path(name).read_bytes()
    for length in range(12, len(whole), 3):
        Path(name).write_bytes(whole[:length])
        assert f"cannot read {name}: the file is incomplete" in refused(name)


def test_a_strip_that_would_be_too_long_is_rounded():
    saved("a.apng", [100, 33, 400, 67], (32, 32))
    result = imported("a.apng")
    assert result.stdout == "animated_image[0,0;1,1;a;a.png;150;4]\n"
    assert "rounded to 100,32,400,68, each by at most 1 ms" in result.stderr
    element = imported("a.apng", "--dialect", "mod").stdout
    assert element == "animated_image[0,0;1,1;a:4,100,33,400,67]\n"
    result = run("convert", "-", "--to", "engine", "--media", "out", stdin=HEAD + element)
    assert result.stdout.endswith(";150;4]\n")
    assert "1:29: the durations are rounded to 100,32,400,68" in result.stderr


@given(st.lists(st.integers(1, 300), min_size=1, max_size=5), st.integers(5, 60))
def test_no_other_step_changes_a_frame_less(durations, most):
    def change(step, repeats):
        return max(abs(step * times - old) for times, old in zip(repeats, durations, strict=True))

    step, repeats, notes = pace_of(durations, (1, 16_384 // most))
    assert sum(repeats) <= most
    assert bool(notes) == bool(change(step, repeats))
    for other in range(1, 301):
        nearest = [max(round(duration / other), 1) for duration in durations]
        assert sum(nearest) > most or change(other, nearest) >= change(step, repeats)


def sheet(*tags, array=False, **meta):
    """Frames of 2x1 pixels. The second and the third are trimmed."""
    picture("rrg", "b..").save("hero.png")
    boxes = [(0, 0, 2, 0), (2, 0, 1, 1), (0, 1, 1, 0)]
    frames = {
        f"hero {number + 9}.aseprite": {
            "frame": {"x": x, "y": y, "w": w, "h": 1},
            "trimmed": w < 2,
            "spriteSourceSize": {"x": left, "y": 0, "w": w, "h": 1},
            "sourceSize": {"w": 2, "h": 1},
            "duration": 100 * (number + 1),
        }
        for number, (x, y, w, left) in enumerate(boxes)
    }
    meta = {"image": r"C:\art\hero.png", "size": {"w": 3, "h": 2}, "frameTags": tags, **meta}
    data = {"frames": list(frames.values()) if array else frames, "meta": meta}
    return write("hero.json", json.dumps(data))


@pytest.mark.parametrize("array", [False, True])
@pytest.mark.parametrize("file", ["hero.json", "hero.png"])
def test_an_aseprite_sheet(array, file):
    sheet(array=array)
    assert frames_of(file) == (["rr", ".g", "b."], "100,200,300")


@pytest.mark.parametrize(
    ("more", "timing"),
    [
        ({"direction": "reverse"}, "300,200,100"),
        ({"direction": "pingpong"}, "100,200,300,200"),
        ({"direction": "pingpong_reverse"}, "300,200,100,200"),
        ({"from": 1, "repeat": "2"}, "200,300,200,300;true"),
        ({"direction": "pingpong", "repeat": "2"}, "100,200,300,200,100;true"),
    ],
)
def test_a_tags_direction(more, timing):
    file = sheet({"name": "a", "from": 0, "to": 0}, {"name": "b", "from": 0, "to": 2, **more})
    assert frames_of(file, "--tag", "b")[1] == timing


def test_each_tag_is_an_element():
    file = sheet({"name": "Walk left", "from": 0, "to": 1}, {"name": "idle", "from": 2, "to": 2})
    assert "did you mean `idle`" in refused(file, "--tag", "idel")
    assert imported(file).stdout.splitlines() == [
        "animated_image[0,0;2,1;hero_Walk_left;hero_Walk_left.png;3;100]",
        "animated_image[2,0;2,1;hero_idle;hero_idle.png;1;300]",
    ]
    assert letters("out/hero_Walk_left.png") == "rr.g.g"


def test_a_sheet_of_several_sprites():
    picture("rgb", "..b").save("a.png")
    boxes = {"Cat_Sit:0": (0, 1), "Cat_Sit:1": (1, 1), "Dog_Sit:0": (2, 2)}
    frames = {k: {"frame": {"x": x, "y": 0, "w": 1, "h": h}} for k, (x, h) in boxes.items()}
    tags = [{"name": "Cat_Sit", "from": 0, "to": 1}, {"name": "Dog_Sit", "from": 0, "to": 0}]
    assert "frame 3 is 1x2 pixels" in refused(write("a.json", json.dumps({"frames": frames})))
    imported(write("a.json", json.dumps({"frames": frames, "meta": {"frameTags": tags}})))
    assert [letters(f"out/a_{name}_Sit.png") for name in ("Cat", "Dog")] == ["rg", "bb"]


def test_json_that_does_not_match_its_sheet():
    assert "it is for 4x2 pixels, and hero.png has 3x2" in refused(sheet(size={"w": 4, "h": 2}))
    assert "goes from 1 to 3" in refused(sheet({"name": "a", "from": 1, "to": 3}))
    file = sheet(size={"w": 3, "h": 1})
    picture("rrg").save("hero.png")
    assert "frame 3 does not match the sheet" in refused(file)
    Path("hero.png").unlink()
    assert "hero.png, is not beside it" in refused(file)
    texture("a.png", "red")
    assert "needs `frame`" in refused(write("a.json", '{"frames": [1]}'))
    assert "not valid JSON" in refused(write("a.json", '{"frames": ['))


def test_a_grid():
    picture("rgb", "b..").save("a.png")
    assert "--grid" in refused("a.png")
    assert "does not divide into 2 columns" in refused("a.png", "--grid", "2x1")
    assert frames_of("a.png", "--grid", "3x2", "--frame-duration", 40) == (list("rgbb"), "40")


def test_a_folder_is_read_in_the_order_of_its_numbers():
    for name, letter in ("Frame_10", "b"), ("frame_9", "g"), ("frame_008", "r"), ("._x", "."):
        texture(f"my art/{name}.png", COLORS[letter], (1, 1))
    texture("my art/frame_11.png", "red", (2, 1))
    assert "frame_11.png is 2x1 pixels, and frame_008.png is 1x1" in refused("my art")
    Path("my art/frame_11.png").unlink()
    assert frames_of("my art") == (list("rgb"), "100")
    assert Path("out/my_art_1.png").exists()


def test_a_rendered_sequence_keeps_its_durations():
    saved("a.gif")
    form = HEAD + run("import", "a.gif", "-o", "art", "--dialect", "mod").stdout
    formspec_anim.save(form, "frames/%d.png", media="art")
    assert imported("frames", "--dialect", "mod").stdout.endswith("frames:4,100,30,400,70]\n")


def test_no_file_is_replaced_unasked():
    saved("a.png")
    texture("out/a_3.png", "blue", (1, 1))
    assert "--force" in imported("a.png", "--dialect", "mod", status=2).stderr
    assert [(path.name, letters(path)) for path in Path("out").iterdir()] == [("a_3.png", "b")]
    imported("a.png", "--dialect", "mod", "--force")
    assert letters("out/a_3.png") == "bb.."
    before = Path("a.png").read_bytes()
    run("import", "a.png", "-o", ".", "--force", status=2)
    assert Path("a.png").read_bytes() == before
