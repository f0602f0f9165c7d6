"""Measures us and other tools in one run. The first table is docs/reference/performance.md's.

    python benchmarks/run.py [GROUP ...]

Needs the extra `all`, this repository's git history, and Debian's minetest, minetest-server, xvfb,
ffmpeg and lua-check. The forms are from other people's games, which we cannot ship: they are in
`reference/`, beside the folder that FORMSPEC_ANIM_SCORERS names.
"""

import itertools
import json
import math
import shutil
import statistics
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import peers
from heavy import heavy
from linting import linting
from mods import mods
from PIL import Image, ImageChops, ImageSequence, ImageStat
from release import long_works
from timing import COMMAND, FURNACE, PACKS, SCORERS, Row, best, ms, peak_megabytes, process_time
from typing_in_editor import typing_in_editor

import formspec_anim
from formspec_anim.form.elements.registry import read

ANIMATIONS = (
    "animated_image[0.5,0.5;1,1;dial:8,100]"
    "animated_image[0.5,2.5;2,0.5;bar%s_fill.png:12,150]"
    "animated_image[7,1.5;1,1;spark;strip.png;8;80]"
)
HEAD = "| Work | formspec-anim | Compared with | Ratio |\n|---|---|---|---|"
MEDIA = (FURNACE.parent / "media", PACKS / "animation/media")


def _render(form: Path, out: Path, *more: object) -> tuple[object, ...]:
    media = MEDIA if form.parent == out.parent else [form.parent / "media"]
    return COMMAND, "render", form, "-o", out, *(f"--media={each}" for each in media), *more


def _flat_forms() -> Iterator[Path]:
    for pack in "minetest_game", "voxelibre", "techage":
        for name, case in json.loads((PACKS / pack / "cases.json").read_text()).items():
            if "meshes" not in case:
                yield PACKS / pack / f"{name}.formspec"


def _warm(form: Path) -> float:
    return best(partial(formspec_anim.render, form, media=form.parent / "media"), 7)


def stills(folder: Path) -> Iterator[Row]:
    client = min(peers.client_seconds(FURNACE, SCORERS / "shoot.py") for _ in range(3))
    furnace = process_time(*_render(FURNACE, folder / "a.png"))
    for work, ours, in_manual in (
        ("The furnace to PNG", furnace, True),
        ("The furnace in Python, warm", _warm(FURNACE), True),
        ("The median real flat form, warm", statistics.median(map(_warm, _flat_forms())), False),
    ):
        ratio = client / ours
        peer = f"the client: {ms(client)}"
        yield Row(work, ms(ours), peer, f"{ratio:.1f}x as fast", in_manual)
    floor = process_time(
        sys.executable, "-c", "import click, lark, PIL.ImageFont, PIL.PngImagePlugin"
    )
    peer, ratio = f"the client: {ms(client)}", client / floor
    yield Row("Only importing click, Lark and Pillow", ms(floor), peer, f"{ratio:.1f}x as fast")
    i3 = process_time(*_render(PACKS / "i3/inventory.formspec", folder / "a.png"), runs=5)
    work, peer = "An i3 screen with 3D icons and a model", f"the furnace: {ms(furnace)}"
    yield Row(work, ms(i3), peer, f"{i3 / furnace:.1f}x the time")


def _animated_furnace(folder: Path, frames: int) -> tuple[Path, int]:
    """The form, and the duration that holds so many frames."""
    form = folder / "animated.formspec"
    form.write_text(FURNACE.read_text() + ANIMATIONS)
    shutil.copyfile(FURNACE.with_suffix(".json"), form.with_suffix(".json"))
    animation = formspec_anim.animate(form, media=MEDIA, duration=frames * 50)
    return form, next(itertools.islice(animation, frames, None)).start


def _psnr(file: Path, frames: list[formspec_anim.Frame]) -> float:
    """Each frame against what the file shows when that frame starts."""
    shown, end, errors = ImageSequence.Iterator(Image.open(file)), 0, []
    for frame in frames:
        while end <= frame.start:
            image = (got := next(shown)).convert("RGB")
            end += got.info["duration"]
        squares = ImageStat.Stat(ImageChops.difference(image, frame.image.convert("RGB"))).sum2
        errors.append(sum(squares) / (3 * image.width * image.height))
    return 10 * math.log10(255**2 / statistics.mean(errors)) if any(errors) else math.inf


