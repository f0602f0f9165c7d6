"""Noticing that what a player has typed or saved is gone."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from formspec_anim.base.diagnostics import Diagnostic
from formspec_anim.base.errors import FormspecError
from formspec_anim.base.findings import Severity
from formspec_anim.base.source import Source
from formspec_anim.form.elements.edit_box import EditBox
from formspec_anim.lint.play.faults import in_form, on_line
from formspec_anim.playing.explore.actions import AWKWARD, WORD, Action
from formspec_anim.playing.explore.controls import Shape, boxes_of, shape_of
from formspec_anim.playing.explore.explorer import Explorer
from formspec_anim.playing.server.joined_player import ServerForm

_CAUSES: dict[str, tuple[str, Severity]] = {
    "tick": ("a tick in `{}`", "warning"),
    "choice": ("a choice in `{}`", "warning"),
    "scroll": ("scrolling `{}`", "warning"),
    "wait": ("a timer", "warning"),
    "toggle": ("a click on `{}`", "note"),
    "row": ("a click on a row of `{}`", "note"),
}
_SAVING = ("button", "toggle", "enter", "tick", "choice", "link")
# A mod forgets these on purpose.
_PASSING = re.compile(r"(?i)search|filter|query|page|scroll|select|formspec|^tab|_tab|te?mp|draft")
_ESC_ADVICE = "Esc sends only `quit`, so store a field only if it is not nil"
_Stored = dict[tuple[str, str], str]  # by what holds it and its key


class _Moment(NamedTuple):
    sent: ServerForm
    shape: Shape
    boxes: dict[str, EditBox]
    typed: dict[str, str]  # where that is not what the mod has sent


class Losses:
    """Watches the actions on one server for texts and data that get lost."""

    def __init__(self, explorer: Explorer) -> None:
        self._explorer = explorer
        self._before: _Moment | None = None
        self._stored: _Stored = {}
        self._saved: _Stored = {}  # what the player's input has put there
        self._latest_read: tuple[int, _Stored] = -1, {}  # after how many messages to the server
        self._events = 0
        self.has_stored = False  # the last action has changed what is stored
        self._last: list[tuple[Action, _Moment | None]] = []

    def before(self, action: Action) -> None:
        self._before = self._now() if action.kind != "type" else None
        self.has_stored = False
        self._events = len(self._explorer.world.events)
        if self._before and (action.kind in _SAVING or (action.kind == "close" and self._saved)):
            self._stored = self._read_stored()

    def after(self, action: Action, source: Source | None) -> Iterator[Diagnostic]:
        before, now = self._before, self._now() if action.kind != "type" else None
        self._last = [*self._last[-2:], (action, now)]
        if before and now and source and action.kind in _CAUSES:
            yield from self._lost_texts(action, before, now, source)
        if before and action.kind in _SAVING:
            self._note_saved()
        elif before and action.kind == "close" and self._saved:
            yield from self._lost_in_storage()
        elif now and source and action.kind == "open":
            yield from self._lost_in_fields(now, source)

    def _now(self) -> _Moment | None:
        explorer = self._explorer
        if (
            not (form := explorer.form)
            or not (sent := explorer.server_form)
            or not explorer.shows_ours
        ):
            return None
        boxes = boxes_of(form.layout)
        texts = {name: box.text_in(form.state) for name, box in boxes.items()}
        typed = {name: text for name, text in texts.items() if text and text != boxes[name].text}
        return _Moment(sent, shape_of(form.layout, sent, explorer.entrance), boxes, typed)

    def _lost_texts(
        self, action: Action, before: _Moment, now: _Moment, source: Source
    ) -> Iterator[Diagnostic]:
        old, new = before.sent, now.sent
        if (old.opening, old.name) != (new.opening, new.name) or old.text == new.text:
            return
        if before.boxes.keys() - now.boxes.keys():
            return  # it is another page
        for name, text in before.typed.items():
            box = now.boxes[name]
            # A mod may well refuse a text, so only one that suits the field counts.
            suits = text == WORD or (_is_number(text) and _is_number(box.text) and float(text) > 0)
            is_used = text == WORD and new.text.count(text) > old.text.count(text)
            is_reset = box.text == before.boxes[name].text and name not in now.typed
            if suits and is_reset and not is_used and not box.secret:
                cause, severity = _CAUSES[action.kind]
                message = (
                    f"{cause.format(action.name)} sends the form again without the text that was "
                    f"typed in `{name}`"
                )
                advice = f"write fields.{name} back into the field, with core.formspec_escape()"
                severity = "note" if _PASSING.search(name) else severity
                yield in_form(source, box.element.node.span, "lost-text", message, advice, severity)
                return

    def _read_stored(self) -> _Stored:
        explorer = self._explorer
        if self._latest_read[0] == explorer.world.messages_sent:
            return self._latest_read[1]
        with suppress(FormspecError):
            entries = explorer.player.ask("stored", mods=explorer.scope.names)
            stored = {(holder, key): value for holder, key, value in sorted(entries)}
            self._latest_read = explorer.world.messages_sent, stored
            return stored
        return {}

    def _note_saved(self) -> None:
        events = self._explorer.world.events[self._events :]
        fields = (each["fields"] for each in events if each["event"] == "sent")
        sent = {value for each in fields for name, value in each.items() if _is_data(name, value)}
        stored = self._read_stored()
        self.has_stored = any(
            self._stored.get(k) != stored[k] for k in stored if k[1] != "formspec"
        )
        for key, value in stored.items():
            is_input = value in sent or (WORD in sent and WORD in value)
            if is_input and value != self._stored.get(key) and not _PASSING.search(key[1]):
                self._saved[key] = value

    def _lost_in_storage(self) -> Iterator[Diagnostic]:
        stored, player = self._read_stored(), self._explorer.player
        for (holder, key), value in self._saved.items():
            if self._stored.get((holder, key)) == value and value not in stored.values():
                with suppress(FormspecError):
                    if place := player.world.place_of(player.ask("writer", key=key)):
                        self._last = []  # so that it is not reported again for the field
                        message = f"closing the form with Esc destroys `{key}` in {holder}"
                        yield on_line(place, "lost-data", message, _ESC_ADVICE)
                        return

    def _lost_in_fields(self, now: _Moment, source: Source) -> Iterator[Diagnostic]:
        """For a mod that keeps its data in Lua: the text has outlasted one closing, but not Esc."""
        kinds, earlier = [action.kind for action, _ in self._last], self._last[0][1]
        if kinds != ["open", "close", "open"] or not earlier or earlier.shape != now.shape:
            return
        for name, box in now.boxes.items():
            had = name in earlier.boxes and earlier.boxes[name].text == WORD
            is_same_way = self._last[0][0] == self._last[2][0]
            if had and is_same_way and box.text != WORD and not _PASSING.search(name):
                message = f"closing the form with Esc destroys the text that was saved in `{name}`"
                yield in_form(
                    source, box.element.node.span, "lost-data", message, _ESC_ADVICE, None
                )
                return


def _is_number(text: str) -> bool:
    return re.fullmatch(r"-?\d+(?:\.\d+)?", text) is not None


def _is_data(name: str, value: str) -> bool:
    """The player's own name is stored for other reasons too."""
    is_empty = value.strip() in ("", "0", "false", "player") or AWKWARD.search(value)
    return not (is_empty or name in ("quit", "key_enter") or _PASSING.search(name))
