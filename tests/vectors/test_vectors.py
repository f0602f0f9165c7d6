"""Inputs and outputs that fix how the parts named in NOTICE behave. Each line of a .jsonl file
is one `[input, output]`.

lua.jsonl holds what Luanti 5.17.0's own Lua gives under LuaJIT. carrying, colors and lines hold
what the code of release 0.2.0 gives, and each has its rules in a .md file. The other files hold
what release 0.1.0 gives. Their pictures match the client's screenshots, but not every case here has
a screenshot.
"""

import json
import re
import zlib
from pathlib import Path
from types import SimpleNamespace

import pytest
from PIL import Image

from formspec_anim.form.elements.hypertext_flow import flow
from formspec_anim.form.elements.table_rows import Column, TableOption, table_rows
from formspec_anim.lua.sandbox.runner import run_lua
from formspec_anim.media.library import Media
from formspec_anim.media.text.markup import Document
from formspec_anim.media.textures.store import Textures

HERE = Path(__file__).parent
PLAIN = {"size": "16", "font": "normal", "hovercolor": "#f00"}
LETTERS = "abcdefghijklmnopABCDEFGHIJKLMNOP0123456789+-*/=%"
COLORS = "000000 ffffff 7f7f7f ff0000 13c85a 2a3fe1 f0d8b4 461e37 c814d2 09a3a7"


def vectors(name):
    lines = (HERE / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()
    return [tuple(json.loads(line)) for line in lines]


def texture(folder, text, **images):
    for name, image in images.items():
        image.save(folder / f"{name}.png")
    return Textures(Media([folder])).get(text).image


def toned(folder, modifier):
    """What the modifier makes of COLORS at alpha 0x80."""
    data = bytes.fromhex("".join(color + "80" for color in COLORS.split()))
    image = texture(folder, f"a.png^{modifier}", a=Image.frombytes("RGBA", (10, 1), data))
    return image.tobytes().hex(" ", 4)


def cube(folder, sizes):
    """The size and checksum of a cube whose three faces have these sizes."""
    faces = {
        name: Image.frombytes("RGBA", (w, h), bytes(n * step % 251 for n in range(w * h * 4)))
        for name, step, (w, h) in zip("abc", (7, 11, 13), sizes, strict=True)
    }
    image = texture(folder, "[inventorycube{a.png{b.png{c.png", **faces)
    return [*image.size, zlib.crc32(image.tobytes())]


def cube_map(folder):
    """Which texel of three faces of 4 by 4 each pixel shows. A texel is known by its alpha."""
    faces = {name: Image.new("RGBA", (4, 4)) for name in "abc"}
    for index, face in enumerate(faces.values()):
        face.putdata([(0, 0, 0, index * 16 + texel + 1) for texel in range(16)])
    image = texture(folder, "[inventorycube{a.png{b.png{c.png", **faces)
    letters = "".join(("." + LETTERS)[alpha] for alpha in image.getchannel("A").tobytes())
    return re.findall(f".{{{image.width}}}", letters)


def described(piece):
    """Its kind and text, how its style differs from plain text, and where its action starts."""
    style = {key: value for key, value in piece.style.items() if value and key != "halign"}
    changes = [f"{key}={value}" for key, value in sorted(style.items()) if PLAIN.get(key) != value]
    action = [f"action@{piece.action.offset}"] if piece.action else []
    return " ".join([f"{piece.kind}({piece.text})", *changes, *action])


def parsed(markup):
    document = Document(markup)
    page = [document.margin, document.valign, document.background and [*document.background]]
    parts = {
        "text": [[each.align, *map(described, each.pieces)] for each in document.paragraphs],
        "page": page != [3, "top", None] and page,
        "tags": [tag.offset for tag in document.tags],
        "unclosed": [tag.offset for tag in document.unclosed],
        "refused": [[offset, tag and tag.name] for offset, tag in document.refused],
    }
    return {name: part for name, part in parts.items() if part}


def even_font(size):
    """Each character is half as wide as the size, so that the figures can be checked by hand."""
    return SimpleNamespace(
        size=size,
        line_height=size + size // 4,
        ascent=size - 1,
        width=lambda text: len(text) * size // 2,
        measure=lambda text: (len(text) * size // 2, size + size // 4),
    )


CLIENT = SimpleNamespace(
    fonts=SimpleNamespace(get=lambda face: even_font(face.size), setting=lambda mono: 16),
    textures=SimpleNamespace(get=lambda name: SimpleNamespace(image=Image.new("RGBA", (20, 10)))),
)


def flowed(case):
    """The page's height, then each piece's text, left, top and advance."""
    width, markup = case
    page = flow(Document(markup), width, CLIENT)
    assert all(each.rect.size == (each.atom.width, each.atom.height) for each in page.pieces)
    return [page.height, *([p.atom.piece.text, *p.rect.corner, p.advance] for p in page.pieces)]


def tabled(case):
    """Each row's depth, then each cell's content, left edge and colour."""
    columns = [
        Column(kind, tuple(TableOption(*option.split("=")) for option in options))
        for kind, *options in (column.split(",") for column in case[0].split(";"))
    ]
    texts = case[1].split(",") if case[1] else []
    return [
        [row.depth, *([c.content, c.start, c.color and bytes(c.color).hex()] for c in row.cells)]
        for row in table_rows(columns, texts, even_font(16), CLIENT)
    ]


def evaluated(folder, expressions):
    calls = "".join(f"function() return {each} end,\n" for each in expressions)
    (folder / "form.lua").write_text((HERE / "show.lua").read_text() + f"return show({{{calls}}})")
    [shot] = run_lua(folder / "form.lua").shots
    return shot.formspec.split("\n")


@pytest.mark.parametrize(("modifier", "expected"), vectors("tones"))
def test_tones(tmp_path, modifier, expected):
    """The client's floats round a level that is all but halfway either up or down."""
    got, wanted = bytes.fromhex(toned(tmp_path, modifier)), bytes.fromhex(expected)
    assert got[3::4] == wanted[3::4]
    assert max(abs(one - other) for one, other in zip(got, wanted, strict=True)) <= 1
    assert sum(one != other for one, other in zip(got, wanted, strict=True)) <= 3


@pytest.mark.parametrize(("sizes", "expected"), vectors("cubes"))
def test_cubes(tmp_path, sizes, expected):
    assert cube(tmp_path, sizes) == expected


def test_each_pixel_of_the_smallest_cube(tmp_path):
    assert cube_map(tmp_path) == (HERE / "cube.txt").read_text().split()


@pytest.mark.parametrize(("markup", "expected"), vectors("markup"))
def test_markup(markup, expected):
    assert parsed(markup) == expected


@pytest.mark.parametrize(("case", "expected"), vectors("flow") + vectors("lines"))
def test_flow(case, expected):
    assert flowed(case) == expected


@pytest.mark.parametrize(("case", "expected"), vectors("tables") + vectors("colors"))
def test_tables(case, expected):
    assert tabled(case) == expected


def test_lua_helpers(tmp_path):
    pytest.importorskip("lupa", reason="the extra `lua` is not installed")
    expected = dict(vectors("lua"))
    assert dict(zip(expected, evaluated(tmp_path, expected), strict=True)) == expected
