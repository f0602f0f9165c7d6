"""Writing changed files, unless one of them is no longer what was read."""

from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from formspec_anim.base import disk, guard
from formspec_anim.base.errors import FormspecError
from formspec_anim.base.files import read_bytes, replacing

if TYPE_CHECKING:
    from formspec_anim.lua.change.proof import Proof

Contents = Mapping[Path, bytes]


class ConflictError(FormspecError):
    """The file is no longer what the change was made for."""

    def __init__(self, what: str) -> None:
        super().__init__(
            f"{what} has changed meanwhile, so nothing was written. Look at it, and try again"
        )


def save(proof: "Proof") -> None:
    replace({old.path: old.edited([]) for old, _ in proof.files}, proof.contents)


def replace(old: Contents, new: Contents) -> None:
    """Write the files, but none of them if any no longer holds `old`."""
    with ExitStack() as locks:
        for path in {guard.real_path(path).parent: path for path in sorted(new)}.values():
            locks.enter_context(disk.locked(path))
        for path in new:
            if read_bytes(path) != old[path]:
                raise ConflictError(f"`{path.name}`")
            guard.check(path, guard.ANY, editing=True)
        for path, data in new.items():
            with replacing(path, guard.ANY, editing=True) as file:
                file.write(data)
