"""The search for forms, on Minetest Game and Debian's mods."""

from collections.abc import Iterator
from pathlib import Path

from timing import COMMAND, Row, ms, process_time

GAME = "--game", "minetest_game"
MODS = Path("/usr/share/games/minetest/mods")


def rows(folder: Path) -> Iterator[Row]:
    (story := folder / "start.story").write_text("inventory\n")
    start = process_time(COMMAND, "check", story, *GAME, runs=3)
    works = {"capture: Minetest Game": (0, "capture", "-o", folder / "forms")}
    for name, status in ("unified_inventory", 1), ("protector", 1):
        works[f"`check --play` on {name}"] = status, "check", "--play", MODS / name
    for work, (status, *words) in works.items():
        ours = process_time(COMMAND, *words, *GAME, runs=1, status=status)
        peer, ratio = f"a story of one step: {ms(start)}", f"{ours / start:.0f}x the time"
        yield Row(work, ms(ours), peer, ratio, in_manual=words[-1] == MODS / "protector")
