"""Small inputs that ask for much work, each beside a like one that does not."""

import random
from collections.abc import Iterator
from pathlib import Path

from timing import COMMAND, PACKS, Row, ms, process_time

_SIZE = "formspec_version[6]size[12,9]"
_WORDS = ("stone", "wood", "iron", "gold", "door", "top", "side", "front", "active", "red", "ore")


def _row(work: str, ours: float, peer: str, theirs: float) -> Row:
    return Row(work, ms(ours), f"{peer}: {ms(theirs)}", f"{ours / theirs:.1f}x the time")


def heavy(folder: Path) -> Iterator[Row]:
    def seconds(command: str, text: str, status: int, runs: int = 3) -> float:
        (form := folder / "a.formspec").write_text(text)
        out = ("-o", folder / "a.png") if command == "render" else ("--strict",)
        return process_time(COMMAND, command, form, *out, runs=runs, status=status)

    images = [f"image[0,0;1,1;[fill:8000x8000:#{number:06x}]" for number in range(100)]
    many, one = _SIZE + "".join(images), _SIZE + images[0]
    work = "100 textures of 8000x8000 pixels, until the work limit stops them"
    yield _row(work, seconds("render", many, 2, 1), "one of them", seconds("render", one, 0, 2))

    work = "Refusing 50,000 nested containers"
    nested = seconds("check", _SIZE + "container[0,0]" * 50_000, 2)
    yield _row(work, nested, "checking an empty form", seconds("check", _SIZE, 0))

    dice = random.Random(0)
    names = ["_".join([f"mod{n % 200}", *dice.sample(_WORDS, 3), str(n)]) for n in range(5000)]
    pixel = (PACKS / "animation/media/dial_1.png").read_bytes()
    (folder / "textures").mkdir()
    for name in names:
        (folder / f"textures/{name}.png").write_bytes(pixel)
    right, wrong = (
        _SIZE + "".join(f"image[1,1;1,1;{name}{slip}.png]" for name in names[::50])
        for slip in ("", "x")
    )
    work = "`check` on 100 misspelt names among 5,000 textures"
    yield _row(work, seconds("check", wrong, 1), "spelt right", seconds("check", right, 0))
