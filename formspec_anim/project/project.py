"""Reading formspec-anim.toml. docs/reference/project-file.md states the format."""

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from formspec_anim.base.errors import FormspecError, did_you_mean
from formspec_anim.base.files import read_text
from formspec_anim.base.paths import slashed
from formspec_anim.form.layout.window import read_window
from formspec_anim.media.mods import holds_mods, is_game
from formspec_anim.media.scene.scene import Scene
from formspec_anim.media.scene.schema import validate
from formspec_anim.project.environment import scene_for
from formspec_anim.project.options import OPTIONS, Options
from formspec_anim.project.permissions import granted
from formspec_anim.project.toml import blaming, parse_toml
from formspec_anim.project.value_types import (
    PATH,
    TABLE,
    TEXT,
    TEXTS,
    WHOLE,
    ValueType,
    names_picture,
)

VERSION = 1

_TYPES = {name: option.type for name, option in OPTIONS.items() if name != "allow_write"}
_PICTURES = ValueType(
    "written as [[picture]] tables",
    lambda value: isinstance(value, list) and all(map(TABLE.fits, value)),
)
_TOP = {**_TYPES, "version": WHOLE, "lint": TABLE, "picture": _PICTURES}
_PICTURE = {**_TYPES, "source": PATH, "output": PATH}
# In quotes, because as numbers 5.1 and 5.10 are the same.
_LINT = {"select": TEXTS, "ignore": TEXTS, "client": TEXT._replace(words='a string such as "5.6"')}
_LINT["exclude"] = TEXTS
_BENEATH_THE_SCENE = ("scene", "media", "theme", "prepend")  # a later one wins
# An option that is given also cancels the defaults that would contradict it.
_CANCELS = {"pointer": "hover", "hover": "pointer", "call": "args"}
_CANCELS |= {"scale": "width", "width": "scale"}


class ListedPicture(NamedTuple):
    source: Path
    output: Path
    options: Mapping[str, Any]


class Project(NamedTuple):
    """A formspec-anim.toml. Its paths have been joined to the file's folder."""

    path: Path
    defaults: Mapping[str, Any]
    lint: Mapping[str, Any]
    pictures: tuple[ListedPicture, ...]
    exclude: Sequence[str] = ()  # patterns of the paths that `check` skips

    def options(self, given: Mapping[str, Any], picture: ListedPicture | None = None) -> Options:
        """What the user gave, over the picture's options, over the defaults."""
        own = picture.options if picture else {}
        chosen = {**own, **given}
        dropped = {*_BENEATH_THE_SCENE, *map(_CANCELS.get, chosen)}
        kept = {name: value for name, value in self.defaults.items() if name not in dropped}
        stored = Options(**{**kept, "beneath": self._scene(themed="theme" not in chosen), **own})
        return granted(stored, given, self.path)

    def _scene(self, themed: bool) -> Scene:
        for folder in self.defaults.get("media", ()):
            if not os.path.isdir(folder):  # noqa: PTH112  # never raises
                raise FormspecError(f"{self.path}: media: {folder} is not a folder")
        scene = Scene()
        for name in _BENEATH_THE_SCENE:
            if name in self.defaults and (themed or name != "theme"):
                with blaming(self.path, name):
                    scene = scene_for(None, Options(**{name: self.defaults[name]}, beneath=scene))
        return scene


def load_project(path: Path) -> Project:
    data = parse_toml(read_text(path), path)
    if WHOLE.fits(version := data.get("version", VERSION)) and version > VERSION:
        raise FormspecError(f"{path} has version {version}: upgrade formspec-anim to read it")
    _check(data, _TOP, path, "")
    _check(lint := data.get("lint", {}), _LINT, path, "lint.")
    pictures = (
        _picture(table, path, f"picture[{number}]")
        for number, table in enumerate(data.get("picture", ()), 1)
    )
    exclude = lint.pop("exclude", ())
    return Project(path, _options_in(data, path, ""), lint, tuple(pictures), exclude)


def _check(
    table: Mapping[str, Any], types: Mapping[str, ValueType], path: Path, prefix: str
) -> None:
    for key, value in table.items():
        if key in types:
            types[key].enforce(value, f"{path}: {prefix}{key}")
            continue
        if key in OPTIONS and key not in _TYPES:
            raise FormspecError(f"{path}: {prefix}{key} can only be given on the command line")
        homes = (_TOP, "above the first table"), (_LINT, "in [lint]"), (_PICTURE, "in [[picture]]")
        advice = next((f"; it belongs {home}" for keys, home in homes if key in keys), "")
        raise FormspecError(
            f"{path}: unknown key {prefix}{key}{advice or did_you_mean(key, types)}"
        )


def _picture(table: Mapping[str, Any], path: Path, place: str) -> ListedPicture:
    _check(table, _PICTURE, path, f"{place}.")
    for key in ("source", "output"):
        if not table.get(key):
            raise FormspecError(f"{path}: {place} has no `{key}`")
    source, output = (_joined(path, table[key]) for key in ("source", "output"))
    return ListedPicture(source, output, _options_in(table, path, f"{place}."))


def _options_in(table: Mapping[str, Any], path: Path, prefix: str) -> dict[str, Any]:
    values = {key: value for key, value in table.items() if key in _TYPES}
    for key, value in values.items():
        listed = [value] if isinstance(value, str) else value
        if key == "media":
            values[key] = [_joined(path, v) for v in listed]
        elif key == "mods":
            values[key] = [_named(path, v, holds_mods) for v in listed]
        elif key == "game":
            values[key] = _named(path, value, is_game)
        elif key in ("server", "theme"):
            values[key] = _named(path, value)
        elif key == "scene" and isinstance(value, Mapping):
            scene = validate(value, f"{path}: {prefix}scene")
            values[key] = scene | {"media": [str(_joined(path, v)) for v in scene.get("media", ())]}
        elif key == "scene" or _TYPES[key] is PATH or (key == "backdrop" and names_picture(value)):
            values[key] = _joined(path, value)
        elif key == "window":
            with blaming(path, prefix + key):
                read_window(value)
    return values


def _named(path: Path, name: str, fits: Callable[[Path], bool] = os.path.exists) -> Path:
    """A bare name is that of something installed, unless the project has a folder that `fits`."""
    joined = _joined(path, name)
    is_path = name in (".", "..") or {*name} & {*"/\\~"}
    return joined if is_path or fits(joined) else Path(name)


def _joined(path: Path, name: str) -> Path:
    return path.parent / os.path.expanduser(slashed(name))  # noqa: PTH111  # never raises
