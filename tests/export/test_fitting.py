"""Output that fits where it goes: its size, its bytes, video, and many files at once."""

import json
import random
import shutil
import subprocess
from pathlib import Path

import pytest
from in_process import run, texture, write
from PIL import Image, ImageSequence

import formspec_anim
from formspec_anim.base.byte_sizes import read_byte_size

HEAD = "formspec_version[6]size[3,3]anchor[0,0]"  # 159 pixels each way
LIGHTS = HEAD + "animated_image[0,0;3,3;light:3,100,50,350]"
COLORS = [(200, 30, 30), (30, 200, 30), (30, 30, 200)]
needs_ffmpeg = pytest.mark.skipif(not shutil.which("ffprobe"), reason="needs ffmpeg")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for number, color in enumerate(COLORS, 1):
        texture(f"light_{number}.png", color)
    write("lights.formspec", LIGHTS)


@pytest.fixture
def noise():
    Image.frombytes("L", (80, 1600), random.Random(1).randbytes(128_000)).save("noise.png")
    return write("noise.formspec", HEAD + "animated_image[0,0;3,3;n;noise.png;20;20]")


def frames(name):
    with Image.open(name) as file:
        return [(f.convert("RGBA"), f.info.get("duration")) for f in ImageSequence.Iterator(file)]


@pytest.mark.parametrize("name", ["a.png", "a.gif", "a.webp", "a.apng"])
@pytest.mark.parametrize(
    ("words", "side"), [("--scale 0.333", 53), ("--width 100", 100), ("--scale 1.5", 238)]
)
def test_the_size(name, words, side):
    run("render", "lights.formspec", "-o", name, *words.split())
    assert frames(name)[-1][0].size == (side, side)


def test_shrinking_blends_fine_stripes_to_grey():
    Image.frombytes("L", (159, 1), bytes([0, 255] * 80)).save("stripes.png")
    image = formspec_anim.render(HEAD + "image[0,0;3,3;stripes.png]", media=".", width=50)
    assert all(abs(image.getpixel((x, 20))[0] - 128) < 6 for x in range(4, 46))


@pytest.mark.parametrize("scale", [0.3, 0.9, 2.4])
def test_each_frame_of_a_file_is_the_resized_still(scale):
    form = HEAD + "animated_image[1,1;0.7,0.7;light:3,100]"
    formspec_anim.save(form, "a.apng", media=".", scale=scale)
    stills = [formspec_anim.render(form, media=".", scale=scale, time=t) for t in (0, 100, 200)]
    assert [image.tobytes() for image, _ in frames("a.apng")] == [s.tobytes() for s in stills]


def test_a_given_size_wins_over_the_projects():
    write("formspec-anim.toml", "scale = 2")
    assert formspec_anim.render(Path("lights.formspec"), width=40).width == 40
    words = "render lights.formspec -o a.png --scale 2 --width 9"
    assert "not both" in run(*words.split(), status=2).stderr


def test_sizes_of_files():
    given = ["5MB", "1.5 mb", "2MiB", "800k", 123, "0", "big", "-1MB", True]
    sizes = [5_000_000, 1_500_000, 2_097_152, 800_000, 123, None, None, None, None]
    assert list(map(read_byte_size, given)) == sizes


def test_max_size_gives_up_frames_first_and_then_pixels(noise):
    run("render", noise, "-o", "full.apng")
    full = Path("full.apng").stat().st_size
    assert not run("render", noise, "-o", "a.apng", "--max-size", full).stderr
    assert Path("a.apng").read_bytes() == Path("full.apng").read_bytes()
    for most, shrunk in (full // 2, False), (full // 15, True):
        said = run("render", noise, "-o", "a.apng", "--max-size", most).stderr
        got = frames("a.apng")
        assert Path("a.apng").stat().st_size <= most
        assert sum(duration for _, duration in got) == 400
        assert f"it has {len(got)} of its 20 frames" in said
        assert (f"{got[0][0].width} pixels, not 159x159" in said) == shrunk


def test_a_gif_gives_up_colours_before_pixels(noise):
    words = "render", noise, "-o", "a.gif", "--no-client-support"
    run(*words)
    said = run(*words, "--max-size", Path("a.gif").stat().st_size - 1).stderr
    [(image, _)] = frames("a.gif")
    assert "it has only 64 colours;" in said
    assert image.width == 159 and image.getcolors(64)


def test_what_cannot_fit_is_not_written(noise):
    said = run("render", noise, "-o", "a.gif", "--max-size", "0.5kB", status=2).stderr
    assert "cannot fit in 500 bytes: even at 64x64" in said
    assert not Path("a.gif").exists()


def test_a_gif_too_large_for_github_gets_a_note(noise, monkeypatch):
    assert "GitHub" not in run("render", noise, "-o", "a.gif").stderr
    monkeypatch.setattr("formspec_anim.paint.export.output._GITHUBS_LIMIT", 10_000)
    assert "--max-size 10MB" in run("render", noise, "-o", "a.gif").stderr


@needs_ffmpeg
@pytest.mark.parametrize("name", ["a.mp4", "a.webm"])
def test_a_video_keeps_colours_and_timing(name):
    for _ in range(2):  # it may replace a video
        run("render", "lights.formspec", "-o", name)
    probe = ["ffprobe", "-v", "error", "-show_streams", "-of", "json", name]
    [stream] = json.loads(subprocess.check_output(probe))["streams"]
    assert (stream["width"], stream["pix_fmt"], stream["r_frame_rate"]) == (160, "yuv420p", "20/1")
    decode = f"ffmpeg -v error -i {name} -vf crop=2:2,format=rgb24 -f rawvideo -"
    pixels = subprocess.check_output(decode.split())
    wanted = [COLORS[0]] * 2 + [COLORS[1]] + [COLORS[2]] * 7
    got = [tuple(pixels[at : at + 3]) for at in range(0, len(pixels), 12)]
    assert got == [pytest.approx(color, abs=5) for color in wanted]


def test_a_video_without_ffmpeg(monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert (
        "needs the program ffmpeg"
        in run("render", "lights.formspec", "-o", "a.mp4", status=2).stderr
    )
    assert not list(Path().glob("*mp4*"))


def written(folder="out"):
    return sorted(path.relative_to(folder).as_posix() for path in Path(folder).rglob("*.*"))


def test_a_folder_to_a_folder():
    write("forms/a.formspec", HEAD)
    write("forms/a.story", "show a.formspec\nwait 100ms\n")
    write("forms/more/b.v2.formspec", LIGHTS)
    run("render", "forms", "-o", "out", "--media", ".")
    assert written() == ["a.formspec.png", "a.story.png", "more/b.v2.gif"]
    assert "must name a folder" in run("render", "forms", "-o", "a.png", status=2).stderr


def test_one_file_to_a_new_folder():
    run("render", "lights.formspec", "-o", "out/")
    assert written() == ["lights.gif"]


def test_one_file_that_fails_does_not_stop_the_others():
    words = "render gone.formspec lights.formspec -o out --format webp"
    assert "cannot read gone.formspec" in run(*words.split(), status=2).stderr
    assert written() == ["lights.webp"]


def test_two_files_never_get_one_picture():
    one, other = (write(f"{folder}/a.formspec", HEAD) for folder in "xy")
    assert "the same picture" in run("render", one, other, "-o", "out", status=2).stderr
    assert not Path("out").exists()
