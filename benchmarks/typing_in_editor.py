"""The language server under an editor's keystrokes, on technic, which TECHNIC names."""

import os
import re
import statistics
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from timing import COMMAND, ROOT, Row, ms, process_time

sys.path.append(str(ROOT / "tests"))
from editor_client import Editor

_EDITS, _WINDOW = 1000, 200


def _megabytes(process: int) -> float:
    return int(re.findall(r"VmRSS:\s*(\d+)", Path(f"/proc/{process}/status").read_text())[0]) / 1024


def typing_in_editor(folder: Path) -> Iterator[Row]:
    if not (named := os.environ.get("TECHNIC")):
        print("TECHNIC is not set, so the language server is left out", file=sys.stderr)
        return
    technic = Path(named).absolute()
    file = next(technic.glob("**/machines/register/battery_box.lua"))
    before, label, after = re.split(r'("label\[[\d.,]+;)', file.read_text(), maxsplit=1)
    times, memory = [], []
    with Editor(technic) as editor:
        editor.type(file)
        for edit in range(_EDITS):
            # Each text is new, so that no cache has it. One in ten has a fault to mark and fix.
            typed = f"{edit}{'; and ' * (edit % 10 == 0)}"
            start = time.perf_counter()
            marks = editor.type(file, before + label + typed + after)
            times.append(time.perf_counter() - start)
            memory.append(_megabytes(editor.process.pid))
            assert any(each["severity"] == 1 for each in marks) == (";" in typed)
    ours, cold = statistics.median(times), process_time(COMMAND, "check", technic, runs=5)
    work, ratio = "A keystroke to new diagnostics, on technic", f"{ours / cold:.2f} of the time"
    yield Row(work, ms(ours), f"`check`: {ms(cold)}", ratio, in_manual=True)
    first, last = max(memory[:_WINDOW]), max(memory[-_WINDOW:])
    work, peer = f"Its memory after {_EDITS:,} edits", f"after {_WINDOW}: {first:.0f} MB"
    yield Row(work, f"{last:.0f} MB", peer, f"{last / first:.2f}x the memory")
