import random
import sys
import tracemalloc
from io import BytesIO
from itertools import accumulate, groupby
from math import log10

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageChops, ImageSequence, ImageStat

from formspec_anim.base.geometry import Rect
from formspec_anim.paint.export import saved_changes
from formspec_anim.paint.export.lookup import Bitmap
from formspec_anim.paint.export.output import encode, save
from formspec_anim.paint.export.run_lengths import Runs
from formspec_anim.paint.export.stream import FrameStream, PaintedFrame

KINDS = ["gif", "apng", "webp"]
SIZE = (13, 9)
CLEAR = (0, 0, 0, 0)
SOLID = [(255, 0, 0, 255), (254, 0, 0, 255), (0, 0, 0, 255), (9, 200, 77, 255)]
TRANSLUCENT = [(255, 0, 0, 200), (1, 2, 3, 127), (1, 2, 3, 128)]


def decode(data):
    frames = []
    for frame in ImageSequence.Iterator(Image.open(BytesIO(data))):
        image = frame.convert("RGBA")
        frames.append((image, round(frame.info["duration"])))
    return frames


def visible(image):
    """The pixels, whatever colour lies under the fully transparent ones."""
    shown = Image.new("RGBA", image.size)
    shown.paste(image, mask=image.getchannel("A").point(lambda alpha: 255 * bool(alpha)))
    return shown.tobytes()


def merged(frames):
    runs = groupby(frames, lambda frame: visible(frame[0]))
    return [(pixels, sum(duration for _, duration in run)) for pixels, run in runs]


def played(kind, pictures, **options):
    return decode(
        encode(
            kind,
            FrameStream(lambda: (PaintedFrame(*each) for each in pictures), loop=True, **options),
        ).data
    )


def numbered(durations):
    return [(Image.new("RGBA", (2, 2), (n, 0, 0, 255)), ms) for n, ms in enumerate(durations)]


def from_colors(size, colors):
    return Image.frombytes("RGBA", size, b"".join(bytes((*color, 255)) for color in colors))


def noise(size, seed):
    data = random.Random(seed).randbytes(size[0] * size[1] * 3)
    return Image.frombytes("RGB", size, data).convert("RGBA")


def scripts(colors, durations):
    corners = st.tuples(st.integers(-2, SIZE[0]), st.integers(-2, SIZE[1]))
    rects = st.builds(Rect.at, corners, st.tuples(st.integers(0, 8), st.integers(0, 8)))
    fills = st.lists(st.tuples(rects, st.sampled_from(colors)), max_size=3)
    steps = st.lists(st.tuples(fills, durations, st.booleans()), min_size=1, max_size=6)
    return st.tuples(st.sampled_from(colors), steps)


def perform(script):
    """Paints every frame on one image, as the painter does."""
    background, steps = script
    image = Image.new("RGBA", SIZE, background)
    for fills, duration, tells in steps * 2:
        for rect, color in fills:
            image.paste(color, rect)
        yield PaintedFrame(
            image, duration, tuple(rect.inset(-1, 0) for rect, _ in fills) if tells else None
        )


def expected(script, scale=1):
    size = (SIZE[0] * scale, SIZE[1] * scale)
    return [(f.image.resize(size, Image.Resampling.NEAREST), f.duration) for f in perform(script)]


@pytest.mark.parametrize("kind", ["apng", "webp"])
@given(scripts([*SOLID, CLEAR, *TRANSLUCENT], st.integers(1, 999)), st.integers(1, 3))
def test_lossless_formats_are_exact(kind, script, scale):
    data = encode(kind, FrameStream(lambda: perform(script), loop=True, scale=scale)).data
    assert merged(decode(data)) == merged(expected(script, scale))


@pytest.mark.parametrize("colors", [SOLID, [*SOLID, CLEAR]])
@given(st.data(), st.integers(1, 3))
def test_gif_is_exact_with_few_colors(colors, data, scale):
    script = data.draw(scripts(colors, st.sampled_from([20, 30, 500])))
    written = encode("gif", FrameStream(lambda: perform(script), loop=True, scale=scale)).data
    assert merged(decode(written)) == merged(expected(script, scale))


