"""All the media that a form can name, looked up by bare file name."""

import os
import shutil
import weakref
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path

from formspec_anim.base import guard
from formspec_anim.base.data import data_path
from formspec_anim.base.errors import FormspecError, nearest
from formspec_anim.media.folders import (
    FONT_EXTENSIONS,
    IMAGE_EXTENSIONS,
    LOCALE_EXTENSIONS,
    Index,
    ShallowFolder,
    index_of,
    indexes_of,
    is_texture_pack,
    override_files,
    textures_of_game,
)
from formspec_anim.media.mods import holds_mods, mod_of
from formspec_anim.media.overrides import Overrides, read_overrides

_BASE_PACK = "textures/base/pack"
# A guess compares with every name, so a form with thousands of bad ones gets only so many.
_MOST_GUESSES = 100


def _is_folder(path: Path) -> bool:
    return os.path.isdir(path)  # noqa: PTH112  # Path.is_dir raises where we may not look


def default_folders(file: Path) -> list[Path]:
    """The mod that holds `file`, else the file's folder and its `textures` and `models`."""
    if mod := mod_of(file):
        return [mod]
    inner = (file.parent / name for name in ("textures", "models"))
    return [ShallowFolder(file.parent), *filter(_is_folder, inner)]


def _with_any_extension(index: Index, name: str) -> str | None:
    """Finds a client's own file, which answers to any image extension and to none."""
    stem = name[:-4] if name.endswith(IMAGE_EXTENSIONS) else name
    return next(filter(None, (index.get(stem + ending) for ending in IMAGE_EXTENSIONS)), None)


class Media:
    """The files of several folders, by name. A later folder wins; base textures come last."""

    def __init__(self, folders: Sequence[Path], luanti: Path | None = None) -> None:
        for folder in folders:
            if not _is_folder(folder):
                fault = "is not a folder" if os.path.lexists(folder) else "does not exist"
                raise FormspecError(f"the media folder {folder} {fault}")
        if luanti is not None:
            if not _is_folder(luanti):
                raise FormspecError(f"the Luanti folder {luanti} does not exist")
            for part in ("fonts", _BASE_PACK):
                if not _is_folder(luanti / part):
                    raise FormspecError(f"{luanti} is not a Luanti install: it has no {part}/")
        self.folders = tuple(folders)
        self.title = ", ".join(map(str, folders))  # what messages call them
        self.luanti = luanti
        self.used: set[Path] = set()
        self.asked: set[str] = set()  # the names that were looked for, found or not
        self._found: dict[str, Path] = {}
        self._guesses: dict[str, str | None] = {}
        self.received: Path | None = None  # the folder of the files that mods have made

    def receive(self, made: Iterable[Path]) -> None:
        """Keeps copies of files that a running mod has made, since they go with its world."""
        for file in made:
            if self.received is None:
                import tempfile

                self.received = Path(tempfile.mkdtemp(prefix="fsa"))
                weakref.finalize(self, shutil.rmtree, self.received, ignore_errors=True)
                self._layers.append(({}, False))
            self._found[file.name] = copy = self.received / file.name
            shutil.copyfile(file, copy)
            self._layers[-1][0][file.name] = str(copy)

    @cached_property
    def _layers(self) -> list[tuple[Index, bool]]:
        """Each folder's files from the bottom up, and whether the client would own them."""
        base = self.luanti / _BASE_PACK if self.luanti else data_path("assets", "textures")
        layers = list(
            zip(indexes_of(self.folders), map(is_texture_pack, self.folders), strict=True)
        )
        # A game's own textures win over those of every mod, however late it is named.
        mods = [at for at, folder in enumerate(self.folders, 1) if holds_mods(folder)]
        games = [(textures_of_game(folder), False) for folder in self.folders]
        layers[max(mods, default=0) : max(mods, default=0)] = games
        return [(index_of(ShallowFolder(base)), True), *layers]

    @cached_property
    def overrides(self) -> Overrides:
        files = self.override_files()
        self.used.update(files)
        return read_overrides(files)

    def override_files(self) -> list[Path]:
        """The override.txt files. A texture pack's come last, and so win over a game's."""
        folders = sorted(self.folders, key=is_texture_pack)
        return [file for folder in folders for file in override_files(folder)]

    def font(self, face: str) -> Path | None:
        """The file that a mod sends for a face, such as `mono_bold`. A texture pack cannot."""
        names = [face + ending for ending in FONT_EXTENSIONS]
        self.asked.update(names)
        sent = (index.get(n) for index, local in reversed(self._layers) if not local for n in names)
        if found := next(filter(None, sent), None):
            self.used.add(Path(found))
            guard.note_inputs(Path(found))
        return Path(found) if found else None

    def find(self, name: str) -> Path | None:
        """The texture or mesh of this name. A name is only ever a key, never a path."""
        if name in self._found:
            return self._found[name]
        self.asked.add(name)
        for index, local in reversed(self._layers):
            if found := (local and _with_any_extension(index, name)) or index.get(name):
                path = self._found[name] = Path(found)
                self.used.add(path)
                guard.note_inputs(path)
                return path
        return None

    def names(self) -> Iterable[str]:
        every = {name for index, _ in self._layers for name in index}
        return sorted(
            name for name in every if not name.endswith(LOCALE_EXTENSIONS + FONT_EXTENSIONS)
        )

    @cached_property
    def _images_by_stem(self) -> dict[str, str]:
        """The images by name without the extension, which makes any two short names seem close."""
        return {name[:-4].lower(): name for name in self.names() if name.endswith(IMAGE_EXTENSIONS)}

    def nearest_image(self, name: str) -> str | None:
        """The image that a name which was not found most likely stands for."""
        bare = name.strip().replace("\\", "/").rpartition("/")[2].lower()
        stem, images = bare.rpartition(".")[0] or bare, self._images_by_stem
        if same := images.get(bare) or images.get(stem):
            return same
        if stem not in self._guesses and len(self._guesses) < _MOST_GUESSES:
            self._guesses[stem] = images.get(nearest(stem, images) or "")
        return self._guesses.get(stem)

    def languages(self) -> list[str]:
        """The codes of the languages that there are translation files for."""
        names = (name for index, _ in self._layers for name in index)
        parts = (name.split(".") for name in names if name.endswith(LOCALE_EXTENSIONS))
        return sorted({each[-2] for each in parts if len(each) > 2})

    def locale_files(self, language: str) -> list[Path]:
        """The translation files of a language, in load order. A name counts only once."""
        endings = tuple(f".{language}{extension}" for extension in LOCALE_EXTENSIONS)
        files: Index = {}
        for index, _ in self._layers:
            files |= {name: path for name, path in index.items() if name.endswith(endings)}
        return [Path(path) for path in files.values()]
