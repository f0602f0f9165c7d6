"""All that a picture was made from, by content: while that holds, it need not be drawn again."""

import hashlib
import json
import os
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import PIL

from formspec_anim.base import files, guard
from formspec_anim.base.data import data_path
from formspec_anim.base.errors import FormspecError
from formspec_anim.base.filetypes import files_under, kind_of, scene_beside
from formspec_anim.media.folders import ShallowFolder
from formspec_anim.media.library import Media, default_folders
from formspec_anim.media.mods import mod_of
from formspec_anim.pictures.played_files import Listing, PlayedFiles, digest_of
from formspec_anim.playing.animations.library import library_path
from formspec_anim.project.environment import scene_for, system_fonts
from formspec_anim.project.options import Options

CACHE_FOLDER = ".formspec-anim-cache"


class Stamp(NamedTuple):
    recipe: str  # the options, and this program
    files: Mapping[str, str | None]  # each one's digest; None for one that was not there
    homes: Mapping[str, list[str]]  # where each text file has its media and its library
    folders: list[Any]  # of media, each with whether it is shallow
    found: Mapping[str, str | None]  # where each name of a texture or a mesh led
    locales: list[str]
    messages: list[str]  # what was said about the form
    faulty: bool
    made: list[str]  # the real paths of what is written with it
    played: str = ""  # the digest of the server, the game and the mods


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _whole(path: Any) -> str:
    return os.path.abspath(str(path))  # noqa: PTH100  # drops `..`, keeps links


@cache
def _program() -> str:
    """A digest of our own files. Two installs from git may differ under one version number."""
    roots = Path(__file__).parents[1], data_path("assets"), data_path("grammar")
    # Once installed, the package holds the other two.
    paths = sorted({path for root in roots for path in root.rglob("*.*")})
    own = (path for path in paths if path.suffix != ".pyc")
    return _digest(f"{PIL.__version__} {[digest_of(path) for path in own]}".encode())


def _recipe(source: Path, options: Options) -> str:
    # Which files these two stand for depends on what is installed.
    theme = options.theme and scene_for(None, Options(theme=options.theme, server=options.server))
    fonts = options.system_fonts and [(path, digest_of(path)) for path in system_fonts()]
    parts = _program(), source, options.without_trace()._replace(allow_write=()), theme, fonts
    return _digest(json.dumps(parts, default=_whole).encode())


def _homes(texts: Iterable[str]) -> dict[str, list[str]]:
    def near(path: Path) -> list[Path]:
        return [*default_folders(path), library_path(path), scene_beside(path)]

    paths = {text: Path(text) for text in texts}
    homes = {text: [*map(_whole, near(path))] for text, path in paths.items()}
    # A Lua file may ask for one that is not there yet.
    mods = {mod_of(path): text for text, path in sorted(paths.items()) if kind_of(path).is_lua}
    for mod, text in mods.items():
        homes[text] += map(_whole, files_under(mod, (".lua", ".tr", ".po")) if mod else ())
    return homes


def _played_digest(listing: Listing, stamps: Iterable[Stamp]) -> str:
    """Leaves out what `build` itself writes into a mod."""
    made = {path for stamp in stamps for path in stamp.made} if listing else ()
    kept = sorted(each for each in listing.items() if each[0] not in made)
    return _digest(json.dumps(kept).encode())


def _lookups(media: Media, names: Iterable[str], options: Options) -> tuple[Any, Any]:
    found = {name: (path := media.find(name)) and _whole(path) for name in names}
    locales = media.locale_files(options.language) if options.language else ()
    return found, [_whole(path) for path in (*locales, *media.override_files())]


