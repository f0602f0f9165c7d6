"""The readers of artists' files, field by field. Values come from GIF89a, APNG and Aseprite."""

import json
import struct
from pathlib import Path

import pytest
from PIL import Image

from formspec_anim.base import limits
from formspec_anim.base.errors import FormspecError, LimitError
from formspec_anim.film.importing.artwork import Artwork
from formspec_anim.film.importing.dialects import imported, texture_name
from formspec_anim.film.importing.reading import read_artworks
from formspec_anim.paint.export.png import chunk, header, plain_data

COLORS = {"r": (255, 0, 0, 255), "g": (0, 255, 0, 255), "b": (0, 0, 255, 255), ".": (0, 0, 0, 0)}
LETTERS = {color: letter for letter, color in COLORS.items()}


def picture(text):
    """Rows of letters, parted by `/`."""
    rows = text.split("/")
    pixels = b"".join(bytes(COLORS[letter]) for letter in "".join(rows))
    return Image.frombytes("RGBA", (len(rows[0]), len(rows)), pixels)


def shown(artwork):
    def row(image, y):
        pixels = (image.getpixel((x, y)) for x in range(image.width))
        return "".join(LETTERS[pixel] if pixel[3] else "." for pixel in pixels)

    return ["/".join(row(each, y) for y in range(each.height)) for each in artwork.frames]


def read(data, name="a.png"):
    Path(name).write_bytes(data)
    return read_artworks(Path(name))[0]


def gif(*blocks, size=(1, 1)):
    screen = struct.pack("<6sHHBxx", b"GIF89a", *size, 0x81)
    return screen + b"\xff\0\0\0\xff\0\0\0\xff\0\0\0" + b"".join(blocks) + b";"


def image(text, at=(0, 0), flags=0):
    # Codes of 8 bits need no packing: clear, the pixels, and stop.
    codes = bytes([128, *map("rgb.".index, text.replace("/", "")), 129])
    descriptor = struct.pack("<c4HB", b",", *at, *picture(text).size, flags)
    return descriptor + bytes([7, len(codes)]) + codes + b"\0"


def control(disposal=0, delay=1, clear=None):
    flags = disposal << 2 | (clear is not None)
    return struct.pack("<3sBHBx", b"!\xf9\x04", flags, delay, clear or 0)


def repeats(count, name=b"NETSCAPE2.0"):
    return b"!\xff\x0b" + name + struct.pack("<BBHx", 3, 1, count)


def plays_note(count):
    return (f"the file plays {count} times, and is taken as a loop; --once plays it once",)


@pytest.mark.parametrize(
    ("block", "loop", "notes"),
    [
        (b"", False, ()),
        (repeats(0), True, ()),
        (repeats(1), True, plays_note(2)),  # it counts the plays after the first
        (repeats(256), True, plays_note(257)),
        (repeats(0, b"XMP DataXMP"), False, ()),
        (b"!\xfe" + repeats(0)[2:], False, ()),  # a comment
    ],
)
def test_how_often_a_gif_plays(block, loop, notes):
    artwork = read(gif(block, control(), image("r"), control(), image("g")))
    assert (artwork.loop, artwork.notes) == (loop, notes)


def test_a_gifs_control_block_is_for_one_image():
    artwork = read(gif(control(2, 300, clear=1), image("rg"), image("g", (1, 0)), size=(2, 1)))
    assert shown(artwork) == ["r.", ".g"]
    assert artwork.durations == (3000, 100)


def test_a_gif_erases_only_the_frames_rectangle():
    frames = image("rrr/rrr/rrr"), control(2), image("g", (1, 1)), image("b")
    assert shown(read(gif(*frames, size=(3, 3))))[1:] == ["rrr/rgr/rrr", "brr/r.r/rrr"]


def test_only_a_gifs_first_frame_enlarges_its_screen():
    assert shown(read(gif(image("r", (2, 1)), image("gggg")))) == [".../..r", "ggg/..r"]


