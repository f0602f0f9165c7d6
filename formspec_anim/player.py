"""The public API for playing a mod. docs/reference/python.md is its manual."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack
from copy import copy
from dataclasses import dataclass, replace
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, Self

from formspec_anim.api import Diagnostic, Element, FormspecError, parse
from formspec_anim.film import frames
from formspec_anim.film.film import Film
from formspec_anim.film.pipeline import write_film
from formspec_anim.film.story import story_film
from formspec_anim.lint.run import LintOptions, diagnose
from formspec_anim.playing.story import camera_steps, player_steps, steps, values
from formspec_anim.playing.story.runner import StepRunner, playing
from formspec_anim.playing.story.step import Step
from formspec_anim.playing.story.story_run import StoryRun
from formspec_anim.project.config import settings_for
from formspec_anim.project.options import PathName

if TYPE_CHECKING:
    from PIL.Image import Image

_LONGEST_STEP = 200  # characters, in an error
_LAST_STEPS = 5
P = ParamSpec("P")


@dataclass(frozen=True)
class Form:
    """The form that a player had open when it was asked for."""

    name: str  # "" for the inventory and for a node's form
    formspec: str
    texts: list[str]  # all that can be read on it, translated and without colours

    @property
    def elements(self) -> list[Element]:
        return parse(self.formspec)


def _method(make: Callable[P, Step]) -> Callable[Concatenate[Player, P], Any]:
    """The method of `Player` for a type of step, with the same arguments and docstring."""

    def method(self: Player, /, *args: P.args, **kwargs: P.kwargs) -> Any:
        __tracebackhide__ = True
        return self._do(make(*args, **kwargs))

    own = [each.replace(annotation=each.empty) for each in signature(make).parameters.values()]
    method.__doc__ = make.__doc__
    vars(method)["__signature__"] = Signature([Parameter("self", Parameter.POSITIONAL_ONLY), *own])
    return method


class Player:
    """A player on a temporary server, with a method for each step. Made by `play`."""

    def __init__(self, file: Path | None, options: Mapping[str, Any]) -> None:
        self._options, self._lint = settings_for(file, options)
        self._stack, self._history = ExitStack(), list[Step]()
        self._shared = self._stack.enter_context(playing(file, self._options))
        self._shared.screen.pointer_shown = False
        self.name = self._shared.player.name
        self._is_first = True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Ends the server, and deletes its world. A player from `join` only leaves."""
        if self._is_first:
            self._stack.close()
        elif not self._runner.player.has_left:
            self.leave()

    @property
    def _runner(self) -> StepRunner:
        if self._shared.player.name != self.name:
            self._history.append(player_steps.AsStep(self.name))
        self._shared.turn_to(self.name)
        return self._shared

    def join(self, name: str, *, privs: Iterable[str] | None = None) -> Player:
        """Lets another player join this world, with the game's default privileges or `privs`."""
        listed = None if privs is None else (privs,) if isinstance(privs, str) else tuple(privs)
        self._do(player_steps.JoinStep(name, privs=listed))
        other = copy(self)
        other.name, other._is_first = name, False
        return other

    def send(
        self,
        *fields: str | Mapping[str, str],
        at: tuple[int, int, int] | None = None,
        form: str | None = None,
        long: str | None = None,
    ) -> None:
        """Sends exactly these fields, each as "NAME=VALUE" or in a dict."""
        __tracebackhide__ = True
        texts: list[str] = []
        for each in fields:
            texts += [each] if isinstance(each, str) else [f"{k}={v}" for k, v in each.items()]
        self._do(player_steps.SendStep(tuple(texts), at=at, form=form, long=long))

    @property
    def form(self) -> Form | None:
        if (sent := self._runner.server_screen.server_form) is None:
            return None
        return Form(sent.name, sent.text, self._runner.screen.open.texts())

    @property
    def inventories(self) -> dict[str, dict[str, list[str]]]:
        """Item strings by location and list: all of `current_player`, and those of the form."""
        sent = self._runner.server_screen.server_form
        shown = sent.scene["inventories"] if sent else {}
        return {**shown, "current_player": self._runner.player.lists()}

    @property
    def messages(self) -> list[str]:
        """The chat lines that the player has been sent."""
        return list(map(self._runner.client.plain, self._runner.player.chat_lines))

    def render(self) -> Image:
        """What the player sees now."""
        return frames.enlarged(frames.still_of(self._film(), self._options), self._options)

    def snapshot(self, path: PathName) -> None:
        write_film(self._film(), Path(path), self._options)

    def check(self) -> list[Diagnostic]:
        """The faults of the open form."""
        if not (screen := self._runner.screen).showing:
            raise FormspecError(screen.why_no_form())
        return diagnose(screen.open.form, LintOptions(**self._lint, fixes=False))

    chat = _method(steps.ChatStep)
    inventory = _method(steps.InventoryStep)
    place = _method(steps.PlaceStep)
    open = _method(steps.OpenStep)
    punch = _method(steps.PunchStep)
    dig = _method(steps.DigStep)
    spawn = _method(steps.SpawnStep)
    wield = _method(steps.WieldStep)
    leave = _method(player_steps.LeaveStep)
    protect = _method(player_steps.ProtectStep)
    move = _method(player_steps.MoveStep)
    use = _method(steps.UseStep)
    give = _method(steps.GiveStep)
    lua = _method(steps.LuaStep)
    wait = _method(steps.WaitStep)
    pointer = _method(steps.PointerStep)
    hover = _method(steps.HoverStep)
    click = _method(steps.ClickStep)
    press = _method(steps.PressStep)
    release = _method(steps.ReleaseStep)
    type = _method(steps.TypeStep)
    write = _method(steps.WriteStep)
    key = _method(steps.KeyStep)
    wheel = _method(steps.WheelStep)
    select = _method(steps.SelectStep)
    toggle = _method(steps.ToggleStep)
    scroll = _method(steps.ScrollStep)
    put = _method(steps.PutStep)
    expect = _method(steps.ExpectStep)
    caption = _method(camera_steps.CaptionStep)
    highlight = _method(camera_steps.HighlightStep)
    zoom = _method(camera_steps.ZoomStep)
    camera = _method(camera_steps.CameraStep)

    def _do(self, step: Step) -> Any:
        __tracebackhide__ = True
        for each in step.fields:  # "main[1]" and "2,3" are no names, as in a story
            text = getattr(step, each.name)
            if each.syntax is values.TARGET_OR_NONE and text == "none":
                step = replace(step, **{each.name: None})
            elif each.syntax in (values.TARGET, values.TARGET_OR_NONE) and isinstance(text, str):
                step = replace(step, **{each.name: values.slot_or_point(text) or text})
        runner = self._runner
        self._history.append(step)
        try:
            return runner.run(step)
        except FormspecError as error:
            raise FormspecError(f"{error}\n{self._situation()}") from None

    def _situation(self) -> str:
        steps = map(str, self._history[-_LAST_STEPS:])
        cut = (step[:_LONGEST_STEP] + "..." * (len(step) > _LONGEST_STEP) for step in steps)
        lines = ["The last steps:", *(f"  {step}" for step in cut)]
        return "\n".join([*lines, self._runner.names_hint()]).strip()

    def _film(self) -> Film:
        shot = self._runner.screen.shot()._replace(duration=1)
        return story_film(StoryRun(Path(), self._runner.client, [shot], {}, [], []), self._options)


def play(**options: Any) -> Player:
    """Starts a server with `game` and `mods`, and joins it. Use it in a `with` statement."""
    return Player(None, options)
