"""What a player sees as simulated time passes. Each change is noted down as a shot."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from formspec_anim.base import limits
from formspec_anim.base.source import Source
from formspec_anim.form import resend
from formspec_anim.form.elements.animated import ModAnimation
from formspec_anim.form.form import Environment, LaidOutForm
from formspec_anim.form.layout.client import Client
from formspec_anim.form.layout.state import Key, State
from formspec_anim.form.layout.views import views_of
from formspec_anim.form.messages import Address, Fields, Message
from formspec_anim.form.mod_playing import sent_by_server
from formspec_anim.form.open_form import OpenForm
from formspec_anim.media.scene.scene import Scene
from formspec_anim.playing.animations.library import FILE_NAME, Library
from formspec_anim.playing.animations.performance import Performance
from formspec_anim.playing.story.animations import Animations
from formspec_anim.playing.story.camera import Attention, Camera, Cues
from formspec_anim.playing.story.forms import Blends, SentForm
from formspec_anim.project.forms import TimedForm
from formspec_anim.schedule.track import Track

# The client's, in milliseconds.
_TOOLTIP_DELAY = 400
_BLINK = Track(2, (350,))
_NO_FORM = Source("formspec_version[3]size[4,3]no_prepend[]bgcolor[;neither]", "<no form>")


class Shot(NamedTuple):
    """All that decides a frame, except for the form's own animations."""

    start: int
    duration: int
    sent: SentForm
    opened: int  # when the form's own animations began
    blends: Blends
    state: State
    pointer_shown: bool
    showing: bool = True  # a form is open; else `sent` is one that draws nothing
    cues: Cues = Cues()

    @property
    def age(self) -> int:
        """The time in the form's own animations at which the shot starts."""
        return self.start - self.opened


