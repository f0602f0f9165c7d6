"""What a mod needs around it: its dependencies and a game. This needs no server."""

import os
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from formspec_anim.base.data import data_path
from formspec_anim.base.filetypes import LUA, files_under
from formspec_anim.base.paths import without_dots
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
    outermost,
    packs_around,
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

    def __init__(
        self, options: Options | None = None, version: Callable[[], Version] = tuple
    ) -> None:
        """`version` gives the server's, if that is known."""
        self._options, self._version = options or Options(), version
        self._server = Path(self._options.server) if self._options.server else None
        self._info, self._shelf = cache(info_of), cache(self._list)
        self._installed = cache(lambda kind: places.folders_of(kind, self._server))
        self._games_in = cache(places.games_in)

    def context_of(self, path: Path | None, without: Collection[str] = ()) -> ModContext:
        """`path` is a mod, a modpack or a game, or lies in one. What is wrong is in the result.

        Only a wrong --game or --mod raises. The optional dependencies in `without` are not used.
        """
        spelled = home_of(path) if path else None  # a link has neighbours of its own
        homes = [*dict.fromkeys((spelled.resolve(), spelled))] if spelled else []
        holder = next((p for each in homes[:1] for p in (each, *each.parents) if is_game(p)), None)
        names, near = self._options.mods, _around(homes, holder)
        names = [names] if isinstance(names, str | os.PathLike) else names
        given = [*dict.fromkeys(places.find_mods(map(Path, names), self._server, near))]
        named = {mod.name: mod for root in given for mod in self._mods_at(root)}
        here = {mod.name: mod for root in homes[:1] for mod in self._mods_at(root)}
        own, near = here | named, _around([*homes, *given], holder)

        def context_in(game: Path) -> ModContext:
            shelves = [*filter(is_modpack, near), game / "mods", *near]

            def may_add(mod: ModInfo) -> bool:
                is_free = not given and game not in homes and mod.name not in without
                return is_free or mod.folder == OUR_MOD or mod.folder.is_relative_to(game)

            rest = [mod.folder for name, mod in here.items() if name not in named]
            roots = [*given, *(homes[:1] if len(rest) == len(here) else rest)]
            roots = [root for root in roots if root != game and game / "mods" not in root.parents]
            found = resolve(game, own, lambda name: self._find(name, shelves), may_add)
            return found._replace(roots=roots)

        if game := self._named_game(near) or holder:
            return context_in(game)
        bare, found = context_in(EMPTY_GAME), self._games(near)
        games = [game for game in found if self._is_of_use(game, bare)]
        if not games and any(map(_assumes_default, own.values())):
            games = [game for game in found if "default" in self._shelf(game / "mods")]
        return min([*map(context_in, games), bare], key=self._rank)

    def _named_game(self, near: Sequence[Path]) -> Path | None:
        if (name := self._options.game) is None:
            return None
        if str(name) == NO_GAME:
            return EMPTY_GAME
        return places.find_game(Path(name), self._server, _game_folders(near))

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

    def _games(self, near: Sequence[Path]) -> list[Path]:
        folders = (*_game_folders(near), *self._installed("game"))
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
            bool(oldest) and () < self._version() < oldest,
            _USUAL_GAME not in ids,
            -sum(mod.folder.is_relative_to(game) for mod in context.mods.values()),
        )


def home_of(path: Path) -> Path | None:
    """The mod, modpack or game that `path` is, or the nearest one that holds it."""
    whole = without_dots(path)
    packs = (each for each in (whole, *whole.parents) if is_modpack(each) or is_game(each))
    found = [*filter(None, (next(packs, None), mod_of(whole / "_")))]
    if not found and (real := Path(os.path.realpath(path))) != whole:
        return home_of(real)
    return max(found, key=lambda folder: len(folder.parts), default=None)


def _around(roots: Sequence[Path], game: Path | None) -> list[Path]:
    """The modpacks that hold these mods, from the inside out, and the folders that hold those."""
    others = (root for root in roots if root != game)
    folders = [each for root in others for each in (*packs_around(root), outermost(root).parent)]
    # A world's own mods can use those of the Luanti folder that holds the world.
    worlds = (each for each in folders if each.name == "worldmods" and len(each.parents) > 2)
    return [*dict.fromkeys([*folders, *(each.parents[2] / "mods" for each in worlds)])]


def _game_folders(near: Sequence[Path]) -> list[Path]:
    """A game may be in the Luanti folder that holds the mod, or lie beside the mod."""
    return [*(folder.parent / "games" for folder in near if folder.name == "mods"), *near]


def _assumes_default(mod: ModInfo) -> bool:
    """Many mods use Minetest Game's `default` and do not say so."""
    for file in files_under(mod.folder, [LUA]):
        with suppress(OSError):
            if b"default" in (code := file.read_bytes()) and _USES_DEFAULT.search(code):
                return True
    return False
