"""What a story tells its viewer, beyond what the player sees: captions, highlights and zooms."""

from collections import defaultdict, deque
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from formspec_anim.base.errors import FormspecError
from formspec_anim.base.geometry import Rect
from formspec_anim.form.layout.client import Client
from formspec_anim.form.open_form import OpenForm
from formspec_anim.media.text.styled import LINE_BREAK, Styled
from formspec_anim.playing.story.places import box_of
from formspec_anim.playing.story.values import Target

# The client's: it shows this many lines of chat, each for this many milliseconds.
_CHAT_LINES, _CHAT_TIME = 6, 60_000


class CloseUp(NamedTuple):
    box: Rect
    times: int


class Zoom(NamedTuple):
    """A move between two views. None is the whole picture."""

    start: CloseUp | None
    end: CloseUp | None
    done: float = 1


class Cues(NamedTuple):
    """All that a shot adds to the form."""

    caption: str = ""
    highlight: Rect | None = None
    zoom: Zoom | None = None
    player: str = ""
    chat: tuple[Styled, ...] = ()


class Camera:
    """There is one for a film, whichever player's screen it is on."""

    def __init__(self) -> None:
        self.is_on, self.caption = True, ""
        self._heard = 0  # events
        self._chat = defaultdict[str, deque[tuple[int, Styled]]](lambda: deque(maxlen=_CHAT_LINES))

    def listen(self, events: Sequence[Mapping[str, Any]], client: Client) -> None:
        """Takes the chat from the new events. What is said off camera belongs to the set-up."""
        for event in events[self._heard :]:
            if self.is_on and event["event"] == "chat":
                lines = _lines(client.styled(event["text"]))
                self._chat[event.get("player", "")] += [(event["time"], line) for line in lines]
        self._heard = len(events)

    def chat_at(self, time: int, player: str) -> tuple[Styled, ...]:
        """`player` is as in the events, where the first player has no name."""
        return tuple(line for said, line in self._chat[player] if time - said < _CHAT_TIME)


def _lines(text: Styled) -> list[Styled]:
    breaks = [each.span() for each in LINE_BREAK.finditer(text.text)]
    starts, ends = [0, *(end for _, end in breaks)], [*(at for at, _ in breaks), len(text.text)]
    parts = zip(starts, ends, strict=True)
    return [text.part(start, end) for start, end in parts if start < len(text.text)]


class Attention:
    """Where the viewer should look on one screen. It lasts while the form has the target."""

    def __init__(self) -> None:
        self.highlighted: Target | None = None
        self.zoomed: Target | None = None
        self.zoom: Zoom | None = None
        self._found: tuple[object, Rect | None] = None, None

    def follow(self, form: OpenForm) -> Rect | None:
        """Ends what has lost its target, and returns the box of the highlight."""
        if self.highlighted is None and self.zoomed is None:
            return None
        key = form.layout, form.state.values, self.highlighted, self.zoomed
        if key != self._found[0]:
            if self.zoomed is not None and _find(form, self.zoomed) is None:
                self.zoomed = self.zoom = None
            if (box := _find(form, self.highlighted)) is None:
                self.highlighted = None
            self._found = key, None if box is None or box.empty else box
        return self._found[1]


def _find(form: OpenForm, target: Target | None) -> Rect | None:
    with suppress(FormspecError):
        return None if target is None else box_of(form, target)
    return None
