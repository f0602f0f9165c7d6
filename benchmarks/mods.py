"""`check` on a whole game's Lua, against luacheck. VOXELIBRE names a copy of that game.

`upgrade` is measured against `check` on technic, which TECHNIC names.
"""

import os
import resource
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from timing import COMMAND, Row, ms

_PAGE = """
function demo.page_N(name, meta)
    local fs = {"formspec_version[6]size[8,5]", "label[0.5,0.5;" .. S("Page N") .. "]"}
    if meta:get_int("open") > 0 then fs[#fs + 1] = "button[0.5,1;3,1;close_N;Close]" end
    core.show_formspec(name, "demo:N", table.concat(fs))
end
"""
_FAULTY = """
function demo.page_N(name)
    core.show_formspec(name, "demo:N", "formspec_version[6]size[8,5]label[1,1;Rest; sail N]")
end
"""


def _cpu_time(*words: object, runs: int = 3) -> float:
    """Both tools exit with 1 when they find something. luacheck may use several cores."""
    # An installed package has its bytecode, so the first run may write ours.
    env = {key: value for key, value in os.environ.items() if key != "PYTHONDONTWRITEBYTECODE"}
    times = []
    for _ in range(runs):
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        done = subprocess.run(list(map(str, words)), capture_output=True, env=env)
        assert done.returncode in (0, 1) and b"Traceback" not in done.stderr, done.stderr
        times.append(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - sum(before[:2]))
    return min(times)


def _mod(folder: Path, pages: int, page: str = _PAGE) -> Path:
    (mod := folder / f"demo{pages}").mkdir()
    (mod / "init.lua").write_text("".join(page.replace("N", str(n)) for n in range(pages)))
    return mod


def mods(folder: Path) -> Iterator[Row]:
    if game := os.environ.get("VOXELIBRE"):
        ours = _cpu_time(COMMAND, "check", game)
        peer = _cpu_time("luacheck", "--config", Path(game, ".luacheckrc"), "--no-cache", game)
        work, ratio = "`check` on all of VoxeLibre, CPU time", f"{ours / peer:.2f} of the time"
        yield Row(work, ms(ours), f"luacheck: {ms(peer)}", ratio, in_manual=True)
    else:
        print("VOXELIBRE is not set, so luacheck is left out", file=sys.stderr)
    small, large = (_cpu_time(COMMAND, "check", _mod(folder, pages)) for pages in (50, 500))
    work, ratio = "`check` on a mod of 500 forms, CPU time", f"{large / small:.1f}x the time"
    yield Row(work, ms(large), f"a tenth: {ms(small)}", ratio)
    small, large = (_cpu_time(COMMAND, "check", _mod(folder, n, _FAULTY)) for n in (100, 1000))
    work, ratio = "`check` on 1,000 fixable faults, CPU time", f"{large / small:.1f}x the time"
    yield Row(work, ms(large), f"a tenth: {ms(small)}", ratio)
    if technic := os.environ.get("TECHNIC"):
        ours, check = (_cpu_time(COMMAND, command, technic) for command in ("upgrade", "check"))
        work, ratio = "`upgrade` on technic, CPU time", f"{ours / check:.1f}x the time"
        yield Row(work, ms(ours), f"`check`: {ms(check)}", ratio)
    else:
        print("TECHNIC is not set, so `upgrade` is left out", file=sys.stderr)