class Screen:
    """A player's screen with no server behind it. It keeps shots only if it is `filmed`."""

    has_server = False

    def __init__(self, client: Client, *, reset_inputs: bool, filmed: bool = True) -> None:
        self._nothing = SentForm(_NO_FORM, Environment(client, Scene()))
        # After a form has closed it stays here, so that the mouse can finish its movement.
        self.open = OpenForm(_NO_FORM, self._nothing.environment)
        self.showing, self.filmed = False, filmed
        self.events: list[dict[str, Any]] = []  # as --trace writes them
        self.shots: list[Shot] = []
        self.camera, self.attention = Camera(), Attention()
        self._time = 0
        self.animations = Animations(Library(Path(FILE_NAME)))
        self.started: dict[Performance, None] = {}  # by the states of elements
        self.pointer_shown, self.down = True, False
        self.blink_start = 0
        self._reset_inputs = reset_inputs
        self._opened = 0
        self._sent: tuple[LaidOutForm, SentForm] | None = None
        self._resending: tuple[SentForm, list[ModAnimation]] | None = None
        self._under: Key | None = None
        self._under_since = 0

    @property
    def time(self) -> int:
        return self._time

    @property
    def age(self) -> int:
        """The time since the form was last sent."""
        return self.time - self._opened

    @property
    def sent(self) -> SentForm:
        """The open form, as a shot can keep it."""
        if not self.showing:
            return self._nothing
        form = self.open.form
        if not self._sent or self._sent[0] is not form:
            self._sent = form, SentForm(form.source, form.environment)
        return self._sent[1]

    def show(self, timed: TimedForm, library: Library, *, keep: bool) -> None:
        """With `keep`, the inputs stay and all animations play on."""
        if self.showing:
            survivors = resend.kept if keep else resend.reopened
            self.open.receive(timed.source, timed.environment, survivors)
        else:
            self.open_anew(timed)
        if not keep:
            self.animations, self._under = Animations(library), None
            self._opened = self.blink_start = self.time
        self.animations.library = library
        self._note("shown", formspec=timed.source.text)

    def open_anew(self, timed: TimedForm, *, served: bool = False) -> None:
        pointer = self.open.state.pointer
        self.open = OpenForm(timed.source, timed.environment, served=served)
        self.open.state = self.open.state._replace(pointer=pointer)
        self.showing, self._under = True, None
        self._end_attention()
        self._opened = self.blink_start = self.time

    def close(self) -> None:
        self.showing = False
        self._end_attention()

    def _end_attention(self) -> None:
        self.attention.highlighted = self.attention.zoomed = self.attention.zoom = None

    def why_no_form(self) -> str:
        return "no form is open"

    def resend(self, timed: TimedForm) -> None:
        """Show the next frame of a form that a mod animates."""
        survivors = resend.resent if self._reset_inputs else resend.kept
        self.open.receive(timed.source, timed.environment, survivors)
        self._opened = self.time

    def send(self, messages: Sequence[Message]) -> None:
        """Nothing answers, so the form stays, even after a button that would close it."""
        for message in messages:
            if isinstance(message, Fields):
                self._note("sent", fields=dict(message.fields))

    def put(self, slot: Address, item: str) -> None:
        self.open.restock({**self.open.stacks, slot: item})

    def _note(self, event: str, **details: Any) -> None:
        self.events.append({"time": self.time, "event": event, "form": "", **details})

    def shot(self) -> Shot:
        """The shot of this instant."""
        time = self.time
        if not self.showing:
            state = self._nothing.form.layout.state
            return Shot(time, 0, self._nothing, time, (), state, False, False, self._cues())
        self._watch_pointer()
        views = views_of(self.open.layout, self.open.state)
        self.started |= dict.fromkeys(self.animations.follow(self.sent, views, self.down, time))
        state = self.open.state._replace(
            rested=time >= self._under_since + _TOOLTIP_DELAY,
            caret=_BLINK.frame_at(time - self.blink_start) == 0,
        )
        blends, cues = self.animations.blends_at(self.sent, time), self._cues()
        return Shot(time, 0, self.sent, self._opened, blends, state, self.pointer_shown, True, cues)

    def _cues(self) -> Cues:
        highlight = self.attention.follow(self.open)
        return Cues(self.camera.caption, highlight, self.attention.zoom)

    def _watch_pointer(self) -> None:
        if (under := self.open.under_pointer) != self._under:
            self._under, self._under_since = under, self.time

    def wait(self, duration: int, until: Callable[[], bool] = lambda: False) -> None:
        end = self.time + duration
        while self.time < end and not until():
            if self.filmed:
                self._film(end)
            else:
                self._watch_pointer()
                self._advance(end)
            self.follow()

    def _film(self, end: int) -> None:
        shot = self.shot()
        changes = self._changes() if self.showing else ()
        self._advance(min([end, *(at for at in changes if at and at > shot.start)]))
        if self.time > shot.start and self.camera.is_on:
            self._keep(shot._replace(duration=self.time - shot.start))
        limits.FRAMES.enforce(len(self.shots), "the story")
        if self._reset_inputs and self._is_sent_again(shot):
            self.open.state = resend.resent(self.open.state, self.open.layout, self.open.layout)

    def _keep(self, shot: Shot) -> None:
        self.shots.append(shot)

    def _advance(self, until: int) -> None:
        """Lets time pass. A server stops earlier if something happens on the way."""
        self._time = until

    def follow(self) -> None:
        """Shows what the server has open now, if there is a server."""

    def _changes(self) -> Iterator[int | None]:
        yield from self.animations.changes(self.time)
        yield self._under and self._under_since + _TOOLTIP_DELAY
        if self.open.takes_text:
            yield self.blink_start + (_BLINK.next_change(self.time - self.blink_start) or 0)
        if self._reset_inputs:
            yield from self._mod_changes(self.time)

    def _mod_changes(self, time: int) -> Iterator[int]:
        if not self._resending or self._resending[0] is not self.sent:
            self._resending = self.sent, sent_by_server(self.sent.form)
        for element in self._resending[1]:
            if element.track and (change := element.track.next_change(time - self._opened)):
                yield self._opened + change

    def _is_sent_again(self, before: Shot) -> bool:
        redrawn = self.animations.blends_at(self.sent, self.time) != before.blends
        return redrawn or self.time in self._mod_changes(before.start)
