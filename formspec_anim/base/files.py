"""Reading text as people save it, and writing without ever leaving half a file."""

import codecs
import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any, BinaryIO

from formspec_anim.base import disk, guard, limits
from formspec_anim.base.errors import FormspecError

_READ: ContextVar[list[Path]] = ContextVar("read")


def encoding_of(data: bytes) -> str:
    """UTF-8, UTF-16 or UTF-32. All our formats start with ASCII, as JSON does."""
    return json.detect_encoding(data)


def exact_encoding_of(data: bytes) -> str:
    """The encoding for writing text back: it has the byte order, and keeps a mark as a letter."""
    encoding = encoding_of(data).removesuffix("-sig")
    if encoding in ("utf-16", "utf-32"):
        return encoding + ("-le" if data.startswith(codecs.BOM_UTF16_LE) else "-be")
    return encoding


def line_end_of(text: str) -> str:
    """The line end that most of a text's lines have."""
    if 2 * text.count("\r\n") > text.count("\n"):
        return "\r\n"
    return "\r" if "\r" in text and "\n" not in text else "\n"


def decode(data: bytes, name: str) -> str:
    """The text of a file, with `\\n` for its line ends."""
    limits.INPUT_BYTES.enforce(len(data), name)
    encoding = encoding_of(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        if b"\0" in data[:1024] and encoding in ("utf-8", "utf-32-le", "utf-32-be"):
            raise FormspecError(f"{name} is not a text file", name) from None
        line = data.count(b"\n", 0, error.start) + 1
        guess = "; it looks like Windows-1252" if encoding == "utf-8" else ""
        raise FormspecError(
            f"{name}:{line}: byte 0x{data[error.start]:02x} is not valid {encoding.upper()}"
            f"{guess}. Save the file as UTF-8, which is what Luanti reads",
            name,
            line,
        ) from None
    if "\n" not in text:
        return text.replace("\r", "\n")
    return text.replace("\r\n", "\n")


def parse_json(text: str) -> Any:
    """JSON can spell half a character, which no file can hold. That becomes U+FFFD."""
    value = json.loads(text)
    if re.search(r"\\u[dD][89a-fA-F]", text):
        whole = re.sub("[\ud800-\udfff]", "\ufffd", json.dumps(value, ensure_ascii=False))
        return json.loads(whole)
    return value


def slip_at(text: str, line: int, column: int) -> str:
    """A clause that names the likely cause of a JSON or TOML error at this place, or ""."""
    *before, row = text.split("\n")[:line] or [""]
    here, previous = row[column - 1 :], "\n".join([*before, row[: column - 1]]).rstrip()[-1:]
    slips = (
        (not text.strip(), "the file is empty"),
        (here.startswith("```"), "remove the Markdown ``` lines"),
        (here.startswith(("//", "/*", "--", "#")), "it cannot have that comment"),
        (
            re.match(r",\s*([]}]|$)", here) or (previous == "," and here[:1] in ("]", "}")),
            "remove the last comma",
        ),
        (re.match("[\u2018\u2019\u201c\u201d]", here), "use straight quotes, not curly ones"),
        (re.match("[\xa0\u200b\ufeff]", here), "there is an invisible character"),
    )
    return next((f"; {advice}" for found, advice in slips if found), "")


@contextmanager
def noting_reads() -> Iterator[list[Path]]:
    """The files that are read within the block, for those who must know when one changes."""
    token = _READ.set(read := list[Path]())
    try:
        yield read
    finally:
        _READ.reset(token)


def read_bytes(path: Path) -> bytes:
    _READ.get([]).append(path)
    guard.note_inputs(path)
    try:
        with path.open("rb") as file:
            data = file.read(limits.INPUT_BYTES.most + 1)
    except OSError as error:
        raise FormspecError(f"cannot read {path}: {error.strerror}", path) from None
    except ValueError:
        raise FormspecError(f"{str(path)!r} cannot be the name of a file", path) from None
    limits.INPUT_BYTES.enforce(len(data), str(path), path)
    return data


def read_text(path: Path) -> str:
    return decode(read_bytes(path), str(path))


@contextmanager
def replacing(
    path: Path, kind: guard.FileKind | None = None, *, editing: bool = False
) -> Iterator[BinaryIO]:
    """Open a draft that takes the place of `path` only if the block ends well.

    `guard.check` says which files may be replaced, and what `kind` and `editing` mean.
    """
    guard.check(path, kind, editing=editing)
    target = guard.real_path(path)  # write through a link, not over it
    draft = target.with_name(f".{target.name[:50]}.{os.urandom(4).hex()}.tmp")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("xb") as file:
                yield file
            guard.check(path, kind, editing=editing)  # the block may have read more inputs
            disk.publish(draft, target, editing=editing)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise FormspecError(f"cannot write {path}: {error.strerror or error}") from None


def write_bytes(path: Path, data: bytes, kind: guard.FileKind | None = None) -> None:
    with replacing(path, kind) as file:
        file.write(data)


def write_text(path: Path, text: str, kind: guard.FileKind | None = None) -> None:
    write_bytes(path, text.encode(errors="backslashreplace"), kind)


def rewrite_text(path: Path, text: str) -> None:
    """Replace a file's text, keeping its encoding, its byte order mark and its line ends."""
    old = read_bytes(path)
    was = old.decode(encoding := exact_encoding_of(old), errors="replace")
    mark = "\ufeff" * was.startswith("\ufeff")
    new = (mark + text.replace("\n", line_end_of(was))).encode(encoding)
    if decode(new, str(path)) != text:
        raise FormspecError(f"{path} was not changed: its mixed line ends cannot be kept")
    with replacing(path, editing=True) as file:
        file.write(new)