def test_an_interlaced_gif():
    # The four passes hold the rows 0, then 4, then 2, then 1 and 3.
    assert shown(read(gif(image("r/g/b/g/r", flags=0x40), image("r"))))[0] == "r/g/b/r/g"


def test_a_gif_with_256_colors_and_a_stray_zero():
    table = bytes(3 * 127) + b"\0\xff\0" + bytes(3 * 128)
    frame = image("r")[:-4] + bytes([128, 127, 129, 0])
    data = struct.pack("<6sHHBxx", b"GIF87a", 1, 1, 0x87) + table + frame + b"\0" + frame + b";"
    assert shown(read(data)) == ["g", "g"]


def apng(*frames, size=(3, 3), plays=0, count=None):
    """A frame is its pixels, corner, delay as a fraction, dispose_op and blend_op."""
    data = header(size, "RGBA") + chunk(b"acTL", struct.pack(">II", count or len(frames), plays))
    for n, (text, at, delay, dispose, blend) in enumerate(frames):
        part = picture(text)
        fields = max(2 * n - 1, 0), *part.size, *at, *delay, dispose, blend
        data += chunk(b"fcTL", struct.pack(">5I2H2B", *fields))
        pixels = plain_data(part, 1)
        data += chunk(b"fdAT", struct.pack(">I", 2 * n) + pixels) if n else chunk(b"IDAT", pixels)
    return data + chunk(b"IEND")


RED = "rrr/rrr/rrr", (0, 0), (1, 10), 0, 0


@pytest.mark.parametrize(("dispose", "middle"), [(0, "rgr"), (1, "r.r"), (2, "rrr")])
def test_an_apngs_disposal(dispose, middle):
    frames = RED, ("g", (1, 1), (1, 10), dispose, 0), ("b", (2, 2), (1, 10), 0, 0)
    assert shown(read(apng(*frames)))[1:] == ["rrr/rgr/rrr", f"rrr/{middle}/rrb"]


@pytest.mark.parametrize(("blend", "row"), [(0, "r.g"), (1, "rrg")])
def test_an_apngs_frame_replaces_or_covers(blend, row):
    assert shown(read(apng(RED, (".g", (1, 0), (1, 10), 0, blend))))[1] == f"{row}/rrr/rrr"


@pytest.mark.parametrize(
    ("delay", "milliseconds"),
    [((7, 0), 70), ((3, 1), 3000), ((0, 10), 100), ((1, 5000), 1), ((2, 3), 667)],
)
def test_an_apngs_delay(delay, milliseconds):
    assert read(apng(RED, ("g", (0, 0), delay, 0, 0))).durations == (100, milliseconds)


