"""The probes' server. It is put back after each try, and not started again."""

import json
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from functools import cache
from typing import Any, NamedTuple

from formspec_anim.base.errors import FormspecError
from formspec_anim.base.source import Place
from formspec_anim.playing.explore.scope import ModScope
from formspec_anim.playing.probes.outcome import NODE, Outcome, Steps, Trial, read_outcome
from formspec_anim.playing.server.failures import PlayError, ServerError
from formspec_anim.playing.server.world import ADMIN, World
from formspec_anim.playing.story.new_worlds import NewWorlds
from formspec_anim.playing.story.player_steps import LONG_TEXT, JoinStep, MoveStep, SendStep
from formspec_anim.playing.story.runner import StepRunner
from formspec_anim.playing.story.step import Step
from formspec_anim.playing.story.steps import GiveStep, LuaStep, WaitStep, WieldStep

# What is slow counts as several steps, as in the search.
_STEPS_A_START, _STEPS_A_HANG, _STEPS_A_RESET, _TRIES_A_STEP = 100, 1000, 2, 5
_REQUEST_BYTES = 60_000
_UNDONE = (
    MoveStep,
    GiveStep,
    LuaStep,
)  # steps that leave nothing behind once the state is restored
_WORD = LONG_TEXT[:10]


class GameItem(NamedTuple):
    name: str
    is_tool: bool
    stack_max: int
    is_own: bool
    is_plain_node: bool
    traits: str  # the same for items whose definitions are alike


