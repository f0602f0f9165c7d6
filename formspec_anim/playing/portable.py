"""Scenes that hold no path of one machine, and that know the Lua they came from."""

import json
import os
import re
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from formspec_anim.base import files, guard
from formspec_anim.base.source import Place
from formspec_anim.media.folders import SENDABLE_NAME
from formspec_anim.media.library import Media
from formspec_anim.media.mods import mod_of
from formspec_anim.media.scene.sender import digest_of

COPIES = "captured_media"
_TEXT_DOMAIN = re.compile(r"\(T@([\w.-]+)")


def _relative(path: Path, folder: Path) -> str:
    return Path(os.path.relpath(guard.real_path(path), guard.real_path(folder))).as_posix()


class Portable:
    """For the scenes that are written under `out`.

    Media of the project stays where it is. From anywhere else, as from an installed game, the
    files that a form needs are copied to a folder in `out`.
    """

    def __init__(self, out: Path, media: Sequence[Path]) -> None:
        self._out = guard.real_path(out)
        there = [guard.real_path(folder) for folder in media if folder.is_dir()]
        self._own = [folder for folder in there if self._moves_along(folder)]
        self._media = Media(there)
        self._foreign = [folder for folder in there if folder not in self._own]
        self._copied: set[Path] = set()
        self._digest_of = cache(digest_of)

    def scene(
        self, scene: Mapping[str, Any], formspec: str, folder: Path, sender: Place | None = None
    ) -> dict[str, Any]:
        """As it is to be written into `folder`."""
        text = formspec + json.dumps(dict(scene), ensure_ascii=False)
        copied = [self._copy(file) for file in self._needed(text)]
        folders = [*([self._out / COPIES] if any(copied) else []), *self._own]
        result = {**scene, "media": [_relative(each, folder) for each in folders]}
        if sender and (mod := mod_of(Path(sender.file))):
            result["lua"] = {"place": f"{_relative(Path(sender.file), mod)}:{sender.line}"}
            mod = guard.real_path(mod)
            if self._moves_along(mod) or mod.parent == self._out.parent:
                result["lua"] |= {"mod": _relative(mod, folder), "digest": self._digest_of(mod)}
        return result

    def _moves_along(self, folder: Path) -> bool:
        """As in one repository. A hidden folder, such as a game in .game, is seldom committed."""
        here = guard.real_path(Path.cwd())
        if self._out.is_relative_to(folder):
            return True
        if here in (here.parent, Path(os.path.expanduser("~"))):  # noqa: PTH111  # never raises
            return False
        inside = self._out.is_relative_to(here) and folder.is_relative_to(here)
        return inside and not any(part[0] == "." for part in folder.relative_to(here).parts)

    def _needed(self, text: str) -> list[Path]:
        """Perhaps a few more than it needs: each file whose name is a word of the text."""
        words = {word for word in SENDABLE_NAME.findall(text.replace("\\n", " ")) if "." in word}
        found = [path for path in map(self._media.find, sorted(words)) if path]
        if domains := tuple(f"{name}." for name in set(_TEXT_DOMAIN.findall(text))):
            for language in self._media.languages():
                locale = self._media.locale_files(language)
                found += [path for path in locale if path.name.startswith(domains)]
        return found

    def _copy(self, file: Path) -> bool:
        if not any(map(file.is_relative_to, self._foreign)):
            return False
        if file not in self._copied:
            self._copied.add(file)
            files.write_bytes(self._out / COPIES / file.name, file.read_bytes(), guard.ANY)
        return True
