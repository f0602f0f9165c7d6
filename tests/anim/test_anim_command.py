import json

import pytest
from click.testing import CliRunner
from drawing import GREEN, REAL, RED, solid
from PIL import Image, ImageSequence

from formspec_anim.cli import cli


@pytest.fixture(autouse=True)
def mod(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mod.conf").touch()
    (tmp_path / "textures").mkdir()
    solid(tmp_path / "textures", "dot_1.png", RED)
    solid(tmp_path / "textures", "dot_2.png", GREEN)
    run("save", "blink", "dot:2,100,300")
    return tmp_path


def run(*words, status=0):
    result = CliRunner().invoke(cli, ["anim", *words], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def middles(path):
    with Image.open(path) as file:
        middle = file.width // 2, file.height // 2
        frames = ImageSequence.Iterator(file)
        return [(each.convert("RGBA").getpixel(middle), each.info["duration"]) for each in frames]


def test_save_list_and_delete():
    run("save", "idle", "--pool", "blink, blink", "--intro", "blink")
    assert json.loads(run("list", "--format", "json").stdout) == {
        "sequences": {"blink": {"texture": "dot", "frames": 2, "durations": [100, 300]}},
        "activities": {"idle": {"pool": ["blink", "blink"], "intro": "blink"}},
    }
    run("delete", "idle")
    assert [line.split()[:2] for line in run("list").stdout.splitlines()] == [["blink", "sequence"]]
    assert "either" in run("save", "x", status=2).stderr


def test_length():
    assert run("length", "blink").stdout == "none\n"
    assert run("length", '{"name": "blink", "duration": 1.25}').stdout == "1.25\n"


def test_normalize():
    result = run("normalize", '{"name": "seq:ges:a", "speed": 10, "blend_in": 0}')
    assert json.loads(result.stdout) == {"name": "ges:seq:a", "speed": 4}
    assert "clamped from 10 to 4" in result.stderr
    assert run("normalize", "dot:2").stdout == "null\n"
    assert "not valid JSON" in run("normalize", "{name", status=2).stderr


def test_check():
    assert run("check").stdout == "blink: 2 of 2 files found\n"
    assert run("check", '{"name": "blink", "props": ["hat.png"]}', status=1).stdout == (
        "found    frame 1: dot_1.png\nfound    frame 2: dot_2.png\nmissing  prop 1: hat.png\n"
    )
    run("save", "long", "dot:3,100")
    assert "missing  frame 3: dot_3.png" in run("check", status=1).stdout


def test_emit():
    text = run("emit", "blink", "--at", "1,2.5", "--size", "2,2").stdout
    assert text == "animated_image[1,2.5;2,2;dot:2,100,300]\n"
    run("emit", "blink", "--at", "nan,1", status=2)


def test_preview_alone_and_in_a_form(mod):
    run("preview", "blink")
    assert middles(mod / "preview.gif") == [(RED, 100), (GREEN, 300)]
    (mod / "a.formspec").write_text(f"{REAL}image_button[4,3;2,2;;icon;]")
    run("preview", '{"name": "blink", "speed": 2}', "--form", "a.formspec", "--on", "icon")
    assert middles(mod / "preview.gif") == [(RED, 50), (GREEN, 150)]
    wrong = run("preview", "blink", "--form", "a.formspec", "--on", "ikon", status=2)
    assert "did you mean `icon`" in wrong.stderr
    assert "frame 3" in run("preview", "dot:3,100").stderr
