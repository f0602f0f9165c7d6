"""A mod's own fonts, and those of the computer."""

import struct
import zlib

import pytest
from drawing import REAL, codes, draw, same

import formspec_anim
from formspec_anim.base.data import data_path
from formspec_anim.media.text import system_fonts

FONTS = data_path("assets", "fonts")
MONO = (FONTS / "Cousine-Regular.ttf").read_bytes()
BOLD = (FONTS / "Arimo-Bold.ttf").read_bytes()


def label(font):
    return f"{REAL}style_type[label;font={font}]label[1,1;Waves]"


def as_woff(font):
    count = int.from_bytes(font[4:6])
    directory, body, start = b"", b"", 44 + 20 * count
    for tag, checksum, at, size in struct.iter_unpack(">4s3I", font[12 : 12 + 16 * count]):
        packed = min(font[at : at + size], zlib.compress(font[at : at + size]), key=len)
        directory += struct.pack(">4s4I", tag, start + len(body), len(packed), size, checksum)
        body += packed + bytes(-len(packed) % 4)
    head = struct.pack(">4s4sIHxxI24x", b"wOFF", font[:4], start + len(body), count, len(font))
    return head + directory + body


@pytest.fixture
def mod(tmp_path):
    (tmp_path / "mod.conf").touch()
    (tmp_path / "fonts").mkdir()
    return tmp_path


@pytest.mark.parametrize(
    "face", ["regular", "bold", "italic", "bold_italic", "mono_bold", "mono_bold_italic"]
)
def test_a_file_replaces_its_own_face_alone(mod, face):
    (mod / f"fonts/{face}.ttf").write_bytes(MONO)
    font = face.replace("_", ",").replace("regular", "normal")
    assert same(draw(label(font), media=[mod]), draw(label("mono")))
    assert same(draw(label("mono,italic"), media=[mod]), draw(label("mono,italic")))


def test_woff(mod):
    (mod / "fonts/mono.woff").write_bytes(as_woff(BOLD))
    assert same(draw(label("mono"), media=[mod]), draw(label("bold")))


@pytest.mark.parametrize("data", [b"", MONO[:40], b"true" + MONO[4:]], ids=len)
def test_a_font_that_the_client_refuses_is_skipped(mod, data):
    (mod / "fonts/regular.ttf").write_bytes(data)
    assert same(draw(label("normal"), media=[mod]), draw(label("normal")))


def test_an_old_client_takes_no_font(mod):
    (mod / "fonts/regular.ttf").write_bytes(MONO)
    form = label("normal")
    assert same(draw(form, media=[mod], client="5.10"), draw(form, client="5.10"))


def test_the_warning_names_the_option():
    [found] = formspec_anim.check(f"{REAL}label[1,1;한]")
    assert (found.code, "--system-fonts" in found.help) == ("missing-glyph", True)


def test_the_font_of_a_luanti_install_is_found_only_when_asked_for(mod, monkeypatch):
    # Arimo has this character and Cousine lacks it, so it can stand for a Chinese one.
    form = f"{REAL}label[1,1;\u0237]"
    (mod / "fonts/regular.ttf").write_bytes(MONO)
    (mod / "fonts" / system_fonts.CLIENTS_FALLBACK).write_bytes(BOLD)
    monkeypatch.setenv("LUANTI_USER_PATH", str(mod))
    plain, asked = {"media": [mod]}, {"media": [mod], "system_fonts": True}
    assert (codes(form, **plain), codes(form, **asked)) == (["missing-glyph"], [])
    assert not same(draw(form, **plain), draw(form, **asked))