def stamp_of(
    recipe: str, read: Collection[Path], media: Media, options: Options, made: Collection[Path]
) -> Stamp:
    """Records what a picture was made from. `read` are its text inputs, and `made` its files."""
    paths = {*read, *media.used, *made}
    # A scene or a library counts as soon as it is there.
    paths |= {near for path in read for near in (scene_beside(path), library_path(path))}
    # A Lua file can ask for its mod's name, and for its translations.
    paths |= {mod / "mod.conf" for mod in map(mod_of, read) if mod}
    mods = {mod_of(path) for path in read if kind_of(path).is_lua}
    paths |= {file for mod in mods if mod for file in files_under(mod / "locale", (".tr", ".po"))}
    if media.luanti:
        paths |= set((media.luanti / "fonts").iterdir())
    if options.fallback_font:
        paths.add(Path(options.fallback_font))
    digests = {_whole(path): digest_of(path) for path in paths}
    folders = [(_whole(folder), isinstance(folder, ShallowFolder)) for folder in media.folders]
    found, locales = _lookups(media, sorted(media.asked), options)
    homes, trace = _homes(map(_whole, read)), [options.trace] if options.trace else []
    written = [os.path.realpath(path) for path in (*made, *trace)]
    return Stamp(recipe, digests, homes, folders, found, locales, [], False, written)


def _is_valid(stamp: Stamp, output: Path) -> bool:
    """Whether a stamp is sound in the parts that are never compared with files."""
    texts = isinstance(stamp.messages, list) and all(type(each) is str for each in stamp.messages)
    made = "%" in output.name or _whole(output) in stamp.files
    return texts and type(stamp.faulty) is bool and bool(stamp.files) and made


class Stamps:
    """A project's cache. Losing it costs only time, so nothing that goes wrong here is an error."""

    def __init__(self, project_folder: Path) -> None:
        self._path = guard.real_path(project_folder) / CACHE_FOLDER / "stamps.json"
        self._ignore = self._path.with_name(".gitignore")
        # A cloned repository can bring links, and they could lead anywhere.
        own = self._path.parent, self._path, self._ignore
        self.link = next(
            (path for path in own if guard.real_path(path) != path or path.is_symlink()), None
        )
        self._stamps: dict[str, Stamp] = {}
        self._kept: dict[str, Stamp] = {}
        self._media: dict[str, Media] = {}
        self._played = PlayedFiles()
        self._listings: dict[str, Listing] = {}  # from before any picture is drawn
        with suppress(OSError, ValueError, TypeError, AttributeError, RecursionError):
            usable = not self.link and self._path.is_file()
            data = json.loads(self._path.read_bytes()) if usable else {}
            self._stamps = {output: Stamp(**stamp) for output, stamp in data.items()}

    def recipe_for(self, output: Path, source: Path, options: Options) -> str:
        """Empty if the inputs cannot all be read. Drawing the picture will then say why."""
        try:
            self._listings[_whole(output)] = self._played.listing(source, options)
            return _recipe(source, options)
        except (FormspecError, OSError):
            return ""

    def holding(self, output: Path, recipe: str, options: Options) -> Stamp | None:
        """The picture's stamp, if all that it records is still so."""
        stamp = self._stamps.get(_whole(output))
        with suppress(FormspecError, OSError, ValueError, TypeError, AttributeError):
            if (
                stamp
                and stamp.recipe == recipe != ""
                and stamp.played
                == _played_digest(self._listings[_whole(output)], self._stamps.values())
                and _is_valid(stamp, output)
                and self._holds(stamp, options)
            ):
                return stamp
        return None

    def _holds(self, stamp: Stamp, options: Options) -> bool:
        if any(digest_of(path) != digest for path, digest in stamp.files.items()):
            return False
        if _homes(stamp.homes) != stamp.homes:
            return False
        key = repr((stamp.folders, options.luanti))
        if key not in self._media:
            folders = [(ShallowFolder if flat else Path)(path) for path, flat in stamp.folders]
            self._media[key] = Media(folders, Path(options.luanti) if options.luanti else None)
        return _lookups(self._media[key], stamp.found, options) == (stamp.found, stamp.locales)

    def keep(self, output: Path, stamp: Stamp) -> None:
        self._kept[_whole(output)] = stamp

    def save(self) -> None:
        for output, stamp in self._kept.items():
            played = _played_digest(self._listings.get(output, {}), self._kept.values())
            self._kept[output] = stamp._replace(played=played)
        if self.link or self._kept == self._stamps:
            return
        data = {output: stamp._asdict() for output, stamp in self._kept.items()}
        with suppress(FormspecError):
            files.write_text(self._ignore, "*\n", guard.ANY)
            files.write_text(self._path, json.dumps(data), guard.ANY)
