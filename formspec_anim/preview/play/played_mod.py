"""Keeping a played mod in step with its files: after a save, the same steps on a new server."""

import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from formspec_anim.base.errors import FormspecError
from formspec_anim.base.filetypes import FORMSPEC, LUA, STORY
from formspec_anim.form.form import LaidOutForm
from formspec_anim.media.mods import holds_mods, mod_of
from formspec_anim.playing.story import steps
from formspec_anim.playing.story.step import Step
from formspec_anim.preview.editor import starters
from formspec_anim.preview.editor.places import Places
from formspec_anim.preview.following import Follower, lua_of, lua_places
from formspec_anim.preview.inputs import spellings
from formspec_anim.preview.message import BadRequestError, Json, field
from formspec_anim.preview.play.game import Game
from formspec_anim.preview.play.recorder import Recorder
from formspec_anim.preview.play.view import PlayView
from formspec_anim.preview.watch import Watcher
from formspec_anim.project.config import find_config, options_for
from formspec_anim.project.context import EMPTY_GAME, ModFinder
from formspec_anim.project.options import Options
from formspec_anim.project.places import find_server

PLAY = ":play"  # stands for the played mod among the names of files
# The server hears nothing of these.
_OURS = ("backdrop", "outline", "full_window", "client_support", "duration", "fps", "loop")


def playable_folder(root: Path) -> Path | None:
    """The mod, modpack or game that `root` is, or the mod that holds it."""
    return root if holds_mods(root) else mod_of(root)


def has_server() -> bool:
    try:
        return bool(find_server())
    except FormspecError:
        return False


class PlayedMod(Follower):
    """All pages of a preview share it, and so its one server."""

    view: PlayView | None

    def __init__(self, folder: Path, watcher: Watcher) -> None:
        super().__init__(folder / "init.lua", watcher, endings=(LUA, FORMSPEC, ".txt"))
        self._folder, self._recorder = folder, Recorder()
        self._asked: Mapping[str, Any] | None = None
        self._settings: Mapping[str, Any] = {}
        # After a replay that stopped early, all steps stay until the player does something else.
        self._unplayed: tuple[int, list[Step]] = 0, []

    def refresh(self, given: Mapping[str, Any], settings: Mapping[str, Any], take: int) -> None:
        asked = {name: value for name, value in settings.items() if name not in _OURS}
        began, trees, restarts = (
            time.time(),
            [self._folder],
            self._changes() or asked != self._asked,
        )
        try:
            if restarts:
                self._asked, self.error = asked, ""
                trees += self._restart(options_for(self.path, {**given, **settings}))
            elif self.view and settings != self._settings:
                self.view.set_options(options_for(self.path, {**given, **settings}))
        except FormspecError as error:
            self.error = str(error)
        self._settings = settings
        if restarts:
            self._follow([*filter(None, [find_config(self.path)])], trees, began)

    def asked_for(self, given: Mapping[str, Any]) -> bool:
        """Whether the command line or the project says how to play."""
        try:
            options = options_for(self.path, given)
        except FormspecError:
            return False
        return bool(options.game or options.mods or options.server)

    def needs_others(self) -> bool:
        """Whether the mod uses a game or other mods, so that its Lua will not run alone."""
        found = ModFinder().context_of(self._folder)
        return bool(found.game != EMPTY_GAME or found.needed or found.missing)

    def _changes(self) -> set[Path]:
        """The trace is written when a server stops, and must not stop the next."""
        trace = self.view and self.view.options.trace
        return super()._changes() - (spellings(Path(trace)) if trace else set())

    def places_of(self, form: LaidOutForm) -> Places:
        if not (self.view and self.view.game.screen.showing):
            raise FormspecError("no form is open")
        return lua_places(form, self.read)

    def close(self) -> None:
        if self.view:
            self.view.game.close()

    def act(self, message: Json) -> str:
        match field(message, "action", str):
            case "open":
                self._open(field(message, "kind", str), field(message, "name", str))
            case "restart":
                self._recorder, self._unplayed, self._asked = Recorder(), (0, []), None
            case "save":
                if not (recorded := self._steps()):
                    raise FormspecError("open something first; there are no steps to save yet")
                story = "".join(f"{step}\n" for step in (*recorded, steps.WaitStep(1000)))
                return starters.create(self._folder, field(message, "name", str), STORY, story).name
            case unknown:
                raise BadRequestError(f"`{unknown}` is not an action")
        return ""

    def _steps(self) -> list[Step]:
        done, rest = self._unplayed
        return self._recorder.steps + (rest if len(self._recorder.steps) == done else [])

    def _restart(self, options: Options) -> tuple[Path, ...]:
        """Returns the folders of the mods."""
        self.close()
        read, recorded = lua_of(self._folder), self._steps()
        game, waited = Game(self._folder, options), self._recorder.so_far()[len(recorded) :]
        done = game.replay(recorded)
        if done == len(recorded):
            game.replay(waited)
        self._recorder.steps, self._unplayed = recorded[:done], (done, recorded[done:])
        if game.screen.showing:
            game.screen.open.leave()
        self.view, self.read = PlayView(self._folder, game, self._recorder, options), read
        return game.world.setup.mods

    def _open(self, kind: str, name: str) -> None:
        tries: dict[str, list[Step]] = {
            "inventory": [steps.InventoryStep()],
            "command": [steps.ChatStep(name)],
            "node": [steps.OpenStep(name)],
            "item": [steps.UseStep(name), steps.UseStep(name, button="right")],
            "give": [steps.GiveStep(f"{name} 99"), steps.GiveStep(name)],
        }
        if kind not in tries:
            raise BadRequestError(f"`{kind}` cannot be opened")
        if not self.view or not (game := self.view.game).running:
            raise FormspecError("the server is not running; fix the error, or start over")
        game.error = ""
        try:
            self._recorder.add(_first_that_works(game, tries[kind]))
        finally:
            self.view.follow()
        if not (game.screen.showing or game.error or kind == "give"):
            raise FormspecError(f"`{name}` has opened no form")


def _first_that_works(game: Game, tries: list[Step]) -> Step:
    for step in tries[:-1]:
        with suppress(FormspecError):
            return _first_that_works(game, [step])
    with game.catching():
        game.runner.run(tries[-1])
    return tries[-1]
