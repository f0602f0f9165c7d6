"""Running git in a folder that may be a stranger's."""

import os
import subprocess
from pathlib import Path

from formspec_anim.base.errors import FormspecError
from formspec_anim.base.paths import find_program

# A checkout can hold a folder that looks like a bare repository, whose config names programs.
_SAFELY = ("-c", "safe.bareRepository=explicit", "-c", "core.fsmonitor=false")


def git(folder: Path, *words: str, failure: str = "", **variables: str) -> str:
    """What git prints. If it fails, the error says `failure`, or else what git has said."""
    if (program := find_program("git")) is None:
        raise FormspecError("this needs the program git, and it is not on the PATH")
    done = subprocess.run(
        [program, "-C", folder, *_SAFELY, *words],
        env=os.environ | variables,
        stdin=subprocess.DEVNULL,
        capture_output=True,
    )
    if done.returncode:
        raise FormspecError(failure or f"git: {done.stderr.decode(errors='replace').strip()}")
    return os.fsdecode(done.stdout).rstrip("\r\n")


def repository_of(folder: Path) -> Path:
    return Path(git(folder, "rev-parse", "--show-toplevel")).resolve()
