import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

from formspec_anim.base.errors import FormspecError, LimitError
from formspec_anim.paint.export.output import encode, output_kind, save
from formspec_anim.paint.export.stream import FrameStream, PaintedFrame

NAMES = ["a.png", "a.gif", "a.apng", "a.webp", "%03d.png"]


def frames(count, green=0, size=(3, 2)):
    return lambda: (
        PaintedFrame(Image.new("RGBA", size, (n // 2 % 256, green, 0, 255)), 20 + n)
        for n in range(count)
    )


def contents(folder):
    return {path.name: path.is_file() and path.read_bytes() for path in folder.iterdir()}


def test_kinds():
    names = [*NAMES, "A.GIF", "100%.png", "f_%d.png"]
    kinds = ["png", "gif", "apng", "webp", "sequence", "gif", "png", "sequence"]
    assert [output_kind(Path(name)) for name in names] == kinds


@pytest.mark.parametrize(
    ("name", "hint"),
    [
        ("a.jpg", ".gif, .apng"),
        ("a", ".png"),
        ("%03d.gif", "sequence"),
        ("%d_%d.png", "one number"),
    ],
)
def test_unknown_kinds(name, hint):
    with pytest.raises(FormspecError, match=hint):
        output_kind(Path(name))


@pytest.mark.parametrize("alpha", [255, 77])
def test_still_is_the_first_frame_enlarged(alpha, tmp_path):
    def first_only():
        image = Image.new("RGBA", (2, 1), (1, 2, 3, 255))
        image.putpixel((1, 0), (4, 5, 6, alpha))
        yield PaintedFrame(image, 100)
        pytest.fail("a still needs one frame")

    save(tmp_path / "a.png", FrameStream(first_only, loop=True, scale=2))
    with Image.open(tmp_path / "a.png") as image:
        row = bytes((1, 2, 3, 255) * 2 + (4, 5, 6, alpha) * 2)
        assert (image.size, image.convert("RGBA").tobytes()) == ((4, 2), row * 2)
    assert (
        encode("png", FrameStream(first_only, loop=True, scale=2)).data
        == (tmp_path / "a.png").read_bytes()
    )


def test_sequence(tmp_path):
    assert save(tmp_path / "new/%03d.png", FrameStream(frames(3), loop=True, scale=2)) == []
    assert json.loads((tmp_path / "new/frames.json").read_text()) == {
        "version": 1,
        "loop": True,
        "frames": [{"file": f"00{n + 1}.png", "duration": 20 + n} for n in range(3)],
    }
    assert len(contents(tmp_path / "new")) == 4
    for number, red in ((1, 0), (2, 0), (3, 1)):
        with Image.open(tmp_path / f"new/00{number}.png") as image:
            assert image.getcolors() == [(24, (red, 0, 0))]


def test_shorter_sequence_deletes_only_its_stale_frames(tmp_path):
    save(tmp_path / "%03d.png", FrameStream(frames(5), loop=True))
    others = ["000.png", "006.png", "0004.png", "999.png", "notes.txt"]
    for name in others:
        (tmp_path / name).write_text("mine")
    save(tmp_path / "%03d.png", FrameStream(frames(2), loop=True))
    assert set(contents(tmp_path)) == {"001.png", "002.png", "frames.json", *others}


@pytest.mark.parametrize(
    "manifest", ["[]", '{"frames": 3}', '{"frames": [{"file": "1.png"}, {"file": "x.png"}]}']
)
def test_a_foreign_manifest_is_kept(manifest, tmp_path):
    (tmp_path / "frames.json").write_text(manifest)
    with pytest.raises(FormspecError, match="not a sequence's list of frames"):
        save(tmp_path / "%d.png", FrameStream(frames(1), loop=True))
    assert contents(tmp_path) == {"frames.json": manifest.encode()}


def test_a_file_that_follows_a_sequence_is_named_and_kept(tmp_path):
    (tmp_path / "2.png").touch()
    [note] = save(tmp_path / "%d.png", FrameStream(frames(1), loop=True))
    assert "2.png is not part of this sequence" in note
    assert set(contents(tmp_path)) == {"1.png", "2.png", "frames.json"}


@pytest.mark.parametrize("name", NAMES)
def test_failed_run_changes_nothing(name, tmp_path):
    def failing():
        yield from frames(0 if name == "a.png" else 5, green=9)()
        raise KeyboardInterrupt

    save(tmp_path / name, FrameStream(frames(3), loop=True))
    before = contents(tmp_path)
    with pytest.raises(KeyboardInterrupt):
        save(tmp_path / name, FrameStream(failing, loop=True))
    assert contents(tmp_path) == before


@pytest.mark.parametrize("failing_move", range(7))
def test_sequence_is_restored_when_a_move_fails(failing_move, tmp_path, monkeypatch):
    save(tmp_path / "%d.png", FrameStream(frames(3), loop=True))
    before = contents(tmp_path)
    moves, replace = iter(range(99)), Path.replace

    def unreliable(origin, destination):
        if next(moves) == failing_move:
            raise OSError(5, "Input/output error")
        return replace(origin, destination)

    monkeypatch.setattr(Path, "replace", unreliable)
    with pytest.raises(FormspecError, match="Input/output error"):
        save(tmp_path / "%d.png", FrameStream(frames(2, green=9), loop=True))
    assert contents(tmp_path) == before


def test_sequence_never_replaces_a_folder(tmp_path):
    (tmp_path / "2.png").mkdir()
    with pytest.raises(FormspecError, match=r"2\.png: it is not a regular file"):
        save(tmp_path / "%d.png", FrameStream(frames(3), loop=True))
    assert contents(tmp_path) == {"2.png": False}


@pytest.mark.parametrize("name", NAMES)
def test_unusable_calls(name, tmp_path):
    with pytest.raises(LimitError, match=r"--scale 5000.*pixels of output"):
        save(tmp_path / name, FrameStream(frames(1), loop=True, scale=5000))
    with pytest.raises(FormspecError, match="no frames"):
        save(tmp_path / name, FrameStream(frames(0), loop=True))
    assert contents(tmp_path) == {}
    (tmp_path / "file").touch()
    with pytest.raises(FormspecError, match="cannot write"):
        save(tmp_path / "file" / name, FrameStream(frames(1), loop=True))


def test_limits_of_frames_and_sides():
    still = PaintedFrame(Image.new("RGBA", (1, 1)), 20, ())
    with pytest.raises(LimitError, match="3,000 frames"):
        encode("apng", FrameStream(lambda: [still] * 3001, loop=True))
    for kind, side in (("webp", 16_384), ("gif", 65_536)):
        with pytest.raises(LimitError, match="pixels a side"):
            encode(kind, FrameStream(frames(1, size=(side, 1)), loop=True))


@pytest.mark.parametrize("name", NAMES[1:])
def test_progress(name, tmp_path):
    seen = []
    save(
        tmp_path / name,
        FrameStream(frames(3), loop=True, total=3, progress=lambda *at: seen.append(at)),
    )
    assert seen == sorted(seen)
    assert [at for at in dict.fromkeys(seen) if at[0]] == [(1, 3), (2, 3), (3, 3)]
    assert seen.count((3, 3)) == 1


def run(code, **environment):
    return subprocess.check_output([sys.executable, "-c", code], env=os.environ | environment)


def test_same_bytes_in_every_process_and_no_heavy_imports():
    code = """
import random, sys
from formspec_anim.paint.export.stream import PaintedFrame, FrameStream
from formspec_anim.paint.export.output import encode
assert "PIL.Image" not in sys.modules
from PIL import Image
chance = random.Random(1)
images = [Image.frombytes("RGBA", (30, 30), chance.randbytes(3600)) for _ in range(3)]
frames = [PaintedFrame(image, 50) for image in images]
for kind in ("png", "gif", "apng", "webp"):
    assert "PIL.GifImagePlugin" not in sys.modules
    sys.stdout.buffer.write(encode(kind, FrameStream(lambda: frames, loop=True)).data)
assert "numpy" not in sys.modules
"""
    assert run(code, PYTHONHASHSEED="1") == run(code, PYTHONHASHSEED="2")
