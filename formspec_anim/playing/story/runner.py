"""Runs a player's steps, one at a time. Stories, tests, the preview and the search all use this."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, cast

from formspec_anim.base.errors import FormspecError, did_you_mean
from formspec_anim.base.geometry import Point
from formspec_anim.form import targets
from formspec_anim.form.layout.client import Client
from formspec_anim.form.layout.widget import Widget
from formspec_anim.form.slots import slot_named
from formspec_anim.media.scene.scene import Scene
from formspec_anim.playing.story.mouse_and_keys import GLIDE, KEY_DELAY, MouseAndKeys
from formspec_anim.playing.story.places import pixel_of
from formspec_anim.playing.story.screen import Screen, Shot
from formspec_anim.playing.story.step import Step
from formspec_anim.playing.story.thumbnail import starting_at_rest
from formspec_anim.playing.story.trace import write_trace
from formspec_anim.playing.story.values import Coordinates, SlotName, Target
from formspec_anim.project.environment import environment_for
from formspec_anim.project.options import Options

if TYPE_CHECKING:
    from formspec_anim.playing.server.joined_player import JoinedPlayer
    from formspec_anim.playing.server.setup import Setup
    from formspec_anim.playing.server.world import World
    from formspec_anim.playing.story.server_screen import ServerScreen

T = TypeVar("T")
W = TypeVar("W", bound=Widget)
_PATIENCE = 2000  # milliseconds to wait for a form
_MOST_NAMES = 40


@contextmanager
def playing(
    file: Path | None, options: Options, *, filmed: bool = False, media: tuple[Path, ...] = ()
) -> Iterator[StepRunner]:
    """Starts a world with the mod that holds `file` and those of the options, and joins it.

    Unless it is `filmed`, no shots are kept, and the player moves and types in no time.
    """
    from formspec_anim.playing.server.setup import started

    with started(file, options, lambda setup: playing_on(setup, options, filmed, media)) as runner:
        yield runner


@contextmanager
def playing_on(
    setup: Setup, options: Options, filmed: bool = False, media: tuple[Path, ...] = ()
) -> Iterator[StepRunner]:
    from formspec_anim.playing.server.world import World

    with playing_in(World(setup, client_for(setup, options, media)), options, filmed) as runner:
        yield runner


def client_for(setup: Setup, options: Options, media: tuple[Path, ...] = ()) -> Client:
    scene = Scene(media=(*media, *setup.media))
    return environment_for(None, options._replace(scene=None), scene).client


@contextmanager
def playing_in(world: World, options: Options, filmed: bool = False) -> Iterator[StepRunner]:
    """Joins a new world, and closes it afterwards."""
    from formspec_anim.playing.story.server_screen import ServerScreen

    with closing(world):
        with world.starting():
            player = world.join()
        try:
            yield StepRunner(ServerScreen(player, world.client, options, filmed=filmed))
        finally:
            write_trace(options, world.events)


class StepRunner:
    """Runs steps on the screen of the player whose turn it is, and has what steps need."""

    def __init__(self, screen: Screen) -> None:
        self.screen = screen
        self.timeless = False  # clicks and keys take no time, for a caller that keeps the time
        self._screens: dict[str, ServerScreen] = {}  # by player, once another has joined
        self._untouched: Shot | None = None  # the film's first form, before any input
        self._starts_at_rest = True

    @property
    def client(self) -> Client:
        return self.screen.open.layout.client

    @property
    def player(self) -> JoinedPlayer:
        return self.server_screen.player

    @property
    def server_screen(self) -> ServerScreen:
        if not self.screen.has_server:
            raise FormspecError("this step needs a server, and none is running")
        return cast("ServerScreen", self.screen)

    def join(self, name: str, privs: tuple[str, ...] | None = None) -> None:
        screen = self._screens[self.player.name] = self.server_screen
        self._screens[name] = screen.beside(self.player.invite(name, privs))
        self.turn_to(self.player.name)  # who may be the one that came back

    def turn_to(self, name: str) -> None:
        """The next steps are this player's."""
        screens = {self.player.name: self.server_screen, **self._screens}
        if name not in screens:
            hint = did_you_mean(name, screens) or f"; write `join {name}` first"
            raise FormspecError(f"`{name}` has not joined{hint}")
        screens[name].pointer_shown = self.screen.pointer_shown
        self.screen = screens[name]
        self.screen.follow()

    def run(self, step: Step) -> Any:
        """Does a step that code has made, unless a story could not hold it."""
        return self.do(step.checked())

    def do(self, step: Step) -> Any:
        """Returns the step's value, which only `lua` has."""
        if step.needs_player and self.screen.has_server and self.player.has_left:
            raise FormspecError(f"`{self.player.name}` has left; go on with `as` or `join`")
        if step.needs_form:
            self.retrying(self.require_form)
        try:
            return step.run(self)
        finally:
            if step.needs_server:
                self.screen.follow()

    def input(self, glide: int | None = None, delay: int | None = None) -> MouseAndKeys:
        """The times are those of a movement and of a typed letter."""
        screen, filmed = self.screen, self.screen.filmed
        if filmed and screen.camera.is_on and screen.showing and not screen.shots:
            self._untouched = self._untouched or screen.shot()
            self._starts_at_rest &= glide != 0  # `in=0` sets up the first picture
        return MouseAndKeys(
            self.screen,
            GLIDE * filmed if glide is None else glide,
            KEY_DELAY * filmed if delay is None else delay,
            timeless=self.timeless,
        )

    def film(self) -> list[Shot]:
        """The shots so far, with a first one that is fit for a thumbnail."""
        shots = self.screen.shots
        return starting_at_rest(shots, self._untouched) if self._starts_at_rest else shots

    def require_form(self) -> None:
        if not self.screen.showing:
            raise FormspecError(self.screen.why_no_form())

    def close_form(self) -> None:
        """Presses Esc, and also closes any form that the mod answers with."""
        if self.screen.showing:
            self.screen.send(self.screen.open.key("escape"))
            self.player.leave_form()
            self.screen.close()

    def retrying(self, look: Callable[[], T]) -> T:
        """A mod may take a moment to show what a step needs, and a player would wait for it."""
        end = self.screen.time + (_PATIENCE if self.screen.has_server else 0)
        while True:
            try:
                return look()
            except FormspecError:
                if self.screen.time >= end:
                    raise
            self.wait_for_change(end)

    def wait_for_change(self, end: int) -> None:
        """Waits until the server changes the form, or the time is `end`."""
        player, before = self.player, self.player.form
        self.screen.wait(end - self.screen.time, until=lambda: player.form is not before)

    @contextmanager
    def awaiting_form(self) -> Iterator[None]:
        """Waits a moment afterwards, unless the server has shown a form meanwhile."""
        player, shown = self.player, self.player.forms_shown
        yield
        self.screen.follow()
        self.screen.wait(_PATIENCE, until=lambda: player.forms_shown != shown)

    def names_hint(self) -> str:
        """The names that a failed step could have used, as a clause."""
        form = self.screen.open
        names = targets.names(form.layout, form.state) if self.screen.showing else []
        more = f" and {len(names) - _MOST_NAMES} more" if names[_MOST_NAMES:] else ""
        listed = ", ".join(names[:_MOST_NAMES])
        return listed and f"{form.form.source.title or 'the form'} has {listed}{more}"

    def widget(self, step: Step, name: str, kind: type[W]) -> W:
        widget = self.retrying(lambda: self.screen.open.find(name, kind)).widget
        self.require_form()
        if not isinstance(widget, kind):
            element = widget.element.node.name
            raise FormspecError(f"`{step.verb}` does not work on `{widget.name}`, a {element}[]")
        return widget

    def point(self, target: Target) -> Point:
        return self.retrying(lambda: self._point_now(target))

    def _point_now(self, target: Target) -> Point:
        layout, state = self.screen.open.layout, self.screen.open.state
        if not (isinstance(target, Coordinates) and target.in_pixels):
            self.require_form()
        if isinstance(target, str):
            return self.screen.open.point_at(target)
        if isinstance(target, SlotName):
            return targets.middle(slot_named(layout, state, target.text).rect, target.text)
        return pixel_of(layout, target)
