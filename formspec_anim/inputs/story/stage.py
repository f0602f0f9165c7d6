"""Simulated time. While it passes, the stage notes down each change as a shot."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from formspec_anim.base import limits
from formspec_anim.form import resend
from formspec_anim.form.elements.animated import ModAnimation
from formspec_anim.form.form import Environment, Form
from formspec_anim.form.layout.state import Key, State
from formspec_anim.form.messages import Message
from formspec_anim.form.open_form import OpenForm
from formspec_anim.inputs.animations.library import FILE_NAME, Library
from formspec_anim.inputs.animations.performance import Performance
from formspec_anim.inputs.forms import TimedForm
from formspec_anim.inputs.story.forms import Blends, SentForm
from formspec_anim.inputs.story.playing import Playing
from formspec_anim.schedule.track import Track

# The client's, in milliseconds.
_TOOLTIP_DELAY = 400
_BLINK = Track(2, (350,))


class Shot(NamedTuple):
    """All that decides a frame, but for the form's own animations."""

    start: int
    duration: int
    sent: SentForm
    opened: int  # when the form's own animations began
    blends: Blends
    state: State
    pointer_shown: bool

    @property
    def age(self) -> int:
        """The time in the form's own animations at which the shot starts."""
        return self.start - self.opened


class Stage:
    open: OpenForm

    def __init__(self, *, reset_inputs: bool) -> None:
        self.shots: list[Shot] = []
        self.time = 0
        self.playing = Playing(Library(Path(FILE_NAME)))
        self.started: dict[Performance, None] = {}  # by the states of elements
        self.pointer_shown, self.down = True, False
        self.blink_start = 0
        self._reset_inputs = reset_inputs
        self._opened = 0
        self._sent: tuple[Form, SentForm] | None = None
        self._under: Key | None = None
        self._under_since = 0

    @property
    def sent(self) -> SentForm:
        """The open form, as a shot can keep it."""
        form = self.open.form
        if not self._sent or self._sent[0] is not form:
            self._sent = (
                form,
                SentForm(form.source, Environment(form.layout.client, form.layout.scene)),
            )
        return self._sent[1]

    @property
    def age(self) -> int:
        return self.time - self._opened

    def send(self, messages: list[Message]) -> None:
        """Nothing answers, and the form stays open."""

    def show(self, timed: TimedForm, library: Library, *, keep: bool) -> None:
        """With `keep`, the inputs stay and all animations play on."""
        if hasattr(self, "open"):
            self.open.receive(
                timed.source, timed.environment, resend.kept if keep else resend.afresh
            )
        else:
            self.open, keep = OpenForm(timed.source, timed.environment), False
        if not keep:
            self.playing, self._under = Playing(library), None
            self._opened = self.blink_start = self.time
        self.playing.library = library

    def resend(self, timed: TimedForm) -> None:
        """Show the next frame of a form that a mod animates."""
        survivors = resend.resent if self._reset_inputs else resend.kept
        self.open.receive(timed.source, timed.environment, survivors)
        self._opened = self.time

    def shot(self) -> Shot:
        """This instant."""
        time = self.time
        if (under := self.open.under_pointer) != self._under:
            self._under, self._under_since = under, time
        self.started |= dict.fromkeys(
            self.playing.follow(self.sent, self.open.state, self.down, time)
        )
        state = self.open.state._replace(
            rested=time >= self._under_since + _TOOLTIP_DELAY,
            caret=_BLINK.frame_at(time - self.blink_start) == 0,
        )
        blends = self.playing.blends_at(self.sent, time)
        return Shot(time, 0, self.sent, self._opened, blends, state, self.pointer_shown)

    def wait(self, duration: int) -> None:
        end = self.time + duration
        while self.time < end:
            shot = self.shot()
            later = min([end, *(at for at in self._changes() if at and at > shot.start)])
            self.shots.append(shot._replace(duration=later - shot.start))
            limits.FRAMES.enforce(len(self.shots), "the story")
            self.time = later
            if self._reset_inputs and self._is_sent_again(shot):
                self.open.state = resend.resent(self.open.state, self.open.layout, self.open.layout)

    def _changes(self) -> Iterator[int | None]:
        yield from self.playing.changes(self.time)
        yield self._under and self._under_since + _TOOLTIP_DELAY
        if self.open.takes_text:
            yield self.blink_start + (_BLINK.next_change(self.time - self.blink_start) or 0)
        if self._reset_inputs:
            yield from self._mod_changes(self.time)

    def _mod_changes(self, time: int) -> Iterator[int]:
        for element in self.sent.form.elements:
            track = element.track if isinstance(element, ModAnimation) else None
            if track and (change := track.next_change(time - self._opened)):
                yield self._opened + change

    def _is_sent_again(self, before: Shot) -> bool:
        redrawn = self.playing.blends_at(self.sent, self.time) != before.blends
        return redrawn or self.time in self._mod_changes(before.start)