@given(scripts([*SOLID, CLEAR], st.integers(1, 45)))
def test_gif_shows_true_frames_in_order_when_it_drops_some(script):
    got = merged(decode(encode("gif", FrameStream(lambda: perform(script), loop=False)).data))
    true = merged(expected(script))
    remaining = iter(pixels for pixels, _ in true)
    assert all(pixels in remaining for pixels, _ in got)
    assert got[-1][0] == true[-1][0]


@given(st.lists(st.integers(1, 70), min_size=1, max_size=40))
def test_gif_timing_never_drifts(durations):
    got = played("gif", numbered(durations))
    delays = [delay for _, delay in got]
    assert min(delays) >= 20
    assert abs(sum(delays) - max(sum(durations), 20)) <= 5
    true_ends = list(accumulate(durations))
    for (image, _), end in zip(got, accumulate(delays), strict=True):
        assert abs(end - true_ends[image.getpixel((0, 0))[0]]) <= 25
    if min(durations) >= 20:
        assert len(got) == len(durations)


def test_gif_stretches_a_short_frame_when_there_is_time():
    assert [ms for _, ms in played("gif", numbered([10, 90, 10, 50, 10]))] == [20, 80, 20, 30, 20]


@pytest.mark.parametrize("kind", KINDS)
def test_durations_too_long_for_one_frame(kind):
    pictures = numbered([655_360, 70_010, 20_000_010, 20] + [65_537] * (kind != "gif"))
    assert merged(played(kind, pictures)) == merged(pictures)


@pytest.mark.parametrize(("kind", "once"), [("gif", None), ("apng", 1), ("webp", 1)])
def test_loop_flags(kind, once):
    def flag(loop):
        data = encode(
            kind,
            FrameStream(lambda: (PaintedFrame(*each) for each in numbered([50, 50])), loop=loop),
        ).data
        return Image.open(BytesIO(data)).info.get("loop")

    assert (flag(True), flag(False)) == (0, once)


@pytest.mark.parametrize("kind", KINDS)
def test_repeats_merge_unless_kept(kind):
    first, second = numbered([40, 40])
    pictures = [first, first, second]
    assert [ms for _, ms in played(kind, pictures)] == [80, 40]
    kept = played(kind, pictures, keep_repeats=True)
    assert ([ms for _, ms in kept], merged(kept)) == ([40, 40, 40], merged(pictures))