class Bench:
    def __init__(self, new_worlds: NewWorlds, scope: ModScope, worlds: list[World]) -> None:
        """Each world that it starts is added to `worlds`."""
        self._new_worlds, self.scope = new_worlds, scope
        self._server = ExitStack()
        self._runner: StepRunner | None = None
        self.steps = 0
        self.forms: dict[str, None] = {}  # the text of each that was shown
        self._worlds = worlds
        self.story: Steps | None = None  # all that has led to this moment, if that is known
        self._has_wielded = False
        self.items: list[GameItem] = []
        self.clicks: dict[Step, Steps] = {}  # for a `send`, the same with mouse and keys
        self.place_of = cache(self._place_of)

    def close(self) -> None:
        self._server.close()
        self._runner = self.story = None

    @property
    def runner(self) -> StepRunner:
        if self._runner is None:
            self._runner = self._server.enter_context(self._new_worlds.playing())
            self._worlds.append(self._runner.player.world)
            self._runner.player.ask("begin_search")
            self.ask("begin", mods=self.scope.names)
            self.ask("keep")
            self.items = self.items or [GameItem(**each) for each in self.ask("items")]
            self.steps += _STEPS_A_START
            self.story = ()
        return self._runner

    def ask(self, what: str, **details: Any) -> Any:
        return self.runner.player.ask("probe", what=what, **details)

    def prepare(self, setup: Steps) -> bool:
        """Brings the world to where these steps lead. False if one of them fails."""
        try:
            _ = self.runner
            for step in setup:
                if isinstance(step, JoinStep):
                    self._admit(step.name)
            if self.story is None or setup[: len(self.story)] != self.story:
                self._reset()
            done, self.story = len(self.story or ()), None
            for step in setup[done:]:
                self._do(step)
        except FormspecError as error:
            self._survive(error)
            return False
        self.story = setup
        return True

    def attempt(self, setup: Steps, acts: Steps) -> Outcome | None:
        """Plays with a real client. None if a step cannot be done."""
        if not self.prepare(setup):
            return None
        self.story, rewind = None, all(isinstance(each, _UNDONE) for each in acts)
        try:
            self.ask("mark")
            for step in acts:
                self._do(step)
            outcome = read_outcome(self.ask("outcome", rewind=rewind), self.place_of)
        except FormspecError as error:
            self._survive(error)
            if isinstance(error, PlayError) and error.place:
                return Outcome(has_failed=True, error_at=error.place, cause=error.cause)
            return None
        if rewind and not outcome.later_at:
            self.story = setup
        return outcome

    def scout(
        self, setup: Steps, trials: Sequence[Trial], *, watched: bool = False
    ) -> list[tuple[Trial, Outcome]]:
        """Guesses quickly what each trial does. Their setups are `setup`, and perhaps more.

        If they are `watched`, each outcome names the fields that the mod has looked for.
        """
        found: list[tuple[Trial, Outcome]] = []
        if not trials or not self.prepare(setup):
            return found
        form = self.runner.player.form
        tries = [(each, self._try(each, len(setup), watched)) for each in trials]
        try:
            for batch in _batches(tries):
                is_named = bool(form and not form.node)
                results = self.ask("scout", tries=[it for _, it in batch], is_named=is_named)
                self.steps += 1 + len(batch) // _TRIES_A_STEP
                for (trial, _), result in zip(batch, results, strict=False):
                    if "later_at" in result:
                        trial = trial._replace(acts=(*trial.acts, WaitStep(1000)))
                    found.append((trial, read_outcome(result, self.place_of)))
                if len(results) < len(batch):
                    self.steps += _STEPS_A_HANG
                    break
        except FormspecError as error:
            self._survive(error)
        if self._runner is None or self.runner.player.form is not form:
            self.story = None
        return found

    def _try(self, trial: Trial, start: int, watched: bool) -> dict[str, Any]:
        closes = any(isinstance(it, SendStep) and "quit=true" in it.texts for it in trial.acts)
        result = {"acts": [*self._acts(trial.acts, watched)], "closes": closes}
        if before := [*self._acts(trial.setup[start:], watched=False)]:
            result["before"] = before
        return result

    def _acts(self, steps: Steps, watched: bool) -> Iterator[dict[str, Any]]:
        """The steps for assets/play_mod/scout.lua. A `move` puts in what was last given."""
        form, item = self.runner.player.form, ""
        for step in steps:
            if isinstance(step, SendStep):
                is_open = form and step.form is None and step.at is None
                yield {
                    "kind": "send",
                    "fields": dict(text.split("=", 1) for text in step.texts),
                    "form": form.name if form and is_open else step.form or "",
                    "to_node": bool(form.node if form and is_open else step.at),
                    "is_watched": watched,
                } | (
                    {"long": step.long, "word": _WORD, "times": len(LONG_TEXT) // len(_WORD)}
                    if step.long
                    else {}
                )
            elif isinstance(step, GiveStep):
                item = step.item
            elif isinstance(step, MoveStep):
                location, _, name = step.target.partition("[")[0].rpartition(":")
                location = NODE if location == "context" else location
                yield {"kind": "put", "location": location, "list": name, "item": item}
            elif isinstance(step, LuaStep):
                yield {"kind": "lua", "code": step.code}
            else:
                yield {"kind": "wait" if isinstance(step, WaitStep) else "again"}

    def _do(self, step: Step) -> None:
        runner = self.runner
        self.steps += 1
        self._has_wielded |= isinstance(step, WieldStep)
        if not isinstance(step, JoinStep):  # `_admit` has done that
            runner.do(step)
        self.forms |= dict.fromkeys(text for _, text in runner.server_screen.seen)
        runner.server_screen.seen.clear()

    def _reset(self) -> None:
        """Other players stay connected, since joining is slow."""
        runner = self.runner
        runner.screen.down = False
        world = runner.player.world
        for name in reversed([*world.players]):
            if world.players[name].has_left:
                runner.join(name)
            runner.turn_to(name)
            with suppress(PlayError):
                runner.close_form()
        if self._has_wielded:
            runner.player.wield(1)
            self._has_wielded = False
        for _ in range(2):  # a mod may fail as its node is dug, which is gone by the second time
            with suppress(PlayError):
                runner.player.ask("tidy")
                break
        self.ask("reset")
        runner.turn_to(ADMIN)
        self.steps += _STEPS_A_RESET
        self.story = ()

    def _admit(self, name: str) -> None:
        """Lets a player join now, so that the world is put back to a moment that has them."""
        if name not in self.runner.player.world.players:
            if self.story != ():
                self._reset()
            self.runner.join(name)
            self.ask("keep")

    def _survive(self, error: FormspecError) -> None:
        self.story = None
        self.steps += _STEPS_A_HANG * (isinstance(error, PlayError) and error.timed_out)
        if isinstance(error, ServerError):
            self.close()

    def _place_of(self, origin: str) -> Place | None:
        return self.runner.player.world.place_of(origin) if origin else None


def _batches(tries: Sequence[tuple[Trial, Any]]) -> Iterator[list[tuple[Trial, Any]]]:
    """As many at a time as one request can hold."""
    batch, size = list[tuple[Trial, Any]](), 0
    for each in tries:
        if (length := len(json.dumps(each[1])) + 2) > _REQUEST_BYTES:
            continue
        if size + length > _REQUEST_BYTES:
            yield batch
            batch, size = [], 0
        batch.append(each)
        size += length
    if batch:
        yield batch
