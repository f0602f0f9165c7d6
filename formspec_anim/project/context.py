"""What a mod needs around it: its dependencies and a game. This needs no server."""

import os
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from itertools import takewhile
from pathlib import Path

from formspec_anim.base.data import data_path
from formspec_anim.base.filetypes import LUA, files_under
from formspec_anim.media.mods import (
    ModInfo,
    Version,
    game_ids,
    info_of,
    is_game,
    is_mod,
    is_modpack,
    mod_of,
    mods_in,
    settings_of,
    version_range,
)
from formspec_anim.project import places
from formspec_anim.project.dependencies import ModContext, resolve
from formspec_anim.project.options import Options

EMPTY_GAME = data_path("assets", "empty_game")
NO_GAME = "none"  # as --game
OUR_MOD = data_path("assets", "lua_player") / "formspec_anim"
_USUAL_GAME, _TEST_GAME = "minetest", "devtest"
_USES_DEFAULT = re.compile(rb"""(?m)^(?:(?!--).)*?(?:(?<![\w.])default\.\w|["']default:\w)""")

_Shelf = Mapping[str, Sequence[ModInfo]]  # the mods in one folder; several may have one name


class ModFinder:
    """Finds contexts as the options ask. It lists each folder once, so keep it for one run."""

    def __init__(self, options: Options | None = None, version: Version = ()) -> None:
        """`version` is the server's, if that is known."""
        options = options or Options()
        server = Path(options.server) if options.server else None
        self._version = version
        self._info, self._shelf = cache(info_of), cache(self._list)
        self._installed = cache(lambda kind: places.folders_of(kind, server))
        self._games_in = cache(places.games_in)
        given = [options.mods] if isinstance(options.mods, str | os.PathLike) else options.mods
        self.given = [*dict.fromkeys(places.find_mod(Path(each), server) for each in given)]
        self._game = None
        if options.game is not None:
            is_none = str(options.game) == NO_GAME
            self._game = EMPTY_GAME if is_none else places.find_game(Path(options.game), server)

    def context_of(self, path: Path | None, without: Collection[str] = ()) -> ModContext:
        """`path` is a mod, a modpack or a game, or lies in one. What is wrong is in the result.

        The optional dependencies in `without` are not used.
        """
        home = home_of(path) if path else None
        roots = [*([home] if home else []), *self.given]
        holder = next(filter(is_game, (home, *home.parents)), None) if home else None
        own = {mod.name: mod for root in roots for mod in self._mods_at(root)}
        # A link to a mod has neighbours of its own.
        roots += [Path(os.path.abspath(path))] if path and os.path.islink(path) else []  # noqa: PTH100, PTH114
        packs = dict.fromkeys(pack for root in roots for pack in _packs_around(root))
        beside = [
            *dict.fromkeys((_packs_around(r) or [r])[-1].parent for r in roots if r != holder)
        ]

        def context_in(game: Path) -> ModContext:
            def find(name: str) -> Sequence[ModInfo]:
                return self._find(name, [*packs, game / "mods", *beside])

            def may_add(mod: ModInfo) -> bool:
                is_free = not self.given and home != game and mod.name not in without
                return is_free or mod.folder == OUR_MOD or mod.folder.is_relative_to(game)

            return resolve(game, own, find, may_add)

        if game := self._game or holder:
            return context_in(game)
        bare = context_in(EMPTY_GAME)
        games = [game for game in self._games(beside) if self._is_of_use(game, bare)]
        if not games and any(map(_assumes_default, own.values())):
            games = [g for g in self._games(beside) if "default" in self._shelf(g / "mods")]
        return min([*map(context_in, games), bare], key=self._rank)

    def _mods_at(self, root: Path) -> list[ModInfo]:
        if is_mod(root) and not (is_modpack(root) or is_game(root)):
            return [self._info(root)]
        return [*map(self._info, mods_in(root / "mods" if is_game(root) else root))]

    def _list(self, folder: Path) -> _Shelf:
        shelf: dict[str, list[ModInfo]] = {}
        for mod in map(self._info, mods_in(folder)):
            shelf.setdefault(mod.name, []).append(mod)
        for name, mods in shelf.items():
            if mods[1:]:
                # As in the engine, a mod outside a modpack wins. Then one beats a renamed copy.
                mods = [mod for mod in mods if mod.folder.parent == folder] or mods
                mods = [mod for mod in mods if mod.folder.name == name] or mods
                shelf[name] = [*{mod.folder.resolve(): mod for mod in mods}.values()]
        return shelf

    def _find(self, name: str, near: Sequence[Path]) -> Sequence[ModInfo]:
        def folders() -> Iterator[Path]:
            yield from near
            yield from self._installed("mod")
            yield OUR_MOD.parent

        return next(filter(None, (self._shelf(folder).get(name) for folder in folders())), ())

    def _games(self, beside: Sequence[Path]) -> list[Path]:
        """Those of the Luanti folder that holds the mod, those beside it, then the installed."""
        near = [folder.parent / "games" for folder in beside if folder.name == "mods"]
        folders = (*near, *beside, *self._installed("game"))
        return [*dict.fromkeys(game for folder in folders for game in self._games_in(folder))]

    def _is_of_use(self, game: Path, bare: ModContext) -> bool:
        ids, has = game_ids(game), self._shelf(game / "mods").keys()
        mods = [*bare.own.values(), *bare.needed.values()]
        if has & bare.missing.keys() or any(ids & mod.games for mod in mods):
            return True
        is_liked = _TEST_GAME not in ids and all(mod.supports(ids) for mod in mods)
        return is_liked and any(has & (mod.optional - bare.own.keys()) for mod in mods)

    def _rank(self, context: ModContext) -> tuple[int, ...]:
        """The best is the lowest."""
        game, mods = context.game, [*context.own.values(), *context.needed.values()]
        ids, (oldest, _) = game_ids(game), version_range(settings_of(game / "game.conf") or {})
        return (
            len(context.missing),
            game == EMPTY_GAME,
            sum(not mod.supports(ids) for mod in mods),
            () < self._version < oldest,
            _USUAL_GAME not in ids,
            -sum(mod.folder.is_relative_to(game) for mod in context.mods.values()),
        )


def home_of(path: Path) -> Path | None:
    """The mod, modpack or game that `path` is, or the nearest one that holds it."""
    path = path.resolve()
    if is_modpack(path) or is_game(path):
        return path
    packs = (each for each in path.parents if is_modpack(each) or is_game(each))
    found = filter(None, (mod_of(path / "_"), next(packs, None)))
    return max(found, key=lambda folder: len(folder.parts), default=None)


def _packs_around(root: Path) -> list[Path]:
    """From the inside out."""
    return [*takewhile(is_modpack, root.parents)]


def _assumes_default(mod: ModInfo) -> bool:
    """Many mods use Minetest Game's `default` and do not say so."""
    for file in files_under(mod.folder, [LUA]):
        with suppress(OSError):
            if b"default" in (code := file.read_bytes()) and _USES_DEFAULT.search(code):
                return True
    return False
