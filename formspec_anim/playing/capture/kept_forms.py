"""Which of the forms that a search reaches are worth keeping, and under which names."""

import json
import re
from collections import Counter
from pathlib import Path
from typing import Any

from formspec_anim.base.paths import free_name
from formspec_anim.form.elements.hypertext import PageBox
from formspec_anim.form.layout.input_rules import in_written_order
from formspec_anim.form.open_form import OpenForm
from formspec_anim.form.texts import label_of
from formspec_anim.media.scene.recording import RecordedForm
from formspec_anim.playing.capture.retelling import Sighting, sighting
from formspec_anim.playing.explore.attempts import CLICKS, Attempt
from formspec_anim.playing.explore.controls import is_control, shape_of, without_numbers
from formspec_anim.playing.explore.explorer import Explorer
from formspec_anim.playing.explore.scope import ModScope
from formspec_anim.playing.server.joined_player import ServerForm

_MOST_TURNS = 8  # pages behind one control that differ only in their words
_LONGEST_NAME, _LONGEST_LABEL = 80, 24


class KeptForms:
    def __init__(self, explorer: Explorer) -> None:
        self.forms: dict[str, list[RecordedForm]] = {}
        self._explorer = explorer
        self._starts, self._controls, self._words = set[object](), set[object](), set[object]()
        self._written = set[object]()
        self._turned = Counter[object]()
        self._start_names: dict[object, str] = {}  # of the form that each entrance opens
        self.sightings: dict[str, Sighting] = {}
        loaded, given = explorer.scope.loaded, explorer.world.setup.own_mods
        added = (name for name, mod in loaded.items() if any(map(mod.is_relative_to, given)))
        self._added = ModScope(loaded, added)

    def shot(self, time: int = 0) -> RecordedForm:
        """Of the open form. Its origin is the user's own Lua, where that has written a part."""
        sent, form, scope = self._explorer.server_form, self._explorer.form, self._added
        assert sent is not None
        assert form is not None
        place, origin = sent.sender, ""
        if not scope.holds(place):
            place = scope.written_place(form.form, sent) or place
        if place and (mod := scope.mod_of(place)):
            file = Path(place.file).resolve().relative_to(scope.loaded[mod])
            origin = f"{mod}/{file.as_posix()}:{place.line}"
        return RecordedForm(time, sent.text, _scene(sent), origin)

    def add(self, wanted: str, shots: list[RecordedForm]) -> None:
        name = free_name(_as_file(wanted), self.forms)
        self.forms[name], self.sightings[name] = shots, sighting(self._explorer)

    def consider(self, attempt: Attempt | None, *, always: bool = False) -> None:
        """An entrance's form is new if its text or its lists are.

        A page behind it must have a control or an element of the Lua that no other had,
        or else other words.
        """
        explorer = self._explorer
        sent, form, entrance = explorer.server_form, explorer.form, explorer.entrance
        if not sent or not form:
            return
        is_start = not (attempt or entrance.variant or entrance in self._start_names)
        self._start_names.setdefault(entrance, sent.name)
        if not explorer.shows_ours:
            return
        shape = shape_of(form.layout, sent, entrance._replace(variant=""))
        controls = {(shape.owner, each) for each in ("", *shape.controls)}
        words = {(shape.owner, each) for each in _words(form)}
        if is_start:
            is_new = always or _content(sent) not in self._starts
            self._starts.add(_content(sent))
        elif not (is_new := not controls <= self._controls) and attempt and _turns_page(attempt):
            count = self._turned[shape.owner, attempt.control]
            is_new = not words <= self._words and count < _MOST_TURNS
            self._turned[shape.owner, attempt.control] += is_new
        written = explorer.written.shown_in(sent.text)
        if is_new or not written <= self._written:
            self._written |= written
            self._controls |= controls
            self._words |= words
            self.add(self._name(sent, attempt), [self.shot()])

    def _name(self, sent: ServerForm, attempt: Attempt | None) -> str:
        """A page that shares its form's name is told apart by what was clicked."""
        entrance = self._explorer.entrance
        is_another = sent.name != self._start_names[entrance]
        if sent.name and (is_another or entrance.kind in ("join", "command")):
            name = sent.name
        else:
            name = "form" if entrance.kind == "join" else entrance.name.lstrip("/")
        if attempt and not (is_another and sent.name and _as_file(name) not in self.forms):
            label = re.sub(r"[^a-z0-9]+", "_", attempt.label.lower())[:_LONGEST_LABEL]
            return f"{name}_{label.strip('_')}".rstrip("_")
        return (
            f"{name}_{entrance.variant}"
            if entrance.variant and _as_file(name) in self.forms
            else name
        )


def _turns_page(attempt: Attempt) -> bool:
    """A row or an item shows other data, but on the same page."""
    is_data = attempt.control.startswith(("item_", "table", "textlist"))
    return attempt.level == CLICKS and not is_data


def _as_file(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9_-]", "_", name)[:_LONGEST_NAME] or "form"


def _scene(sent: ServerForm) -> dict[str, Any]:
    """Without the list that only crafting needs."""
    inventories = {location: dict(lists) for location, lists in sent.scene["inventories"].items()}
    if "craftresult" not in sent.text:
        inventories.get("current_player", {}).pop("craftresult", None)
    return {**sent.scene, "inventories": {k: lists for k, lists in inventories.items() if lists}}


def _content(sent: ServerForm) -> tuple[str, str]:
    lists = dict(sent.scene.get("inventories", {}))
    lists.pop("current_player", None)
    return sent.text, json.dumps([lists, sent.scene.get("metadata")], sort_keys=True)


def _words(form: OpenForm) -> frozenset[str]:
    """The fixed words: not what rows and fields hold, and no numbers."""
    words = set()
    for widget in in_written_order(form.layout.widgets):
        if isinstance(widget, PageBox) or not is_control(widget):
            words.update([label_of(widget, form.layout), *widget.texts(form.layout.state)])
    return frozenset(map(without_numbers, words))