@pytest.mark.parametrize("count", [2, 3, 4, 5, 16, 17, 32, 33, 128, 255, 256])
def test_gif_is_exact_up_to_256_colors(count):
    colors = [(n, n // 2, 7) for n in range(count)]
    chance = random.Random(count)
    pictures = [(from_colors((120, 90), chance.choices(colors, k=10_800)), 50) for _ in range(3)]
    assert merged(played("gif", pictures)) == merged(pictures)


@pytest.mark.parametrize("count", [200, 256])
@pytest.mark.parametrize("room", [0, 10**7])
def test_gif_is_exact_where_little_or_most_of_a_large_area_changes(count, room, monkeypatch):
    monkeypatch.setattr(saved_changes, "PATCH_ROOM", room)
    colors, chance = [(n, n // 2, 7) for n in range(count)], random.Random(count)
    pixels, pictures = chance.choices(colors, k=150 * 130), []
    for share in 0, 0.02, 0.4, 1, 0.0005:
        pixels = [chance.choice(colors) if chance.random() < share else old for old in pixels]
        pictures.append((from_colors((150, 130), pixels), 50))
    assert merged(played("gif", pictures)) == merged(pictures)


@given(st.integers(1, 40), st.lists(st.sampled_from([*SOLID, CLEAR]), min_size=1, max_size=50))
def test_pixels_are_looked_up_alike_with_and_without_numpy(width, colors):
    pixels = [bytes(colors[n // 3 % len(colors)]) for n in range(width * 5)]
    image = Image.frombytes("RGBA", (width, 5), b"".join(pixels))
    order = sorted(set(pixels))
    places = {int.from_bytes(color, sys.byteorder): n for n, color in enumerate(order)}
    for held in Bitmap(image), Runs(image):
        assert held.looked_up(places) == bytes(map(order.index, pixels))
        assert held.image().tobytes() == image.tobytes()


def test_gif_is_exact_when_each_frame_has_few_enough_colors():
    pictures = [(noise((20, 10), seed), 50) for seed in range(4)]
    assert merged(played("gif", pictures)) == merged(pictures)


@pytest.mark.parametrize("holes", [False, True])
def test_gif_still_pixels_never_flicker(holes):
    pictures = []
    for seed in range(5):
        image = noise((64, 64), 99)
        for corner in ((0, 0), (48, 48)):
            image.paste(noise((16, 16), seed), corner)
            if holes and seed % 2:
                image.paste(CLEAR, Rect.at(corner, (8, 8)))
        pictures.append((image, 50))
    got = played("gif", pictures)
    assert len(got) == 5
    assert len({image.crop((0, 16, 64, 48)).tobytes() for image, _ in got}) == 1


def test_gif_reduces_colors_well_and_keeps_flat_areas_exact(tmp_path):
    image = Image.new("RGBA", (128, 128), (74, 106, 138, 255))
    image.paste(from_colors((64, 64), [(x * 2, y * 2, 90) for x in range(64) for y in range(64)]))
    notes = save(tmp_path / "a.gif", FrameStream(lambda: [PaintedFrame(image, 100)], loop=False))
    [(got, _)] = decode((tmp_path / "a.gif").read_bytes())
    error = sum(ImageStat.Stat(ImageChops.difference(got, image)).sum2) / (3 * 128 * 128)
    assert 10 * log10(255**2 / error) >= 40
    assert got.getpixel((100, 100)) == (74, 106, 138, 255)
    assert len(notes) == 1 and "colours were reduced" in notes[0]


def test_gif_with_more_colors_than_it_counts():
    image = noise((200, 200), 1)
    [(got, _)] = played("gif", [(image, 50)])
    assert max(ImageStat.Stat(ImageChops.difference(got, image)).rms) < 16


def test_gif_notes_translucency_and_short_frames(tmp_path):
    image = Image.new("RGBA", (2, 1), (1, 2, 3, 127))
    image.putpixel((1, 0), (1, 2, 3, 128))
    frames = [PaintedFrame(Image.new("RGBA", (2, 1)), 4), PaintedFrame(image, 96)]
    [note] = save(tmp_path / "a.gif", FrameStream(lambda: frames, loop=False))
    assert "half-transparent" in note and "1 frame was left out" in note
    assert merged(decode((tmp_path / "a.gif").read_bytes())) == [(b"\0\0\0\0\1\2\3\xff", 100)]


def test_gif_is_the_same_when_changes_wait_on_disk(monkeypatch):
    calls = []

    def frames():
        calls.append(1)
        return (PaintedFrame(noise((20, 20), seed), 33) for seed in range(6))

    kept = encode("gif", FrameStream(frames, loop=True)).data
    assert len(calls) == 1
    monkeypatch.setattr(saved_changes, "PATCH_ROOM", 3000)
    assert encode("gif", FrameStream(frames, loop=True)).data == kept
    assert len(calls) == 2, "no frame is painted twice"


def test_gif_is_the_same_with_numpy():
    source = FrameStream(
        lambda: [PaintedFrame(noise((40, 40), seed), 40) for seed in range(3)], loop=True
    )
    assert encode("gif", source._replace(has_figures=True)).data == encode("gif", source).data


@pytest.mark.parametrize("kind", KINDS)
def test_a_repeating_animation_takes_no_more_memory_when_longer(kind, tmp_path):
    tiles = [noise((40, 40), seed) for seed in range(3)]

    def peak(count):
        tracemalloc.start()
        frames = (PaintedFrame(tiles[n % 3], 50) for n in range(count))
        save(tmp_path / f"a.{kind}", FrameStream(lambda: frames, loop=True))
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    peak(3)  # imports
    assert peak(300) - peak(30) < 100_000  # the frames themselves are 1,700,000 bytes more
