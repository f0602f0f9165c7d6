"""What a writer may replace: never an input of the run, and only a file of its own kind."""

import os
import re
import stat
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import NamedTuple

from formspec_anim.base.errors import FormspecError
from formspec_anim.base.filetypes import FORMSPEC, PICTURES, RECORDING, ending_of
from formspec_anim.base.paths import is_link, without_dots

_INPUTS: ContextVar[dict[object, Path]] = ContextVar("inputs")
_HEAD_BYTES = 2**20


class FileKind(NamedTuple):
    name: str  # follows "it is not"
    fits: Callable[[Path, bytes], object]  # given the real path and the file's first bytes


def starting_with(name: str, pattern: bytes) -> FileKind:
    """The kind of file whose start matches a regular expression."""
    return FileKind(name, lambda _, head: re.match(rb"(?s)(?:\xef\xbb\xbf)?\s*" + pattern, head))


# Git LFS leaves a pointer in the place of a picture that it has not fetched.
PICTURE = starting_with(
    "a picture", rb"(?:\x89PNG|GIF8[79]a|RIFF....WEBP|\xff\xd8\xff|version https://git-lfs)"
)
FORM = FileKind(
    "a formspec",
    lambda path, head: ending_of(path) == FORMSPEC or re.match(rb"\s*\w+\[[^]]*](?!\s*=)", head),
)
ANY = FileKind("a file", lambda *_: True)
_BY_ENDING = {
    **dict.fromkeys(PICTURES, PICTURE),
    **dict.fromkeys((".mp4", ".webm"), starting_with("a video", rb"(?:....ftyp|\x1aE\xdf\xa3)")),
    FORMSPEC: FORM,
    RECORDING: starting_with("a recording", rb'\{[^\n]*"formspec-anim recording"'),
    ".json": starting_with("a JSON object", rb"\{"),
}


def _kind_for(path: Path) -> FileKind:
    """The kind of file that may be replaced at a path: by default, one with the same ending."""
    ending = ending_of(path)
    same = FileKind(f"a {ending or 'plain'} file", lambda real, _: ending_of(real) == ending)
    return _BY_ENDING.get(ending, same)


def real_path(path: Path) -> Path:
    """The path without links. Unlike `Path.resolve`, this allows a link to itself."""
    try:
        return Path(os.path.realpath(path))
    except ValueError:
        raise FormspecError(f"{str(path)!r} cannot be the name of a file") from None


def leads_elsewhere(path: Path) -> bool:
    """Whether it is a link, or a link takes it out of the folder that it starts from."""
    whole = without_dots(path)
    inside = whole.is_relative_to(here := Path.cwd())
    return is_link(path) or (inside and not real_path(path).is_relative_to(real_path(here)))


def require_named(file: Path, named: Iterable[Path]) -> None:
    """Raises if a link takes a file out of all that the user has named. A checkout can hold one."""
    real = real_path(file)
    if not any(real.is_relative_to(real_path(each)) for each in named):
        raise FormspecError(
            f"{file} was not changed: a link leads to {real}. To change it, name it or its folder"
        )


def identity_of(path: Path) -> object:
    """A key that all names of a file share: links, and other cases where the disk ignores case."""
    with suppress(OSError, ValueError):
        status = path.stat()
        # Some network drives number no files.
        return (status.st_dev, status.st_ino) if status.st_ino else str(real_path(path)).casefold()
    return None


@contextmanager
def run(inputs: Iterable[Path] = (), *, apart: bool = False) -> Iterator[None]:
    """Protects the inputs of one run, such as a command. Unless `apart`, it joins an open run."""
    token = _INPUTS.set({} if apart else _INPUTS.get({}))
    try:
        note_inputs(*inputs)
        yield
    finally:
        _INPUTS.reset(token)


def note_inputs(*paths: Path) -> None:
    """Protects files from being replaced. `files.read_bytes` and `Media.find` do this already."""
    if (inputs := _INPUTS.get(None)) is not None:
        inputs.update((identity_of(path), path) for path in paths)


def check(
    path: Path, kind: FileKind | None = None, *, editing: bool = False, writing: bool = True
) -> None:
    """Raise unless `path` may be written. The default `kind` follows from its ending.

    Only `editing` may replace an input. Without `writing`, the file may be read-only.
    """
    real = real_path(path)
    try:
        reason = _objection(real, kind or _kind_for(path), editing, writing)
    except FileNotFoundError:
        return
    except OSError as error:
        reason = error.strerror or str(error)
    if reason:
        linked = real != without_dots(path)
        raise FormspecError(f"cannot write {path}{f' (which is {real})' * linked}: {reason}")


def _objection(real: Path, kind: FileKind, editing: bool, writing: bool) -> str:
    status = real.stat()
    if not stat.S_ISREG(status.st_mode):
        return "it is not a regular file"
    identity = identity_of(real)
    # A file that is gone may have left its number to a new one.
    if not editing and (read := _INPUTS.get({}).get(identity)) and identity_of(read) == identity:
        return f"the result is made from {read}; choose another name"
    if writing and not (status.st_mode & 0o222 and os.access(real, os.W_OK)):
        return "it is read-only"
    with real.open("rb") as file:
        head = file.read(_HEAD_BYTES)
    if head.strip() and not kind.fits(real, head):
        return f"it exists and is not {kind.name}; choose another name, or delete it first"
    return ""
