"""Simulated time. While it passes, the stage notes down each change as a shot."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from formspec_anim import limits
from formspec_anim.anim.library import FILE_NAME, Library
from formspec_anim.anim.performance import Performance
from formspec_anim.elements.animated import ModAnimation
from formspec_anim.layout import interact
from formspec_anim.layout.arrange import Layout
from formspec_anim.layout.state import Key, State
from formspec_anim.layout.views import hovered, views_of
from formspec_anim.schedule.track import Track
from formspec_anim.story import carry, slots
from formspec_anim.story.cast import Cast
from formspec_anim.story.pages import Blends, Page

# The client's, in milliseconds.
_TOOLTIP_DELAY = 400
_BLINK = Track(2, (350,))


class Shot(NamedTuple):
    """All that decides a frame, but for the form's own animations."""

    start: int
    duration: int
    page: Page
    opened: int  # when the form's own animations began
    blends: Blends
    state: State
    pointer_shown: bool


class Stage:
    page: Page

    def __init__(self, *, reset_inputs: bool) -> None:
        self.shots: list[Shot] = []
        self.time = 0
        self.state = State()
        self.cast = Cast(Library(Path(FILE_NAME)))
        self.started: dict[Performance, None] = {}  # by the states of elements
        self.pointer_shown, self.down = True, False
        self.blink_start = 0
        self._reset_inputs = reset_inputs
        self._opened = 0
        self._stacks: dict[slots.Address, str] = {}
        self._under: Key | None = None
        self._under_since = 0

    @property
    def layout(self) -> Layout:
        return self.page.form.layout

    def open(self, page: Page, library: Library, *, keep: bool) -> None:
        """Show another form. With `keep`, the inputs stay and all animations play on."""
        page = self._stocked(page)
        if keep and hasattr(self, "page"):
            self.state = carry.kept(self.state, self.layout, page.form.layout)
            self.cast.library = library
        else:
            self.state = page.form.layout.state._replace(pointer=self.state.pointer)
            self.cast, self._under = Cast(library), None
            self._opened = self.blink_start = self.time
        self.page = page

    def resend(self, page: Page) -> None:
        """Show the next frame of a form that a mod animates."""
        page = self._stocked(page)
        survivors = carry.resent if self._reset_inputs else carry.kept
        self.state = survivors(self.state, self.layout, page.form.layout)
        self.page, self._opened = page, self.time

    def put(self, stacks: Mapping[slots.Address, str]) -> None:
        self._stacks |= stacks
        self.page = self._stocked(self.page)

    def _stocked(self, page: Page) -> Page:
        if not self._stacks:
            return page
        scene = slots.stocked(page.form.layout, self._stacks)
        return Page(page.source, page.setting._replace(scene=scene))

    def shot(self) -> Shot:
        """This instant."""
        time, view = self.time, hovered(views_of(self.layout, self.state))
        if (under := view.widget.key if view else None) != self._under:
            self._under, self._under_since = under, time
        self.started |= dict.fromkeys(self.cast.follow(self.page, self.state, self.down, time))
        state = self.state._replace(
            rested=time >= self._under_since + _TOOLTIP_DELAY,
            caret=_BLINK.frame_at(time - self.blink_start) == 0,
        )
        blends = self.cast.blends_at(self.page, time)
        return Shot(time, 0, self.page, self._opened, blends, state, self.pointer_shown)

    def wait(self, duration: int) -> None:
        end = self.time + duration
        while self.time < end:
            shot = self.shot()
            later = min([end, *(at for at in self._changes() if at and at > shot.start)])
            self.shots.append(shot._replace(duration=later - shot.start))
            limits.FRAMES.enforce(len(self.shots), "the story")
            self.time = later
            if self._reset_inputs and self._is_sent_again(shot):
                self.state = carry.resent(self.state, self.layout, self.layout)

    def _changes(self) -> Iterator[int | None]:
        yield from self.cast.changes(self.time)
        yield self._under and self._under_since + _TOOLTIP_DELAY
        if interact.keyed(self.layout, self.state, "") is not None:
            yield self.blink_start + (_BLINK.next_change(self.time - self.blink_start) or 0)
        if self._reset_inputs:
            yield from self._mod_changes(self.time)

    def _mod_changes(self, time: int) -> Iterator[int]:
        for element in self.page.form.elements:
            track = element.track if isinstance(element, ModAnimation) else None
            if track and (change := track.next_change(time - self._opened)):
                yield self._opened + change

    def _is_sent_again(self, before: Shot) -> bool:
        redrawn = self.cast.blends_at(self.page, self.time) != before.blends
        return redrawn or self.time in self._mod_changes(before.start)
