"""The longer works, each beside release 0.1.0, which comes from this repository's history."""

import json
import pstats
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path

from timing import COMMAND, FURNACE, PACKS, ROOT, Row, best, ms, peak_megabytes, process_time

from formspec_anim.base.geometry import Rect
from formspec_anim.media.library import Media
from formspec_anim.media.meshes.models import model_figure
from formspec_anim.media.textures.store import Textures
from formspec_anim.paint.painter import FigurePose

RELEASE, COMMIT = "0.1.0", "957bfb7"
PLAYER = (
    "formspec_version[6]size[5,7]"
    "model[0,0;5,7;m;testentities_sam.b3d;testentities_sam.png;0,-150;true;true;168,187;30]"
)
_PLAYER_SIZE = 264, 370  # pixels
_FORMS = 57
_RUN = "-m", "formspec_anim"
_COMPILED = re.compile(r"PIL\._imaging|of '(Imaging\w+|Font)' objects")
# The shape of VoxeLibre 0.93: its mods, and about how many files of each kind a mod has.
_MODS, _FILES = 221, (("textures", ".png", 14), ("locale", ".tr", 9), ("sounds", ".ogg", 2))


def _unpacked(folder: Path) -> Path:
    archive, tree = folder / "release.zip", folder / "release"
    subprocess.run(["git", "-C", ROOT, "archive", "-o", archive, COMMIT], check=True)
    shutil.unpack_archive(archive, tree)
    return tree


def _captured(folder: Path) -> Path:
    """VoxeLibre's forms as `capture` leaves them: each scene names the game as its media."""
    pack, game, forms = PACKS / "voxelibre", folder / "game", folder / "captured"
    shutil.copytree(pack / "media", game / "mods/real/textures", copy_function=shutil.copyfile)
    (game / "game.conf").write_text("title = A big game\n")
    (game / "mods/real/mod.conf").write_text("name = real\n")
    for mod in (game / f"mods/mod{number}" for number in range(_MODS)):
        for kind, ending, count in _FILES:
            (mod / kind).mkdir(parents=True)
            for number in range(count):
                (mod / kind / f"{mod.name}_{number}{ending}").touch()
        (mod / "mod.conf").write_text(f"name = {mod.name}\ndepends = real\n")
    forms.mkdir()
    # The creative inventory's tabs are left out: only a player opens them.
    real = [each for each in sorted(pack.glob("*.formspec")) if "inventory_" not in each.name]
    for number, form in enumerate(islice(cycle(real), _FORMS)):
        shutil.copyfile(form, forms / f"{number}.formspec")
        scene = json.loads(form.with_suffix(".json").read_bytes()) | {"media": ["../game"]}
        (forms / f"{number}.json").write_text(json.dumps(scene))
    return forms


def _in_pillow(words: tuple[object, ...], folder: Path) -> float:
    """The time that a command spends in Pillow's compiled code."""
    profile, times = folder / "profile", []
    for _ in range(8):
        process_time(sys.executable, "-P", "-m", "cProfile", "-o", profile, *_RUN, *words, runs=1)
        calls = pstats.Stats(str(profile)).stats.items()
        times.append(sum(row[2] for (_, _, name), row in calls if _COMPILED.search(name)))
    return min(times)


def _importing(words: tuple[object, ...]) -> float:
    """A process that imports what the command does, and does nothing else."""
    command = [sys.executable, "-P", "-v", *_RUN, *map(str, words)]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    names = re.findall(r"^import '((?:formspec_anim|PIL)\.[\w.]+)'", log, re.MULTILINE)
    code = f"import gc, os; gc.disable(); import {', '.join(names)}; os._exit(0)"
    return process_time(sys.executable, "-P", "-c", code, runs=20)


def _drawing() -> float:
    """The model's frames on one core, with no form around them and no file."""
    figure = model_figure(
        "testentities_sam.b3d",
        ["testentities_sam.png"],
        Textures(Media([PACKS / "models/media"])),
        rotation=(0, -150),
        continuous=True,
        frame_range=(168, 187),
        frame_speed=30,
        rate=20,
    )
    box = Rect(0, 0, *_PLAYER_SIZE)
    return sum(best(FigurePose(figure, (n, n), box.size, box).draw, 3) for n in range(240))


def long_works(folder: Path) -> Iterator[Row]:
    release = _unpacked(folder)

    def seconds(tree: Path, words: tuple[object, ...], runs: int) -> float:
        # With one cache between them, each would replace the other's.
        env = {"PYTHONPATH": str(tree), "XDG_CACHE_HOME": str(folder / "cache" / tree.name)}
        return process_time(sys.executable, "-P", *_RUN, *words, runs=runs, env=env)

    def render(form: Path, ending: str, pack: str = "") -> tuple[object, ...]:
        media = ("--media", PACKS / pack / "media") if pack else ()
        return "render", form, "-o", folder / f"a.{ending}", *media

    (model := folder / "player.formspec").write_text(PLAYER)
    player, demo = render(model, "gif", "models"), release / "assets/demo/still.story"
    story, still = render(demo, "gif"), render(demo, "png")
    # The short works come first, and leave the bytecode that the long ones need.
    for work, words, rounds in (
        ("The furnace to PNG beside an old release", render(FURNACE, "png", "minetest_game"), 20),
        ("The demo's story, 11 s, to GIF", story, 20),
        (f"`check` on {_FORMS} forms of a big game", ("check", _captured(folder)), 8),
        ("i3's inventory to GIF", render(PACKS / "i3/inventory.formspec", "gif", "i3"), 6),
        ("A turning, walking player model, 12 s, to GIF", player, 6),
    ):
        turns = [(seconds(ROOT, words, 1), seconds(release, words, 1)) for _ in range(rounds)]
        ours, theirs = map(min, zip(*turns, strict=True))
        peer = f"release {RELEASE}: {ms(theirs)}"
        yield Row(f"{work}, whole process", ms(ours), peer, f"{theirs / ours:.1f}x as fast")
        parts = {}
        if words is story:
            first = seconds(ROOT, still, rounds)
            pillow = _in_pillow(story, folder) - _in_pillow(still, folder)
            parts = {
                "starting Python and importing": _importing(story),
                "all up to the first frame, with those imports": first,
                "Pillow's compiled code for the other frames": pillow,
            }
        elif words is player:
            parts = {"drawing the model, on one core": _drawing()}
        for name, part in parts.items():
            yield Row(f"Of that, {name}", ms(part), f"all: {ms(ours)}", f"{part / ours:.0%}")
        if words is story:
            work, floor = "The story's floor: its first frame, and Pillow alone", first + pillow
            yield Row(work, ms(floor), peer, f"{theirs / floor:.1f}x as fast")
    less, more = (peak_megabytes(COMMAND, *player, "--model-fps", rate) for rate in (20, 50))
    work, peer = "That model's memory with 600 frames", f"240 frames: {less:.0f} MB"
    yield Row(work, f"{more:.0f} MB", peer, f"{more / less:.2f}x the memory")
