import io
import struct
import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from formspec_anim.base.errors import LimitError
from formspec_anim.media.textures.formats import Undecodable, decode

TGA_FOOTER = bytes(8) + b"TRUEVISION-XFILE.\0"


def chunk(kind, body):
    return len(body).to_bytes(4) + kind + body + zlib.crc32(kind + body).to_bytes(4)


def png(depth, color_type, row, size=(2, 1), **chunks):
    header = struct.pack(">IIBBBBB", *size, depth, color_type, 0, 0, 0)
    parts = {
        "IHDR": header,
        **chunks,
        "IDAT": zlib.compress(bytes.fromhex("00" + row)),
        "IEND": b"",
    }
    return b"\x89PNG\r\n\x1a\n" + b"".join(chunk(k.encode(), body) for k, body in parts.items())


def tga(kind, depth, data, size=(2, 1), flags=0, palette=b"", entry=0):
    entries = len(palette) * 8 // entry if entry else 0
    header = struct.pack(
        "<3B2HB4H2B", 0, bool(entry), kind, 0, entries, entry, 0, 0, *size, depth, flags
    )
    return header + palette + bytes.fromhex(data) + TGA_FOOTER


def jpeg(image, **options):
    image.save(file := io.BytesIO(), "JPEG", quality=100, **options)
    return file.getvalue()


SOUND = [
    (png(1, 0, "80"), "ffffffff 000000ff"),
    (png(2, 0, "60", tRNS=b"\0\2"), "555555ff aaaaaa00"),
    (png(4, 0, "3c", tRNS=b"\0\3"), "33333300 ccccccff"),
    (png(16, 0, "12ff 1200", tRNS=b"\x12\0"), "121212ff 12121200"),
    (png(8, 2, "010203 010204", tRNS=b"\0\1\0\2\0\3"), "01020300 010204ff"),
    (png(16, 2, "010102020303 010102020304", tRNS=b"\1\1\2\2\3\3"), "01020300 010203ff"),
    (png(2, 3, "10", PLTE=b"abcdef", tRNS=b"\x40"), "61626340 646566ff"),
    (png(8, 4, "1020 3040"), "10101020 30303040"),
    (png(16, 4, "10ff20ff 30004000"), "10101020 30303040"),
    (png(16, 6, "01ff02ff03ff04ff 0500060007000800"), "01020304 05060708"),
    (png(8, 4, "4040 ffff", gAMA=(100_000).to_bytes(4)), "88888840 ffffffff"),
    (png(8, 0, "40 ff", gAMA=(45_000).to_bytes(4)), "404040ff ffffffff"),
    (png(8, 0, "40 ff", gAMA=(100_000).to_bytes(4), sRGB=b"\0"), "404040ff ffffffff"),
    (png(8, 0, "40 ff", iCCP=b"nonsense\0\7"), "404040ff ffffffff"),
    (png(8, 0, "40 ff", tEXt=b"a\0sound").replace(b"sound", b"wrong"), "404040ff ffffffff"),
    (tga(2, 24, "010203 040506", size=(1, 2)), "060504ff 030201ff"),
    (tga(2, 32, "01020304 05060708", flags=0x30), "03020104 07060508"),
    (tga(10, 24, "81 010203"), "030201ff 030201ff"),
    (tga(3, 8, "10 20"), "101010ff 202020ff"),
    (tga(1, 8, "01 00", palette=b"abcdef", entry=24), "666564ff 636261ff"),
    (tga(1, 8, "01 00", palette=b"abcdefgh", entry=32), "67666568 63626164"),
    (tga(1, 8, "01 00", palette=b"\x04\x00\x00\xfc", entry=16), "ff0000ff 00002100"),
    (tga(2, 16, "00fc 0400"), "ff0000ff 00002100"),
    (jpeg(Image.new("L", (2, 1), 128)), "808080ff 808080ff"),
]


@pytest.mark.parametrize(("data", "expected"), SOUND, ids=range(len(SOUND)))
def test_pixels(data, expected):
    assert decode(data, "a.png").tobytes().hex(" ", 4) == expected


@pytest.mark.parametrize("subsampling", ["4:4:4", "4:2:2", "4:2:0"])
def test_jpeg_colour_is_not_smoothed_across_an_edge(subsampling):
    image = Image.new("RGB", (33, 17), (200, 40, 40))
    image.paste((40, 40, 200), (16, 0, 33, 17))
    decoded = decode(jpeg(image, subsampling=subsampling), "a.jpg")
    assert decoded.getpixel((15, 8)) == pytest.approx((200, 40, 40, 255), abs=2)
    assert decoded.getpixel((16, 16)) == pytest.approx((40, 40, 200, 255), abs=2)


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"", "empty"),
        (b"version https://git-lfs.github.com/spec/v1", "Git LFS"),
        (png(8, 0, "0000")[:-5], "incomplete"),
        (png(8, 0, "0000").replace(b"IDAT", b"IDAX"), "checksum"),
        (png(8, 0, "0000", size=(23_001, 1)), "over 23000"),
        (png(8, 3, "0000"), "palette"),
        (tga(2, 24, "010203 040506")[:-26], "footer"),
        (tga(11, 8, "81 10"), "compressed"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_files_that_the_client_refuses(data, reason):
    with pytest.raises(Undecodable, match=reason):
        decode(data, "a.tga")


@pytest.mark.parametrize("make", [png, tga])
def test_a_huge_file_is_refused_from_its_header(make):
    data = png(8, 0, "", (9000, 9000)) if make is png else tga(2, 24, "", (9000, 9000))
    with pytest.raises(LimitError, match="9000x9000"):
        decode(data, "a")


@given(st.sampled_from(SOUND), st.integers(0, 400), st.integers(0, 255))
def test_damage_never_gives_another_error(sound, at, byte):
    data = bytearray(sound[0])
    data[at % len(data)] = byte
    try:
        assert decode(bytes(data), "a").mode == "RGBA"
    except (Undecodable, LimitError) as error:
        assert str(error)
