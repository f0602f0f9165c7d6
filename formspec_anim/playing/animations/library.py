"""A mod's animations.toml: sequences and activities by name."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from formspec_anim.base.errors import FormspecError, did_you_mean
from formspec_anim.base.files import read_text
from formspec_anim.base.limits import Limit
from formspec_anim.base.paths import without_dots
from formspec_anim.media.mods import mod_of
from formspec_anim.playing.animations import reference
from formspec_anim.project.toml import blaming, parse_toml

FILE_NAME = "animations.toml"
VERSION = 1
ENTRIES = Limit(300, "named animations")
_TABLES = ("sequences", "activities")


class Activity(NamedTuple):
    pool: tuple[str, ...]  # names of sequences
    intro: str | None = None


class Library(NamedTuple):
    path: Path
    sequences: Mapping[str, reference.Reference] = {}  # each is a clip
    activities: Mapping[str, Activity] = {}
    notes: tuple[str, ...] = ()  # what was clamped or cut on reading


def library_path(file: Path) -> Path:
    """Where the library of a form's or a story's file is, or would be made.

    That is the nearest one from the file's folder up to its mod's, else in the mod's folder.
    A file that is in no mod has its library beside it.
    """
    folder = without_dots(file).parent
    mod = mod_of(file)
    if mod is None or mod == folder:
        return file.parent / FILE_NAME
    places = (each / FILE_NAME for each in (folder, *folder.parents) if each.is_relative_to(mod))
    return next(filter(os.path.isfile, places), mod / FILE_NAME)


def load_library(path: Path) -> Library:
    """The library in a file. It is empty if there is no such file."""
    return parse_library(library_text(path), path)


def library_text(path: Path) -> str:
    return read_text(path) if os.path.lexists(path) else ""


def parse_library(text: str, path: Path) -> Library:
    data = parse_toml(text, path)
    with blaming(path):
        return _library(data, path)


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
        with blaming(f"{table}.{name}"):
            check_name(name)
            if table == "sequences":
                sequences[name], said = read_sequence(data[table][name])
                notes += [f"{path}: {table}.{name}: {note}" for note in said]
                continue
            pool, intro = activities[name] = read_activity(data[table][name])
            for used in filter(None, (*pool, intro)):
                if used not in sequences:
                    raise FormspecError(f"`{used}` is no sequence{did_you_mean(used, sequences)}")
    return Library(path, sequences, activities, tuple(notes))


def _check_keys(data: Mapping[str, Any], known: tuple[str, ...]) -> None:
    for key in data:
        if key not in known:
            raise FormspecError(f"`{key}` is none of {', '.join(known)}{did_you_mean(key, known)}")


def check_name(name: str) -> None:
    if len(name.encode(errors="replace")) > reference.NAME_BYTES:
        raise FormspecError(f"a name may have {reference.NAME_BYTES} bytes, and `{name}` has more")
    plain = name and name.isprintable() and reference.split_name(name).bare == name
    if not plain or "name" not in reference.expanded(name) or name.startswith(("{", '"')):
        raise FormspecError(f"`{name}` cannot be a name: it is blank, prefixed, or reads as a clip")


def read_sequence(value: object) -> tuple[reference.Reference, tuple[str, ...]]:
    normalized = reference.normalize(value)
    if "texture" not in normalized.complete():
        raise FormspecError("a sequence is a clip, such as `gear:8,100`, and not another name")
    return normalized.complete(), normalized.notes


def read_activity(value: object) -> Activity:
    if not isinstance(value, Mapping):
        raise FormspecError("an activity is a table with a `pool`")
    _check_keys(value, Activity._fields)
    pool, intro = value.get("pool"), value.get("intro")
    if not (pool and isinstance(pool, list) and all(name and type(name) is str for name in pool)):
        raise FormspecError("`pool` must be a list with the name of at least one sequence")
    if not isinstance(intro, str | None):
        raise FormspecError("`intro` must be the name of a sequence")
    return Activity(tuple(pool), intro or None)
