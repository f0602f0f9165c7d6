"""Playing Minetest Game's furnace on the real server."""

import time
from collections.abc import Iterator
from pathlib import Path

from timing import COMMAND, Row, ms, process_time

from formspec_anim.playing.server import process
from formspec_anim.playing.server.world_folder import WorldFolder
from formspec_anim.project import places

GAME = "minetest_game"
MINUTE = """\
give "default:iron_lump 30"
give "default:coal_lump 2"
open default:furnace
click main[1]
click src[1]
click main[2]
click fuel[1]
wait 60s
"""
CAPTIONED = """\
give "default:iron_lump 30"
give "default:coal_lump 2"
open default:furnace
caption "Put iron lumps into the furnace"
highlight src
click main[1]
click src[1]
caption "Coal goes below, and lights it"
highlight fuel
click main[2]
click fuel[1]
caption "The ingots come out on the right"
highlight dst
wait 8s
"""


def _bare_start() -> float:
    """Without our mod and our player, until it says that it listens."""
    program = places.find_server()
    with process.temporary_world() as world:
        WorldFolder(world, places.find_game(Path(GAME)), [])
        start = time.perf_counter()
        with process.running(program, world, {}, {}) as (server, _):
            while b"listening on" not in (world.parent / "server.out").read_bytes():
                assert server.poll() is None
                time.sleep(0.002)
            return time.perf_counter() - start


def rows(folder: Path, furnace: Path) -> Iterator[Row]:
    def render(form: Path, out: str, *more: object, runs: int = 10) -> float:
        return process_time(COMMAND, "render", form, "-o", folder / out, *more, runs=runs)

    (first := folder / "first.story").write_text("open default:furnace\n")
    bare = min(_bare_start() for _ in range(10))
    still = render(furnace, "still.png", "--media", furnace.parent / "media")
    ours = render(first, "first.png", "--game", GAME)
    yield Row(
        "The played furnace to PNG",
        ms(ours),
        f"the bare server and a PNG: {ms(bare + still)}",
        f"{ours / (bare + still):.2f}x the time",
        in_manual=True,
    )
    (minute := folder / "minute.story").write_text(MINUTE)
    ours = min(render(minute, f"{name}.gif", "--game", GAME, runs=2) for name in "ab")
    same = (folder / "a.gif").read_bytes() == (folder / "b.gif").read_bytes()
    yield Row(
        "A minute of the played furnace to GIF",
        f"{ms(ours)}, {'the same' if same else 'other'} bytes twice",
        "real time: 60 s",
        f"{60 / ours:.0f}x as fast",
        in_manual=True,
    )
    lines = CAPTIONED.splitlines()
    (folder / "captioned.story").write_text(CAPTIONED)
    plain = (line for line in lines if not line.startswith(("caption", "highlight")))
    (folder / "plain.story").write_text("\n".join(plain))
    ours, bare = (
        render(folder / f"{name}.story", "a.gif", "--game", GAME, runs=5)
        for name in ("captioned", "plain")
    )
    yield Row(
        "Playing: a GIF with three captions and highlights, whole process",
        ms(ours),
        f"without them: {ms(bare)}",
        f"{ours / bare:.2f}x the time",
    )
