"""A mod's animations.toml: sequences and activities by name."""

import os
import tomllib
from collections.abc import Callable, Mapping
from itertools import takewhile
from pathlib import Path
from typing import Any, NamedTuple

from formspec_anim.anim.reference import NAME_BYTES, Reference, expanded, normalize, split_name
from formspec_anim.errors import FormspecError, did_you_mean
from formspec_anim.files import read_text, rewrite_text, write_text
from formspec_anim.limits import Limit
from formspec_anim.media.mods import mod_of

FILE_NAME = "animations.toml"
VERSION = 1
ENTRIES = Limit(300, "named animations")
_TABLES = ("sequences", "activities")


class Activity(NamedTuple):
    pool: tuple[str, ...]  # names of sequences
    intro: str | None = None


class Library(NamedTuple):
    path: Path
    sequences: Mapping[str, Reference] = {}  # each is a clip
    activities: Mapping[str, Activity] = {}
    notes: tuple[str, ...] = ()  # what was clamped or cut on reading


def library_path(file: Path) -> Path:
    """Where the library of a form's or a story's file is, or would be made.

    That is the nearest one from the file's folder up to its mod's, else in the mod's folder.
    A file that is in no mod has its library beside it.
    """
    folder = Path(os.path.abspath(file)).parent  # noqa: PTH100  # as `mod_of` does
    mod = mod_of(file)
    if mod is None or mod == folder:
        return file.parent / FILE_NAME
    places = (each / FILE_NAME for each in (folder, *folder.parents) if each.is_relative_to(mod))
    return next(filter(os.path.isfile, places), mod / FILE_NAME)


def load_library(path: Path) -> Library:
    """The library in a file. It is empty if there is no such file."""
    return _parsed(_text_of(path), path)


def save_entry(path: Path, name: str, value: object) -> tuple[str, ...]:
    """Add or replace an entry, and return notes on what was clamped or cut.

    `value` is a clip, which makes a sequence, or `{"pool": [...], "intro": ...}`, an activity.
    """
    notes: tuple[str, ...] = ()
    _check_name(name)
    if isinstance(value, Mapping) and ("pool" in value or "intro" in value):
        pool, intro = _activity(value)
        table, entry = "activities", {"pool": list(pool)} | ({"intro": intro} if intro else {})
    else:
        table, (entry, notes) = "sequences", _sequence(value)
    _edit(path, lambda document: _put(document, table, name, entry))
    return notes


def delete_entry(path: Path, name: str) -> None:
    """Delete the activity of this name, else the sequence. `seq:` forces the sequence."""
    library, (bare, _, sequence) = load_library(path), split_name(name)
    table = "activities" if bare in library.activities and not sequence else "sequences"
    if table == "sequences":
        if bare not in library.sequences:
            hint = did_you_mean(bare, [*library.sequences, *library.activities])
            raise FormspecError(f"{path} has no animation named `{name}`{hint}")
        for user, (pool, intro) in library.activities.items():
            if bare in (*pool, intro):
                raise FormspecError(f"the activity `{user}` uses `{bare}`; change or delete it")
    _edit(path, lambda document: _remove(document, table, bare))


def _text_of(path: Path) -> str:
    return read_text(path) if os.path.lexists(path) else ""


def _parsed(text: str, path: Path) -> Library:
    try:
        data = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise FormspecError(f"{path}: not valid TOML: {error}") from None
    try:
        return _library(data, path)
    except FormspecError as error:
        raise FormspecError(f"{path}: {error}") from None


def _library(data: dict[str, Any], path: Path) -> Library:
    if (version := data.get("version", VERSION)) != VERSION:
        raise FormspecError(f"this is version {version!r}, and only {VERSION} can be read")
    _check_keys(data, ("version", *_TABLES))
    for table in _TABLES:
        if not isinstance(data.setdefault(table, {}), dict):
            raise FormspecError(f"`{table}` must be a table")
    ENTRIES.enforce(sum(len(data[table]) for table in _TABLES), "the library")
    sequences, activities, notes = {}, {}, []
    for table, name in [(each, name) for each in _TABLES for name in data[each]]:
        try:
            _check_name(name)
            if table == "sequences":
                sequences[name], said = _sequence(data[table][name])
                notes += [f"{path}: {table}.{name}: {note}" for note in said]
                continue
            pool, intro = activities[name] = _activity(data[table][name])
            for used in filter(None, (*pool, intro)):
                if used not in sequences:
                    raise FormspecError(f"`{used}` is no sequence{did_you_mean(used, sequences)}")
        except FormspecError as error:
            raise FormspecError(f"{table}.{name}: {error}") from None
    return Library(path, sequences, activities, tuple(notes))


def _check_keys(data: Mapping[str, Any], known: tuple[str, ...]) -> None:
    for key in data:
        if key not in known:
            raise FormspecError(f"`{key}` is none of {', '.join(known)}{did_you_mean(key, known)}")


def _check_name(name: str) -> None:
    if len(name.encode(errors="replace")) > NAME_BYTES:
        raise FormspecError(f"a name may have {NAME_BYTES} bytes, and `{name}` has more")
    plain = name and name.isprintable() and split_name(name).bare == name
    if not plain or "name" not in expanded(name) or name.startswith(("{", '"')):
        raise FormspecError(f"`{name}` cannot be a name: it is blank, prefixed, or reads as a clip")


def _sequence(value: object) -> tuple[Reference, tuple[str, ...]]:
    normalized = normalize(value)
    if "texture" not in normalized.complete():
        raise FormspecError("a sequence is a clip, such as `gear:8,100`, and not another name")
    return normalized.complete(), normalized.notes


def _activity(value: object) -> Activity:
    if not isinstance(value, Mapping):
        raise FormspecError("an activity is a table with a `pool`")
    _check_keys(value, Activity._fields)
    pool, intro = value.get("pool"), value.get("intro")
    if not (pool and isinstance(pool, list) and all(name and type(name) is str for name in pool)):
        raise FormspecError("`pool` must be a list with the name of at least one sequence")
    if not isinstance(intro, str | None):
        raise FormspecError("`intro` must be the name of a sequence")
    return Activity(tuple(pool), intro or None)


def _edit(path: Path, change: Callable[[Any], str]) -> None:
    import tomlkit  # slow to load, but it keeps comments

    text = _text_of(path)
    try:
        text = change(tomlkit.parse(text or f"version = {VERSION}\n"))
    except (tomlkit.exceptions.TOMLKitError, AttributeError, TypeError):
        load_library(path)  # which says best what is wrong
        raise FormspecError(f"{path} is written in a way that cannot be edited") from None
    _parsed(text, path)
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
        document[table][name] = {}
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
    _, removed, tail = _difference(before, after := _lines(document))
    comments = "".join(_last_comments(removed)).lstrip("\n")
    return "".join([*after[: len(after) - len(tail)], comments, *tail])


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