def animations(folder: Path) -> Iterator[Row]:
    form, duration = _animated_furnace(folder, 200)
    frames = list(formspec_anim.animate(form, media=MEDIA, duration=duration))
    command = _render(form, gif := folder / "a.gif", "--duration", duration)
    ours, memory = process_time(*command), peak_megabytes(*command)
    peer = best(partial(peers.save_all, frames, "GIF"), 2)
    yield Row(
        "200 frames to GIF",
        f"{ms(ours)}, {memory:.0f} MB",
        f"`save_all` alone: {ms(peer)}",
        f"{peer / ours:.1f}x as fast",
        in_manual=True,
    )
    for file, peer_name, theirs in (
        (gif, "ffmpeg", peers.ffmpeg_gif(frames, folder)),
        (folder / "a.apng", "`save_all`", peers.save_all(frames, "PNG")),
        (folder / "a.webp", "lossless `save_all`", peers.save_all(frames, "WEBP")),
    ):
        formspec_anim.save(form, file, media=MEDIA, duration=duration)
        size, quality = file.stat().st_size, _psnr(file, frames)
        yield Row(
            f"Their size as {file.suffix[1:].upper()}",
            f"{size / 1000:.0f} KB, {'exact' if quality == math.inf else f'{quality:.0f} dB'}",
            f"{peer_name}: {len(theirs) / 1000:.0f} KB",
            f"{size / len(theirs):.2f} of the size",
            in_manual=file.suffix != ".apng",
        )


def checking(folder: Path) -> Iterator[Row]:
    lark = process_time(sys.executable, "-c", "import lark")
    for work, form in (
        ("`check` on the furnace, whole process", FURNACE),
        ("`check` on a form with text", PACKS / "techage/techage_ta2_quarry_act.formspec"),
    ):
        ours = process_time(COMMAND, "check", form, "--media", form.parent / "media")
        peer, ratio = f"`import lark`: {ms(lark)}", ours / lark
        yield Row(work, ms(ours), peer, f"{ratio:.1f}x the time")
    text = (PACKS / "i3/inventory.formspec").read_text()
    text = text[: text.rindex("]", 0, 5_000) + 1]
    spaces = itertools.count()  # a text that was just read is not parsed again
    small = best(lambda: read(text + " " * next(spaces)), 50)
    large = best(lambda: read(text * 200 + " " * next(spaces)))
    yield Row("Parsing 5 KB to typed elements", ms(small), "", "")
    ratio = large / small / 200
    peer = f"5 KB: {ms(small)}"
    yield Row("Parsing 1 MB", ms(large), peer, f"{ratio:.2f}x a byte")


def growth(folder: Path) -> Iterator[Row]:
    def frames(count: int) -> tuple[object, ...]:
        form, duration = _animated_furnace(folder, count)
        return _render(form, folder / "a.gif", "--duration", duration)

    def elements(count: int) -> tuple[object, ...]:
        buttons = (f"button[{n % 9},{n % 7};1,1;b{n};{n}]" for n in range(count * 2))
        (form := folder / f"{count}.formspec").write_text(f"size[9,7]{''.join(buttons)}")
        return _render(form, folder / "a.png")

    def files(count: int) -> tuple[object, ...]:
        (forms := folder / f"forms{count}").mkdir()
        for number in range(count // 4):
            shutil.copyfile(FURNACE, forms / f"{number}.formspec")
        return COMMAND, "check", forms

    for work, command in (
        ("2,000 frames to GIF", frames),
        ("4,000 buttons to PNG", elements),
        ("`check` on 500 files", files),
    ):
        tenth, whole = command(200), command(2000)
        small, large = process_time(*tenth, runs=3), process_time(*whole, runs=2)
        ours, peer = ms(large), f"a tenth: {ms(small)}"
        if command is frames:
            less, more = peak_megabytes(*tenth), peak_megabytes(*whole)
            ours, peer = f"{ours}, {more:.0f} MB", f"{peer}, {less:.0f} MB"
        ratio = large / small
        yield Row(work, ours, peer, f"{ratio:.1f}x the time")


def live(folder: Path) -> Iterator[Row]:
    from preview import rows

    return rows(folder, FURNACE)


def exploring(folder: Path) -> Iterator[Row]:
    from exploring import rows

    return rows(folder)


def playing(folder: Path) -> Iterator[Row]:
    from playing import rows

    return rows(folder, FURNACE)


def main(names: list[str]) -> None:
    every = (
        stills,
        animations,
        mods,
        playing,
        exploring,
        live,
        long_works,
        checking,
        linting,
        typing_in_editor,
        growth,
        heavy,
    )
    groups = {group.__name__: group for group in every}
    if not PACKS.is_dir() or not set(names) <= set(groups):
        sys.exit(f"{__doc__}\nGroups: {', '.join(groups)}")
    print(HEAD)
    others = []
    try:
        for name in names or groups:
            with tempfile.TemporaryDirectory() as folder:
                for row in groups[name](Path(folder)):
                    if row.in_manual:
                        print(row, flush=True)
                    else:
                        others.append(row)
    finally:  # a group that fails does not cost the rows before it
        print("", HEAD, *others, sep="\n")


if __name__ == "__main__":
    main(sys.argv[1:])
