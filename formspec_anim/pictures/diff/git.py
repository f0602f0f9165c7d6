"""The files of a git revision."""

import os
import subprocess
from pathlib import Path

from formspec_anim.base.errors import FormspecError
from formspec_anim.base.paths import find_program

# A checkout can hold a folder that looks like a bare repository, whose config names programs.
_ONLY_THE_REAL_REPOSITORY = ("-c", "safe.bareRepository=explicit")


def _git(folder: Path, *words: str, failure: str = "", **variables: str) -> str:
    if (git := find_program("git")) is None:
        raise FormspecError("--rev needs the program git, and it is not on the PATH")
    done = subprocess.run(
        [git, *_ONLY_THE_REAL_REPOSITORY, *words],
        cwd=folder,
        env=os.environ | variables,
        capture_output=True,
    )
    if done.returncode:
        raise FormspecError(failure or f"git: {done.stderr.decode(errors='replace').strip()}")
    return os.fsdecode(done.stdout).rstrip("\r\n")


def repository_of(folder: Path) -> Path:
    return Path(_git(folder, "rev-parse", "--show-toplevel")).resolve()


def check_out(repository: Path, revision: str, scratch: Path) -> Path:
    """Copies a revision's files, and returns their folder. The repository is not touched.

    `git archive` would leave out what is marked export-ignore, as a mod's docs often are.
    """
    failure = f"git knows no revision `{revision}`; in CI, fetch it first (fetch-depth: 0)"
    verify = "rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{tree}}"
    tree, index = _git(repository, *verify, failure=failure), str(scratch / "index")
    (copy := scratch / "tree" / repository.name).mkdir(parents=True)
    _git(repository, "read-tree", tree, GIT_INDEX_FILE=index)
    prefix = f"--prefix={copy.as_posix()}/"
    _git(repository, "checkout-index", "--all", prefix, GIT_INDEX_FILE=index)
    return copy
