"""The player of a search. It counts its steps, and outlives errors and stopped servers."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, ExitStack, suppress
from typing import Protocol

from formspec_anim.base.errors import FormspecError
from formspec_anim.form.open_form import OpenForm
from formspec_anim.playing.explore.actions import ESCAPE, Action, Story
from formspec_anim.playing.explore.entrances import JOIN, Entrance, Registered, opening
from formspec_anim.playing.explore.scope import ModScope
from formspec_anim.playing.explore.written import WrittenElements
from formspec_anim.playing.server.failures import PlayError, ServerError
from formspec_anim.playing.server.joined_player import JoinedPlayer, ServerForm
from formspec_anim.playing.server.world import ADMIN, World
from formspec_anim.playing.story.new_worlds import NewWorlds
from formspec_anim.playing.story.player_steps import AsStep, LeaveStep, ProtectStep
from formspec_anim.playing.story.runner import StepRunner, playing
from formspec_anim.playing.story.steps import PlaceStep, WaitStep
from formspec_anim.project.options import Options

# What is slow counts as several steps, so that a budget stands for about the same time on any mod.
_CHARACTERS_A_STEP = 2500
_STEPS_A_START, _STEPS_A_MOD, _STEPS_A_HANG = 60, 1, 2000


class Observer(Protocol):
    """Is told of each action of an explorer."""

    def before(self, action: Action) -> None: ...

    def after(self, action: Action, error: PlayError | None) -> None: ...


class Explorer:
    def __init__(
        self, options: Options, scope_of: Callable[[World], ModScope], gifts: Sequence[str] = ()
    ) -> None:
        self._gifts, self._server, self._later = gifts, ExitStack(), ExitStack()
        self.observer: Observer | None = None
        self.steps = 0
        self.entrance = JOIN
        self.trail: list[Action] = []  # probably the shortest story to this moment
        self.history: list[Action] = []  # all that was done on this server
        self._ours: dict[object, bool] = {}
        self._is_stopped, self._visit_start = False, 0
        try:
            self._start(playing(None, options))
            self.new_worlds = NewWorlds(self.world.setup, options, self.world.client)
            self._later.callback(self.new_worlds.close)
            self.scope = scope_of(self.world)
            self.written = WrittenElements(
                {name: self.scope.loaded[name] for name in self.scope.names}
            )
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        with self._later:
            self.stop_server()

    def stop_server(self) -> None:
        """Unlike `close`, this leaves `new_worlds` for others to use."""
        self._server.close()

    @property
    def player(self) -> JoinedPlayer:
        return self._runner.player

    @property
    def world(self) -> World:
        return self.player.world

    @property
    def server_form(self) -> ServerForm | None:
        return None if self._is_stopped else self._runner.server_screen.server_form

    @property
    def form(self) -> OpenForm | None:
        return self._runner.screen.open if self.server_form else None

    @property
    def shows_ours(self) -> bool:
        """Whether the open form is one that the search is about."""
        if not (sent := self.server_form) or not (form := self.form):
            return False
        if self.scope.is_everything or self.scope.holds(sent.sender):
            return True
        if self.entrance.mod and (sent.name or sent.node):
            return True
        # Telling who has written a form is slow, since the sender's Lua must be read.
        alike = frozenset(each for each in self.written.shown_in(sent.text) if each.is_telling)
        if alike and (sent.sender, alike) not in self._ours:
            self._ours[sent.sender, alike] = bool(self.scope.written_place(form.form, sent))
        return self._ours.get((sent.sender, alike), False)

    @property
    def visit(self) -> Story:
        """The actions since the explorer came to this entrance."""
        return tuple(self.history[self._visit_start :])

    @property
    def weight(self) -> int:
        return 1 + (len(self.server_form.text) // _CHARACTERS_A_STEP if self.server_form else 0)

    def registered(self) -> tuple[list[Registered], dict[str, str]]:
        """What the mods have registered, and the aliases of items."""
        answer = self.player.ask("registered")
        return [Registered(**each) for each in answer["entries"]], answer["aliases"]

    def entities_near(self) -> set[str]:
        with suppress(PlayError):
            return set(self.player.ask("entities_near"))
        return set()

    def restart(self) -> None:
        if self.history or self._is_stopped:
            self.stop_server()
            self._start(self.new_worlds.playing())

    def begin(self, entrance: Entrance) -> None:
        """Makes the world as new as it can be without a new server."""
        if entrance.kind != "join":
            self.leave()
            if self.player.name != ADMIN:
                self.play(opening(ProtectStep(""), LeaveStep(), AsStep(ADMIN)))
        if (
            entrance.kind == "join"
            or self.player.name != ADMIN
            or self._is_stopped
            or not self._tidy()
        ):
            self.restart()
        elif entrance.kind == "node" and entrance == self.entrance:
            self.history.append(Action(PlaceStep(entrance.name), "open"))  # the same, nearly
        if entrance != self.entrance:
            self._visit_start = len(self.history)
        self.entrance, self.trail = entrance, []

    def leave(self) -> None:
        if self.server_form:
            self.run(ESCAPE)

    def play(self, story: Story) -> bool:
        return all(map(self.run, story))

    def wait_for_change(self, end: int) -> bool:
        """Waits until the form changes, or the story's time is `end`."""
        action = Action(WaitStep(end - self.world.time), "wait")
        return self._do(action, lambda: self._runner.wait_for_change(end))

    def run(self, action: Action) -> bool:
        """Returns False if the action could not be done, or a mod has failed."""
        return self._do(action, lambda: self._runner.run(action.step))

    def _do(self, action: Action, run: Callable[[], object]) -> bool:
        if self._is_stopped or not (self.server_form or action.kind in ("open", "wait")):
            return False
        if self.observer:
            self.observer.before(action)
        error = None
        try:
            run()
        except PlayError as failure:
            error, self._is_stopped = failure, isinstance(failure, ServerError)
            self.steps += _STEPS_A_HANG * failure.timed_out
        except FormspecError:
            return False
        finally:
            self.steps += self.weight
            self._runner.screen.down = False  # an error may come in the middle of a click
            self._runner.server_screen.seen.clear()
        if sent := self.server_form:
            self.written.see(sent.text)
        self.trail.append(action)
        self.history.append(action)
        if self.observer:
            self.observer.after(action, error)
        return error is None

    def _start(self, world: AbstractContextManager[StepRunner]) -> None:
        self._runner = self._server.enter_context(world)
        self._is_stopped, self.history, self.trail, self._visit_start = False, [], [], 0
        for item in self._gifts:
            self.player.give(item)
        self._runner.screen.follow()
        self.player.ask("begin_search")
        self.steps += _STEPS_A_START + _STEPS_A_MOD * len(self.world.mods)

    def _tidy(self) -> bool:
        if not self.history:
            return True
        # A mod may fail as its node is dug. The node is gone by then, so a second try works.
        for _ in range(2):
            with suppress(PlayError):
                is_tidy = bool(self.player.ask("tidy"))
                self._runner.screen.follow()
                return is_tidy
        return False
