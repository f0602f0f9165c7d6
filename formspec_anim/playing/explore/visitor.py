"""The player of a search. It counts its steps, and outlives errors and stopped servers."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from typing import Protocol

from formspec_anim.base.errors import FormspecError
from formspec_anim.form.open_form import OpenForm
from formspec_anim.playing.explore.entrances import JOIN, Entrance, Registered
from formspec_anim.playing.explore.scope import Scope
from formspec_anim.playing.explore.story_lines import ESCAPE, Line, Story
from formspec_anim.playing.server.failures import ModError, ServerError
from formspec_anim.playing.server.session import ServedForm, Session
from formspec_anim.playing.story.driver import playing
from formspec_anim.playing.story.script import as_word
from formspec_anim.project.options import Options

# What is slow counts as several steps, so that a budget stands for about the same time on any mod.
_CHARACTERS_A_STEP = 2500
_STEPS_A_START, _STEPS_A_MOD, _STEPS_A_HANG = 60, 1, 2000


class Watcher(Protocol):
    def before(self, line: Line) -> None: ...

    def after(self, line: Line, error: ModError | ServerError | None) -> None: ...


def is_hang(error: FormspecError) -> bool:
    return str(error).endswith("--timeout allows more")


class Visitor:
    def __init__(
        self, options: Options, scope_of: Callable[[Session], Scope], gifts: Sequence[str] = ()
    ) -> None:
        self._options, self._gifts, self._server = options, gifts, ExitStack()
        self.watcher: Watcher | None = None
        self.steps = 0
        self.entrance = JOIN
        self.trail: list[Line] = []  # probably the shortest story to this moment
        self.history: list[Line] = []  # all that was done on this server
        self._ours: dict[str, bool] = {}
        self._is_stopped, self._visit_start = False, 0
        try:
            self._start()
            self.scope = scope_of(self.session)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._server.close()

    @property
    def session(self) -> Session:
        return self._driver.session

    @property
    def served(self) -> ServedForm | None:
        return None if self._is_stopped else self._driver.served.served

    @property
    def form(self) -> OpenForm | None:
        return self._driver.stage.open if self.served else None

    @property
    def shows_ours(self) -> bool:
        """Whether the open form is one that the search is about."""
        if not (served := self.served) or not (form := self.form):
            return False
        if self.scope.is_everything or self.scope.holds(served.sender):
            return True
        if self.entrance.mod and (served.name or served.node):
            return True
        if served.text not in self._ours:
            self._ours[served.text] = bool(self.scope.written_place(form.form, served))
        return self._ours[served.text]

    @property
    def visit(self) -> Story:
        """All that was done since it came to this entrance."""
        return tuple(self.history[self._visit_start :])

    @property
    def weight(self) -> int:
        return 1 + (len(self.served.text) // _CHARACTERS_A_STEP if self.served else 0)

    def registered(self) -> tuple[list[Registered], dict[str, str]]:
        """With the aliases of items. The engine's own commands are never among them."""
        answer = self.session.ask("registered")
        return [Registered(**each) for each in answer["entries"]], answer["aliases"]

    def restart(self) -> None:
        if self.history or self._is_stopped:
            self.close()
            self._start()

    def begin(self, entrance: Entrance) -> None:
        """Makes the world as new as it can be without a new server."""
        if entrance.kind != "join":
            self.leave()
        if entrance.kind == "join" or self._is_stopped or not self._tidy():
            self.restart()
        elif entrance.kind == "node" and entrance == self.entrance:
            self.history.append(Line(f"place {as_word(entrance.name)}", "open"))  # the same, nearly
        if entrance != self.entrance:
            self._visit_start = len(self.history)
        self.entrance, self.trail = entrance, []

    def leave(self) -> None:
        if self.served:
            self.run(ESCAPE)

    def play(self, story: Story) -> bool:
        return all(map(self.run, story))

    def wait_for_change(self, end: int) -> bool:
        """Until the form changes, or the story's time is `end`."""
        stage, form = self._driver.stage, self.session.form
        line = Line(f"wait {end - stage.time}ms", "wait")
        return self._do(
            line, lambda: stage.wait(end - stage.time, lambda: self.session.form is not form)
        )

    def run(self, line: Line) -> bool:
        """False if it could not be done, or a mod has failed."""
        return self._do(line, lambda: self._driver.run(line.text))

    def _do(self, line: Line, action: Callable[[], object]) -> bool:
        if self._is_stopped or not (self.served or line.kind in ("open", "wait")):
            return False
        if self.watcher:
            self.watcher.before(line)
        error = None
        try:
            action()
        except (ModError, ServerError) as failure:
            error, self._is_stopped = failure, isinstance(failure, ServerError)
            self.steps += _STEPS_A_HANG * is_hang(failure)
        except FormspecError:
            return False
        finally:
            self.steps += self.weight
            self._driver.stage.down = False  # an error may come in the middle of a click
            self._driver.served.seen.clear()
        self.trail.append(line)
        self.history.append(line)
        if self.watcher:
            self.watcher.after(line, error)
        return error is None

    def _start(self) -> None:
        self._driver = self._server.enter_context(playing(None, self._options))
        self._is_stopped, self.history, self.trail, self._visit_start = False, [], [], 0
        for item in self._gifts:
            self.session.give(item)
        self._driver.served.follow()
        self.session.ask("begin_search")
        self.steps += _STEPS_A_START + _STEPS_A_MOD * len(self.session.mods)

    def _tidy(self) -> bool:
        if not self.history:
            return True
        # A mod may fail as its node is dug. The node is gone by then, so a second try works.
        for _ in range(2):
            with suppress(ModError, ServerError):
                is_tidy = bool(self.session.ask("tidy"))
                self._driver.served.follow()
                return is_tidy
        return False
