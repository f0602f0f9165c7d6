"""Clocks. Each figure is the best of several runs, which is the least disturbed one."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[1]
SCORERS = Path(os.environ.get("FORMSPEC_ANIM_SCORERS", ROOT.parent / "shared/tools")).resolve()
PACKS = SCORERS.parent / "reference"
FURNACE = PACKS / "minetest_game/default_furnace.formspec"
COMMAND = str(Path(sys.executable).with_name("formspec-anim"))
# The peak memory of a process counts that of its parent at the fork, so a small parent starts it.
_WEIGH = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], capture_output=True); "
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)"
)


class Row(NamedTuple):
    work: str
    ours: str
    peer: str
    ratio: str
    in_manual: bool = False

    def __str__(self) -> str:
        return f"| {self.work} | {self.ours} | {self.peer} | {self.ratio} |"


def best(work: Callable[[], object], runs: int = 5) -> float:
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def process_time(
    *words: object, runs: int = 10, status: int = 0, env: Mapping[str, str] | None = None
) -> float:
    """It must end with `status`. `env` adds to our environment."""
    # An installed package has its bytecode, so the first run may write ours.
    whole = {**os.environ, "PYTHONDONTWRITEBYTECODE": "", **(env or {})}
    command = list(map(str, words))

    def run() -> None:
        done = subprocess.run(command, capture_output=True, check=False, env=whole)
        if done.returncode != status:
            raise RuntimeError(f"{command} ended with {done.returncode}: {done.stderr[-500:]!r}")

    return best(run, runs)


def peak_megabytes(*words: object) -> float:
    return float(subprocess.check_output([sys.executable, "-c", _WEIGH, *map(str, words)]))


def ms(seconds: float) -> str:
    return f"{seconds * 1000:,.{0 if seconds >= 0.02 else 1}f} ms"
