"""Saving and deleting the entries of a library. The file keeps its comments."""

import re
from collections.abc import Callable, Mapping
from itertools import takewhile
from pathlib import Path
from typing import Any

from formspec_anim.base.disk import locked
from formspec_anim.base.errors import FormspecError, did_you_mean
from formspec_anim.base.files import rewrite_text, write_text
from formspec_anim.playing.animations import library
from formspec_anim.playing.animations.reference import split_name


def save_entry(path: Path, name: str, value: object) -> tuple[str, ...]:
    """Add or replace an entry, and return notes on what was clamped or cut.

    `value` is a clip, which makes a sequence, or `{"pool": [...], "intro": ...}`, an activity.
    """
    notes: tuple[str, ...] = ()
    library.check_name(name)
    if isinstance(value, Mapping) and ("pool" in value or "intro" in value):
        pool, intro = library.read_activity(value)
        table, entry = "activities", {"pool": list(pool)} | ({"intro": intro} if intro else {})
    else:
        table, (entry, notes) = "sequences", library.read_sequence(value)
    with locked(path):
        _edit(path, lambda document: _put(document, table, name, entry))
    return notes


def delete_entry(path: Path, name: str) -> None:
    """Delete the activity of this name, else the sequence. `seq:` forces the sequence."""
    with locked(path):
        _delete(path, name)


def _delete(path: Path, name: str) -> None:
    saved, (bare, _, sequence) = library.load_library(path), split_name(name)
    table = "activities" if bare in saved.activities and not sequence else "sequences"
    if table == "sequences":
        if bare not in saved.sequences:
            hint = did_you_mean(bare, [*saved.sequences, *saved.activities])
            raise FormspecError(f"{path} has no animation named `{name}`{hint}")
        for user, (pool, intro) in saved.activities.items():
            if bare in (*pool, intro):
                raise FormspecError(f"the activity `{user}` uses `{bare}`; change or delete it")
    _edit(path, lambda document: _remove(document, table, bare))


def _edit(path: Path, change: Callable[[Any], str]) -> None:
    import tomlkit  # slow to load, but it keeps comments

    text = library.library_text(path)
    try:
        text = change(tomlkit.parse(text or f"version = {library.VERSION}\n"))
    except (tomlkit.exceptions.TOMLKitError, AttributeError, TypeError):
        library.load_library(path)  # which says best what is wrong
        raise FormspecError(f"{path} is written in a way that cannot be edited") from None
    library.parse_library(text, path)
    (rewrite_text if path.exists() else write_text)(path, text)


def _put(document: Any, table: str, name: str, entry: Mapping[str, Any]) -> str:
    import tomlkit

    def item(value: object) -> object:
        if isinstance(value, dict):
            (inline := tomlkit.inline_table()).update(value)
            return inline
        if isinstance(value, list):
            (array := tomlkit.array()).extend(map(item, value))
            return array
        return value

    before = _lines(document)
    if table not in document:
        document[table] = tomlkit.table(is_super_table=True)
    if not isinstance(document[table].get(name), dict):
        # Among dotted keys, a [header] would take in all the keys that follow it.
        dotted = re.search(rf"""(?m)^\s*["']?{table}["']?\s*\.""", "".join(before))
        document[table][name] = tomlkit.inline_table() if dotted else {}
    # Key by key, so that the comments in an entry stay.
    old = document[table][name]
    for key in [key for key in old if key not in entry]:
        del old[key]
    for key, value in entry.items():
        if key not in old or old[key] != value:
            old[key] = item(value)
    head, added, tail = _difference(_lines(document), before)
    if not (tail and "".join(added).lstrip().startswith("[")):
        return tomlkit.dumps(document)
    comments = _last_comments(head)
    entry_text = "\n" + "".join(added).strip() + "\n"
    return "".join([*head[: len(head) - len(comments)], entry_text, *comments, *tail])


def _remove(document: Any, table: str, name: str) -> str:
    before = _lines(document)
    del document[table][name]
    head, removed, tail = _difference(before, after := _lines(document))
    comments = "".join(_last_comments(removed)).lstrip("\n")
    # The comment right above the entry is its own, unless the file starts with that comment.
    own = len([*takewhile(lambda line: line.lstrip().startswith("#"), reversed(head))])
    kept = head[: len(head) - own] if own < len(head) else head
    return "".join([*kept, *after[len(head) : len(after) - len(tail)], comments, *tail])


def _lines(document: Any) -> list[str]:
    return str(document.as_string()).splitlines(keepends=True)


def _difference(longer: list[str], shorter: list[str]) -> tuple[list[str], list[str], list[str]]:
    """The lines of `longer` before, in and after the one stretch where the two differ."""

    def shared(one: list[str], other: list[str]) -> int:
        return sum(takewhile(bool, map(str.__eq__, one, other)))

    start = shared(longer, shorter)
    end = len(longer) - shared(longer[start:][::-1], shorter[start:][::-1])
    return longer[:start], longer[start:end], longer[end:]


def _last_comments(lines: list[str]) -> list[str]:
    """tomlkit counts the comments above the next entry as the end of the one before."""
    return [*takewhile(lambda line: line.lstrip()[:1] in ("", "#"), reversed(lines))][::-1]
