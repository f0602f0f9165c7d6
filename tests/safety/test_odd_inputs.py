"""Damaged or unusual input gets a message: no traceback, and no silence."""

import json
import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from in_process import run, write
from PIL import Image

import formspec_anim

FORM = "formspec_version[6]size[3,2]"
HEADER = '{"format":"formspec-anim recording","version":1}'
PROJECT = '[[picture]]\nsource = "a.formspec"\noutput = "a.png"\n'


def shot(text):
    return f'{{"time":0,"formspec":"{FORM}label[1,1;{text}]"}}'


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such name")
def test_init_skips_a_name_that_is_not_utf8():
    write(os.fsdecode(b"caf\xe9.formspec"), FORM)
    write("a.formspec", FORM)
    assert "rename it" in run("init").stderr
    assert len(tomllib.loads(Path("formspec-anim.toml").read_text())["picture"]) == 1


@pytest.mark.parametrize("output", ["loop.png", "loop/a.png", "loop/%d.png"])
def test_an_output_through_a_link_to_itself(output, link):
    write("a.formspec", FORM + "image[0,0;1,1;loop.png]")
    write("formspec-anim.toml", PROJECT.replace("a.png", output))
    write("s.story", "show a.formspec\nsnapshot loop/a.png\n")
    link(name := Path(output).parts[0], name)
    for words in (
        ["render", "a.formspec", "-o", output],
        ["render", "s.story", "-o", "s.gif"],
        ["build"],
    ):
        if "s.story" not in words or name == "loop":
            assert "cannot write" in run(*words, status=2).stderr


def test_half_a_character_in_json():
    write("a.recording", HEADER + "\n" + shot(r"\ud800 \ud83d\ude00") + "\n")
    write("s.story", "show a.recording\nwait 100ms\n")
    assert "\ufffd \U0001f600" in run("convert", "s.story", "--to", "frames").stdout


@pytest.mark.parametrize("media", ["[1]", "5", '"abc"'])
def test_record_names_bad_media(media):
    write("w/world.mt", "")
    header = HEADER[:-1] + f',"scene":{{"media":{media}}}}}'
    write("w/formspec_anim/a.recording", f"{header}\n{shot('a')}\n")
    assert "a.recording: media" in run("record", "w", "-o", "out", status=2).stderr


@pytest.mark.parametrize("value", [5, None, [5], {"a": 5}, "text"])
def test_damaged_stamps_cost_only_time(value):
    write("a.formspec", FORM)
    write("formspec-anim.toml", PROJECT)
    run("build")
    stamps = Path(".formspec-anim-cache/stamps.json")
    [(name, stamp)] = json.loads(stamps.read_text()).items()
    for key in stamp:
        stamps.write_text(json.dumps({name: stamp | {key: value}}))
        assert run("build", "--strict").output == "1 up to date\n"


def test_a_flipped_bit_in_the_parsers_tables(monkeypatch, tmp_path):
    from formspec_anim.syntax.parser_cache import tables_file

    for name in "XDG_CACHE_HOME", "LOCALAPPDATA":
        monkeypatch.setenv(name, str(tmp_path))
    parse = [sys.executable, "-m", "formspec_anim", "parse", write("a.formspec", FORM)]
    expected = subprocess.check_output(parse)
    data = bytearray(tables_file().read_bytes())
    data[data.index(b"$END") + 1] ^= 1  # the tables still load
    tables_file().write_bytes(data)
    assert subprocess.check_output(parse) == expected


def test_a_latin_1_recording_opens_with_a_warning():
    write("w/world.mt", "")
    file = write("w/formspec_anim/a.recording", "")
    file.write_bytes(f"{HEADER}\n{shot('café')}\n".encode("latin-1"))
    for words in ["render", file, "-o", "a.png"], ["check", file], ["record", "w", "-o", "out"]:
        assert "a.recording:2: warning: byte 0xe9" in run(*words).stderr


@pytest.mark.parametrize("end", ["\r", "\r\n"])
def test_a_recording_with_other_line_ends(end):
    write("a.recording", HEADER + end + shot("hi") + end)
    assert formspec_anim.parse(Path("a.recording"))[-1].text == "label[1,1;hi]"


def test_a_scene_in_capitals_is_found_and_makes_a_picture_stale():
    write("B.FORMSPEC", FORM)
    write("formspec-anim.toml", PROJECT.replace("a.formspec", "B.FORMSPEC"))
    run("build")
    write("B.JSON", '{"prepend": "bgcolor[#ff0000]"}')
    assert formspec_anim.render(Path("B.FORMSPEC")).getpixel((5, 5)) == (255, 0, 0, 255)
    run("build", "--check", status=1)


@pytest.mark.parametrize("ending", ["apng", "webp"])
def test_frames_too_short_for_a_browser_get_a_note(ending):
    for name, count in ("a", 4), ("b", 3):
        Image.linear_gradient("L").resize((4, 4 * count)).save(f"{name}.png")
    moving = "animated_image[0,0;1,1;;a.png;4;100]animated_image[1,0;1,1;;b.png;3;70]"
    words = "render", write("a.formspec", FORM + moving), "-o", f"out.{ending}"
    assert "browsers play as 100 ms" in run(*words).stderr
    assert "browsers" not in run(*words, "--fps", "50").stderr


def test_parse_takes_every_kind_of_input():
    write("init.lua", f'function other() return "size[1,1]" end return "{FORM}"')
    write("a.formspec", FORM)
    write("s.story", "show a.formspec\n")
    for name in "init.lua", "s.story":
        assert "".join(each.text for each in formspec_anim.parse(Path(name))) == FORM
    assert formspec_anim.parse(Path("init.lua"), call="other")[0].text == "size[1,1]"


@pytest.mark.parametrize("words", [["render", "-o", "a.png"], ["check"]])
def test_call_on_a_plain_form_gets_a_note(words):
    assert "--call is ignored" in run(*words, write("a.formspec", FORM), "--call", "f").stderr
