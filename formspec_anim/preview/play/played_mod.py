"""Keeping a played mod in step with its files: after a save, the same steps on a new server."""

import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from formspec_anim.base.errors import FormspecError
from formspec_anim.base.filetypes import FORMSPEC, LUA, STORY
from formspec_anim.base.guard import real_path
from formspec_anim.form.form import LaidOutForm
from formspec_anim.media.folders import ShallowFolder
from formspec_anim.media.mods import holds_mods, mod_of
from formspec_anim.playing.server.failures import PlayError
from formspec_anim.playing.story import steps
from formspec_anim.playing.story.step import Step
from formspec_anim.preview.editor import starters
from formspec_anim.preview.editor.places import Places
from formspec_anim.preview.following import Follower, lua_of, lua_places
from formspec_anim.preview.inputs import spellings
from formspec_anim.preview.message import BadRequestError, Json, field
from formspec_anim.preview.play.actions import steps_for
from formspec_anim.preview.play.game import Game, log_of_failure
from formspec_anim.preview.play.recorder import Record, Recorder
from formspec_anim.preview.play.story import ending_of, story_of
from formspec_anim.preview.play.view import PlayView
from formspec_anim.preview.problems import Problems
from formspec_anim.preview.watch import Watcher
from formspec_anim.project.config import find_config, options_for
from formspec_anim.project.context import EMPTY_GAME, ModFinder
from formspec_anim.project.options import Options
from formspec_anim.project.places import find_server

PLAY = ":play"  # stands for the played mod among the names of files
# The server hears nothing of these.
_OURS = ("backdrop", "outline", "full_window", "client_support")
_OPENING = ("inventory", "command", "node", "entity", "item")
_LONGEST_NOTE = 200


def playable_folder(root: Path) -> Path | None:
    """The mod, modpack or game that `root` is, or the mod that holds it."""
    return root if holds_mods(root) else mod_of(root)


def has_server() -> bool:
    try:
        return bool(find_server())
    except FormspecError:
        return False


class PlayedMod(Follower):
    """All pages of a preview share it, and so its one server and its settings."""

    view: PlayView | None

    def __init__(self, folder: Path, watcher: Watcher) -> None:
        super().__init__(folder / "init.lua", watcher, endings=(LUA, FORMSPEC, ".txt"))
        self._folder, self._recorder = folder, Recorder()
        self._asked: Mapping[str, Any] | None = None
        self._given: Mapping[str, Any] = {}
        self.shared_settings = {}
        # After a replay that stopped early, all steps stay until the player does something else.
        self._unplayed: tuple[int, list[Record]] = 0, []

    def refresh(self, given: Mapping[str, Any], settings: Mapping[str, Any], take: int) -> None:
        asked = {name: value for name, value in settings.items() if name not in _OURS}
        began, restarts = time.time(), self._changes() or asked != self._asked
        files, trees = [*filter(None, [find_config(self.path)])], [self._folder]
        try:
            if restarts:
                self._asked, self.error, self.error_log = asked, "", []
                options = options_for(self.path, {**given, **settings})
                trees += _folders_around(self._folder, options)
                self._restart(options, {**given, **asked})
            elif self.view and settings != self.shared_settings:
                self.view.set_options(options_for(self.path, {**given, **settings}))
        except FormspecError as error:
            self.error, self.error_log = str(error), log_of_failure(error)
            if isinstance(error, PlayError) and error.place:  # it may be in the game
                files.append(Path(error.place.file))
        self._given, self.shared_settings = given, settings
        if restarts:
            self._follow(files, trees, began)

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
        """Returns a note for the user, or ""."""
        match field(message, "action", str):
            case "do":
                return self._do(message)
            case "restart":
                self._recorder, self._unplayed, self._asked = Recorder(), (0, []), None
            case "back":
                self._unplayed, self._asked = (0, []), None
                if self._recorder.records:
                    self._recorder.take_back()
            case "save":
                return self._save(field(message, "name", str))
            case unknown:
                raise BadRequestError(f"`{unknown}` is not an action")
        return ""

    def _running(self) -> PlayView:
        if not (self.view and self.view.game.running):
            raise FormspecError("the server is not running; fix the error, or start over")
        return self.view

    def _restart(self, options: Options, given: Mapping[str, Any]) -> None:
        self.close()
        recorder, (count, rest), read = self._recorder, self._unplayed, lua_of(self._folder)
        is_waiting = rest and count == len(recorder.records)
        records = recorder.records + (rest if is_waiting else [recorder.end])
        problems = Problems(self._folder, given)  # first, so that its failure leaves no server
        game = Game(self._folder, options)
        done = game.replay(records)
        recorder.go_on_from(records[: min(done, len(records) - 1)])
        self._unplayed = len(recorder.records), records[done:]
        recorder.passed(game.world.time, busy=done < len(records))
        if game.screen.showing:
            game.screen.open.leave()
        self.view, self.read = PlayView(game, recorder, options, problems), read

    def _do(self, message: Json) -> str:
        view = self._running()
        game, chat = view.game, len(view.game.runner.player.chat_lines)
        game.error = game.stop = ""
        try:
            for ways in steps_for(message, game, self._recorder.records):
                self._record_first_that_works(game, ways)
        finally:
            view.follow(has_acted=True)
        opens = message["kind"] in _OPENING and message.get("how") in (None, "")
        if game.screen.showing or game.error:
            return ""
        if message["kind"] in _OPENING and (said := game.runner.player.chat_lines[chat:]):
            return f"the chat says: {game.runner.client.plain(said[-1])[:_LONGEST_NOTE]}"
        return f"`{message['name']}` has opened no form" if opens else ""

    def _record_first_that_works(self, game: Game, ways: list[Step]) -> None:
        for step in ways:
            began, had_form = game.world.time, game.screen.showing
            try:
                with game.catching():
                    game.runner.run(step)
            except FormspecError:
                if had_form and not game.screen.showing:  # it got as far as closing the form
                    self._recorder.add(steps.KeyStep("escape"), began)
                if step is ways[-1]:
                    raise
            else:
                return self._recorder.add(step, began)
            finally:
                self._recorder.passed(game.world.time, busy=True)
        return None

    def _save(self, name: str) -> str:
        recorder, game = self._recorder, self._running().game
        if not recorder.records:
            raise FormspecError("open something first; there are no steps to save yet")
        options = options_for(self.path, self._given)  # as `render` will have them
        story = story_of(
            self._folder, options, recorder.records, recorder.end, ending_of(game.runner)
        )
        saved = f"saved `{starters.create(self._folder, name, STORY, story.text).name}`"
        if story.ends_alike:
            return saved
        return f"{saved}, but its last form differs from this one, by chance or by timing"


def _folders_around(folder: Path, options: Options) -> list[Path]:
    """The mods that play with this one, also if they fail, and where a missing one may appear."""
    found = ModFinder(options).context_of(folder)
    folders = [*found.roots, *(mod.folder for mod in found.added.values())]
    return folders + [ShallowFolder(real_path(folder).parent)] * bool(found.missing)
