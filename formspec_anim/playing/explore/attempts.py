"""What a player could do on a page, from the plainest to the oddest."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from formspec_anim.form.elements.buttons import PushButton
from formspec_anim.form.elements.checkbox import TickBox
from formspec_anim.form.elements.dropdown import ComboBox
from formspec_anim.form.elements.edit_box import EditBox
from formspec_anim.form.elements.hypertext import PageBox
from formspec_anim.form.elements.inventory import SlotGrid
from formspec_anim.form.elements.row_list import RowList
from formspec_anim.form.elements.scrollbar import Bar
from formspec_anim.form.elements.tabs import Tabs
from formspec_anim.form.elements.text_boxes import LineBox
from formspec_anim.form.layout.views import views_of
from formspec_anim.form.layout.widget import View
from formspec_anim.form.open_form import OpenForm
from formspec_anim.form.targets import name_for, slot_text
from formspec_anim.playing.explore.actions import (
    ENTER,
    ESCAPE,
    REOPEN,
    WORD,
    Action,
    Kind,
    Story,
    awkward_text,
)
from formspec_anim.playing.explore.controls import is_control, key_of
from formspec_anim.playing.server.world import ADMIN
from formspec_anim.playing.story import steps
from formspec_anim.playing.story.step import Step
from formspec_anim.playing.story.values import SlotName

# The levels of the search.
CLICKS, WORDS, AWKWARD_TEXTS, PAIRS, ODD_TEXTS = 1, 2, 3, 4, 5
_ODD = ("", "7", "-1", "[%(", "0", "0.5", "NaN", " ")
_MOST_OF_A_KIND, _MOST_TABS, _MOST_BOXES = 6, 16, 8
_SENDS = re.compile(
    r"(?i)save|ok|send|set|add|apply|search|go\b|find|create|submit|done|name|accept|confirm|proceed"
)
_FEW_BUTTONS, _UNLIKELY = 3, 3  # the levels by which a button that seems to send no text is put off
_IDLE = Action(steps.WaitStep(2000), "wait")


class Attempt(NamedTuple):
    """A few actions to try on a page. Those of a lower `level` are tried first."""

    actions: Story
    level: int
    control: str  # the key of the one that it is about
    variant: str = ""
    label: str = ""  # what the player would call the page that it leads to


def is_plain(attempt: Attempt) -> bool:
    """A click, or filling in a form: some pages open only after that."""
    return attempt.level == CLICKS or (attempt.level == WORDS and attempt.variant.endswith("names"))


class _Use(NamedTuple):
    """One use of one control, such as a click or the choice of a row."""

    actions: Story
    control: str
    variant: str = ""
    label: str = ""

    @property
    def kind(self) -> Kind:
        return self.actions[-1].kind

    def attempt(self, level: int, variant: str, before: Story = (), after: Story = ()) -> Attempt:
        actions = (*before, *self.actions, *after)
        return Attempt(actions, level, self.control, f"{self.variant} {variant}", self.label)


def _some(count: int, most: int = _MOST_OF_A_KIND) -> list[int]:
    """A few indexes below `count`. The last is always among them."""
    return list(range(count)) if count <= most else [0, 1, count - 1]


def attempts_on(form: OpenForm, item: str) -> list[Attempt]:
    """What is worth trying on a form. `item` is any that the game has, to move between slots."""
    views = sorted(views_of(form.layout, form.state), key=lambda view: view.widget.order)
    controls = [view for view in views if is_control(view.widget)]
    presses = list(_presses(form, controls, views))
    boxes = [
        (view.widget, way)
        for view in controls
        if isinstance(view.widget, EditBox) and (way := _way_to(form, view, views))
    ][:_MOST_BOXES]
    closing = [_Use((ENTER,), "enter"), _Use((ESCAPE,), "escape")]
    presses.sort(key=lambda press: press.kind == "tab")  # these leave the page, for certain
    return [
        *(press.attempt(CLICKS, "") for press in (*presses, *closing)),
        *_typings(boxes, presses),
        *_choices(presses),
        *_moves(form, controls, item),
        # By then, text that was typed on another page may show on this one.
        Attempt((), PAIRS, ""),
    ]


class _Way(NamedTuple):
    scrolling: Story
    target: str


def _way_to(form: OpenForm, view: View, views: Sequence[View]) -> _Way | None:
    """How a step can point at a widget, if it can."""
    widget, scrolling = view.widget, []
    if view.clip.empty:
        area = next((each for each in views if widget in each.widget.children), None)
        if not area or not isinstance(bar := area.widget.scrollbar, Bar) or not bar.name:
            return None
        position = bar.position(area.widget.scroll_to_middle(area, view.rect))
        scrolling = [Action(steps.ScrollStep(bar.name, position), "scroll", bar.name)]
    name = widget.name or widget.label
    same_name = sum(name in (each.widget.name, each.widget.label) for each in views)
    text = name_for(form.layout, form.state, widget, name, same_name, type(widget))
    return None if text is None else _Way(tuple(scrolling), text)


def _presses(form: OpenForm, controls: Sequence[View], views: Sequence[View]) -> Iterator[_Use]:
    kinds: dict[str, list[View]] = {}
    for view in controls:
        if not isinstance(view.widget, EditBox | SlotGrid):
            kinds.setdefault(key_of(view.widget), []).append(view)
    for key, alike in kinds.items():
        for number in _some(len(alike), 3 if key.startswith("item_") else _MOST_OF_A_KIND):
            view, name = alike[number], alike[number].widget.name
            if way := _way_to(form, view, views):
                for index, (step, kind, label) in enumerate(_steps_on(view, way.target)):
                    actions = (*way.scrolling, Action(step, kind, name))
                    yield _Use(actions, key, f"{number} {index}", label or name)


def _steps_on(view: View, target: str) -> Iterator[tuple[Step, Kind, str]]:
    widget = view.widget
    if isinstance(widget, PushButton):
        # These change something on the page, and are not meant to send what was typed.
        small = re.fullmatch(r"[-+<>^v\d ]+|.*\b(?:on|off|yes|no)\W*", widget.label, re.IGNORECASE)
        yield steps.ClickStep(target), "toggle" if small else "button", widget.label
    elif isinstance(widget, TickBox):
        yield steps.ClickStep(target), "tick", ""
    elif isinstance(widget, Bar):
        yield from ((steps.ScrollStep(target, end), "scroll", "") for end in ("end", "start"))
    elif isinstance(widget, PageBox):
        links = widget.links(view)
        for link in map(links.__getitem__, _some(len(links))):
            yield steps.ClickStep(link.name or link.text), "link", link.text
    elif isinstance(widget, Tabs):
        for index, entry in enumerate(widget.entries[:_MOST_TABS]):
            yield steps.SelectStep(target, index + 1), "tab", entry
    elif isinstance(widget, ComboBox):
        for index in _some(len(widget.entries)):
            yield steps.SelectStep(target, index + 1), "choice", widget.entries[index]
    elif isinstance(widget, RowList):
        for index in _some(len(widget.rows_in(view.state))):
            yield steps.SelectStep(target, index + 1), "row", ""
            yield steps.SelectStep(target, index + 1, double=True), "row", ""


def _plain(box: EditBox) -> str:
    """A number where the mod seems to want one."""
    number = re.fullmatch(r"-?\d{1,9}(?:\.\d+)?", box.text)
    return f"{float(number[0]) + 1:.12g}" if number else WORD


def _typings(boxes: Sequence[tuple[EditBox, _Way]], presses: Sequence[_Use]) -> Iterator[Attempt]:
    if not boxes:
        return

    def filled(texts: Sequence[str], last: EditBox | None = None) -> Story:
        actions: list[Action] = []
        pairs = sorted(zip(boxes, texts, strict=True), key=lambda pair: pair[0][0] is last)
        for (box, way), text in pairs:
            step = steps.TypeStep(way.target, text, clear=True)
            actions += *way.scrolling, Action(step, "type", box.name, text)
        return tuple(actions)

    def sent(
        texts: Sequence[str], level: int, variant: str, after: Story = (), only: object = None
    ) -> Iterator[Attempt]:
        for box, _ in boxes:
            if isinstance(box, LineBox) and only in (None, box):
                enter = _Use((ENTER,), key_of(box))
                yield enter.attempt(level, variant, filled(texts, box), after)
        for press in buttons:
            sends = (
                _SENDS.search(f"{press.actions[-1].name} {press.label}") or press.kind == "toggle"
            )
            delay = 0 if sends or len(buttons) <= _FEW_BUTTONS else _UNLIKELY
            yield press.attempt(level + delay, variant, filled(texts), after)

    # Of the buttons that one loop has made, the first stands for all.
    firsts = list({each.control: each for each in reversed(presses)}.values())[::-1]
    buttons = [each for each in firsts if each.kind in ("button", "toggle", "link")]
    plain = [_plain(box) for box, _ in boxes]
    names = [ADMIN if text == WORD else text for text in plain]
    yield from sent(names, WORDS, "names")
    yield from sent(plain, WORDS, "words", (REOPEN, REOPEN))
    lasts = {each.control: each for each in presses if each.kind in ("choice", "row")}
    others = [each for each in firsts if each not in buttons]
    for press in dict.fromkeys([*others, *lasts.values(), _Use((_IDLE,), "idle")]):
        yield press.attempt(WORDS, "words", filled(plain), (REOPEN,))
    for index, (box, _) in enumerate(boxes):
        texts = [*names[:index], awkward_text(box.name), *names[index + 1 :]]
        yield from sent(texts, AWKWARD_TEXTS, f"awkward {box.name}", (REOPEN,), box)
        for press in others:
            yield press.attempt(ODD_TEXTS, f"awkward {box.name}", filled(texts))
    for number, text in enumerate(_ODD):
        yield from sent([text] * len(boxes), AWKWARD_TEXTS + (number + 1) // 2, f"all {text}")
    for index, (box, _) in enumerate(boxes if boxes[1:] else ()):
        for text in "", "-1", ADMIN if plain[index] != WORD else "7":
            texts = [*names[:index], text, *names[index + 1 :]]
            yield from sent(texts, ODD_TEXTS + 1, f"{box.name} {text}", only=box)


def _is_double(step: Step) -> bool:
    return isinstance(step, steps.SelectStep) and step.double


def _choices(presses: Sequence[_Use]) -> Iterator[Attempt]:
    """A button may act on the chosen row, which may be gone by the second click."""
    chosen = {
        each.control: each
        for each in presses
        if each.kind in ("row", "choice", "tick") and not _is_double(each.actions[-1].step)
    }
    buttons = {each.control: each for each in presses if each.kind in ("button", "toggle")}
    for choice in chosen.values():
        if choice.kind != "row":
            yield choice.attempt(WORDS, "kept", after=(REOPEN,))
        for press in buttons.values() if choice.kind != "tick" else ():
            yield press.attempt(PAIRS, choice.control, choice.actions)
            if choice.kind == "row":
                yield press.attempt(
                    ODD_TEXTS, f"twice {choice.control}", choice.actions, press.actions
                )


def _moves(form: OpenForm, controls: Sequence[View], item: str) -> Iterator[Attempt]:
    grids = [each.widget for each in reversed(controls) if isinstance(each.widget, SlotGrid)]
    slots = {
        grid.address(0)[:2]: (grid, slot_text(form.layout, form.state, grid.address(0)))
        for grid in grids
        if grid.count
    }
    _, own = slots.pop(("current_player", "main"), (None, ""))
    for grid, slot in slots.values():
        moves = [steps.PutStep(own, item), steps.ClickStep(SlotName(own))] * bool(own and item)
        moves += [steps.ClickStep(SlotName(slot)), steps.ClickStep(SlotName(slot), shift=True)]
        if slot:
            yield Attempt(
                tuple(Action(each, "slot") for each in moves), AWKWARD_TEXTS, key_of(grid)
            )
