"""Clocks. Each figure is the best of several runs, which is the least disturbed one."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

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
    target: str = ""
    met: bool | None = None


def best(work: Callable[[], object], runs: int = 5) -> float:
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def process_time(*words: object, runs: int = 15) -> float:
    # An installed package has its bytecode, so the first run may write ours.
    env = {key: value for key, value in os.environ.items() if key != "PYTHONDONTWRITEBYTECODE"}
    command = list(map(str, words))
    return best(lambda: subprocess.run(command, capture_output=True, check=True, env=env), runs)


def peak_megabytes(*words: object) -> float:
    return float(subprocess.check_output([sys.executable, "-c", _WEIGH, *map(str, words)]))


def ms(seconds: float) -> str:
    return f"{seconds * 1000:,.{0 if seconds >= 0.02 else 1}f} ms"