@pytest.mark.parametrize(
    ("plays", "loop", "notes"), [(0, True, ()), (1, False, ()), (2, True, plays_note(2))]
)
def test_how_often_an_apng_plays(plays, loop, notes):
    artwork = read(apng(RED, RED, plays=plays))
    assert (artwork.loop, artwork.notes) == (loop, notes)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (gif(), "it has no frames"),
        (gif(image("r"), b"?"), "damaged after frame 1"),
        (b"GIF89a\1\0\1\0\0\0\0" + image("r") + b";", "it has no palette"),
        (apng(RED, ("g", (3, 0), (1, 10), 0, 0)), "outside the picture"),
        (apng(RED, ("g", (0, 3), (1, 10), 0, 0)), "outside the picture"),
        (apng(RED, count=2), "should have 2 frames, and has 1"),
        (apng(), "should have 0 frames"),
        (b"", "the file is empty"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_faulty_file_is_refused(data, cause):
    with pytest.raises(FormspecError, match=cause):
        read(data)


@pytest.mark.parametrize(
    "data",
    [gif(image("r"), size=(65535, 65535)), apng(RED, size=(65535, 65535))],
    ids=["gif", "png"],
)
def test_a_huge_picture_is_refused(data):
    with pytest.raises(LimitError):
        read(data)


def box(*numbers):
    return dict(zip("xywh"[-len(numbers) :], numbers, strict=True))


def sheet(text, *frames, **meta):
    picture(text).save("a.png")
    return read(json.dumps({"frames": frames, "meta": meta}).encode(), "a.json")


def test_a_rotated_frame_lies_on_the_sheet_turned_clockwise():
    assert shown(sheet("..../..br/...g/..rr", {"frame": box(2, 1, 3, 2), "rotated": True})) == [
        "rgr/b.r"
    ]


def test_inner_padding_is_taken_off_a_trimmed_frame():
    frame = {"frame": box(0, 0, 6, 5), "spriteSourceSize": box(1, 2, 2, 1), "sourceSize": box(4, 4)}
    assert shown(sheet("....../....../..rg../....../......", frame)) == ["..../..../.rg./...."]


CELLS = [{"frame": box(x, 0, 1, 1)} for x in range(3)]


@pytest.mark.parametrize(
    ("direction", "repeat", "order"),
    [
        ("forward", "1", "rgb"),
        ("reverse", "2", "bgrbgr"),
        ("pingpong", "1", "rgb"),
        ("pingpong", "3", "rgbgrgb"),
        ("pingpong_reverse", "4", "bgrgbgrgb"),
    ],
)
def test_a_tag_that_repeats(direction, repeat, order):
    tag = {"name": "a", "from": 0, "to": 2, "direction": direction, "repeat": repeat}
    artwork = sheet("rgb", *CELLS, frameTags=[tag])
    assert ("".join(shown(artwork)), artwork.loop) == (order, False)


@pytest.mark.parametrize(
    ("frame", "tag", "cause"),
    [
        ({"duration": -1}, {}, "frame 1: `duration` must be"),
        ({"duration": 1.5}, {}, "frame 1: `duration` must be"),
        ({"frame": box(3, 0, 1, 1)}, {}, "it reaches to 4,1"),
        ({"frame": box(-1, 0, 1, 1)}, {}, "needs `frame`"),
        ({"frame": box(0, 0, 0, 1)}, {}, "has no pixels"),
        ({"spriteSourceSize": box(0, 2**31 - 1, 1, 1)}, {}, "`spriteSourceSize` reaches to"),
        ({"spriteSourceSize": box(0, 0, 2**31 - 1, 1)}, {}, "`spriteSourceSize` reaches to"),
        ({}, {"from": -1}, "goes from -1 to 0"),
        ({}, {"from": 1}, "goes from 1 to 0"),
        ({}, {"to": "0"}, "does not match the sheet"),
        ({}, {"direction": "up"}, "`direction` must be"),
        ({}, {"repeat": "-1"}, "`repeat` must be"),
    ],
)
def test_a_faulty_sheet_is_refused(frame, tag, cause):
    with pytest.raises(FormspecError, match=cause):
        sheet("rgb", CELLS[0] | frame, frameTags=[{"name": "a", "from": 0, "to": 0} | tag])


@pytest.mark.parametrize(
    ("text", "grid", "frames", "skipped"),
    [("r..", (3, 1), "r..", 0), ("r/./.", (1, 3), "r..", 0), ("r../...", (3, 2), "r...", 2)],
)
def test_only_the_filling_of_a_grids_last_row_is_skipped(text, grid, frames, skipped):
    picture(text).save("a.png")
    (artwork,) = read_artworks(Path("a.png"), grid)
    assert "".join(shown(artwork)) == frames
    assert [int(note.split()[-1]) for note in artwork.notes] == [skipped] * bool(skipped)


@pytest.mark.parametrize(("text", "grid"), [("rgb", "3x1"), ("r/g", "1x2"), ("r", "4x4")])
def test_a_still_is_offered_a_grid_of_squares(text, grid):
    picture(text).save("a.png")
    with pytest.raises(FormspecError, match=f"--grid {grid}$"):
        read_artworks(Path("a.png"))


def test_elements_stand_in_a_row_with_a_short_side_of_one():
    artworks = [Artwork([Image.new("RGBA", size)], [50]) for size in ((4, 3), (2, 4))]
    assert [each.element for each in imported(artworks, "a", "mod")] == [
        "animated_image[0,0;1.333,1;a:1,50]",
        "animated_image[1.333,0;1,2;a-2:1,50]",
    ]
    assert texture_name("(Crème brûlée)") == "Creme_brulee"


@pytest.mark.parametrize("kind", ["gif", "apng", "grid", "sheet", "folder"])
@pytest.mark.parametrize(
    ("limit", "needed"), [("FRAMES", 2), ("TEXTURE_PIXELS", 6), ("TEXTURE_WORK", 12)]
)
def test_two_frames_of_2x3_pixels_are_counted_exactly(kind, limit, needed, monkeypatch):
    cell = "rr/rr/rr"
    Path("gif").write_bytes(gif(image(cell), image("g"), size=(2, 3)))
    Path("apng").write_bytes(apng(*[(cell, *RED[1:])] * 2, size=(2, 3)))
    picture(f"{cell}/{cell}").save("grid", "BMP")
    Path("folder").mkdir()
    for name in "sheet.png", "folder/1.png", "folder/2.png":
        picture(cell).save(name)
    Path("sheet.json").write_text(json.dumps({"frames": [{"frame": box(0, 0, 2, 3)}] * 2}))
    if (kind, limit) == ("grid", "TEXTURE_PIXELS"):
        needed = 12  # the whole sheet is one picture
    given = Path("sheet.json" if kind == "sheet" else kind), (1, 2) if kind == "grid" else None
    monkeypatch.setattr(limits, limit, limits.Limit(needed, "things"))
    assert len(read_artworks(*given)[0].frames) == 2
    monkeypatch.setattr(limits, limit, limits.Limit(needed - 1, "things"))
    with pytest.raises(FormspecError, match=r"things|pixels"):
        read_artworks(*given)


def test_a_folders_other_files_are_no_frames():
    Path("art/old.png").mkdir(parents=True)
    Path("art/notes.txt").write_text("red, then green")
    picture("r").save("art/1.bmp")
    picture("g").save("art/2.tga")
    assert shown(read_artworks(Path("art"))[0]) == ["r", "g"]


@pytest.mark.parametrize(("plays", "loop"), [(0, True), (1, False)])
def test_a_webps_timing(plays, loop):
    more = {"append_images": [picture("g")], "duration": [30, 70], "loop": plays}
    picture("r").save("a.webp", save_all=True, lossless=True, **more)
    (artwork,) = read_artworks(Path("a.webp"))
    assert (shown(artwork), artwork.durations, artwork.loop) == (["r", "g"], (30, 70), loop)
    with pytest.raises(FormspecError, match="the file is incomplete"):
        read(Path("a.webp").read_bytes()[:-1])


@pytest.mark.parametrize("text", ["[]", "{}", '{"frames": 3}', '{"frames": [], "meta": []}'])
def test_other_json_is_no_sheet(text):
    with pytest.raises(FormspecError, match="not the JSON of a sprite sheet"):
        read(text.encode(), "a.json")


def test_a_tags_range_wins_where_the_frames_names_do_not_fit_it():
    frames = [
        cell | {"filename": name} for cell, name in zip(CELLS, ("run", "x", "y"), strict=True)
    ]
    assert shown(sheet("rgb", *frames, frameTags=[{"name": "run", "from": 1, "to": 2}])) == [*"gb"]


@pytest.mark.parametrize(
    ("names", "tag"),
    [
        (("digits 0.aseprite", "digits 1.aseprite", "digits 2.aseprite"), "1"),
        (("0", "1", "2"), "2"),
        (("0 a.png", "1 a.png", "2 a.png"), "1"),
        (("a", "rerun", "b"), "run"),
    ],
)
def test_a_frames_number_or_part_of_a_word_does_not_name_a_tag(names, tag):
    frames = [cell | {"filename": name} for cell, name in zip(CELLS, names, strict=True)]
    assert shown(sheet("rgb", *frames, frameTags=[{"name": tag, "from": 0, "to": 0}])) == ["r"]
