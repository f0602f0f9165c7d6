"""A form that is open on the bench, with all that an honest player could send from it."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from copy import copy
from typing import Any, NamedTuple

from formspec_anim.base.errors import FormspecError
from formspec_anim.form.elements.buttons import PushButton
from formspec_anim.form.elements.edit_box import EditBox
from formspec_anim.form.elements.inventory import SlotGrid
from formspec_anim.form.layout.input_rules import in_written_order
from formspec_anim.form.open_form import OpenForm
from formspec_anim.playing.explore.attempts import CLICKS, attempts_on
from formspec_anim.playing.explore.controls import Shape, boxes_of, shape_of
from formspec_anim.playing.explore.entrances import Entrance
from formspec_anim.playing.probes.bench import Bench
from formspec_anim.playing.probes.outcome import NODE, Steps
from formspec_anim.playing.server.joined_player import SPOT, ServerForm
from formspec_anim.playing.story.player_steps import SendStep
from formspec_anim.playing.story.runner import StepRunner
from formspec_anim.playing.story.screen import Screen
from formspec_anim.playing.story.steps import TypeStep

OWN = "current_player"
PASSWORD = "sesame"  # what is typed into a pwdfield[]
_MOST_BOXES, _MOST_OF_A_CONTROL = 8, 2
_OWN_LISTS = ("main", "craft", "craftpreview", "craftresult")
ListName = tuple[str, str]  # with its location first


class HonestUse(NamedTuple):
    """The fields that one use of a control sends."""

    control: str  # its key
    name: str
    kind: str
    fields: Mapping[str, str]
    label: str = ""

    @property
    def closes(self) -> bool:
        return "quit" in self.fields

    @property
    def title(self) -> str:
        return {"enter": "Enter", "close": "Esc"}.get(self.kind, f"`{self.name or self.label}`")


class Site(NamedTuple):
    setup: Steps
    entrance: Entrance
    player: str
    form: ServerForm
    shape: Shape
    uses: list[HonestUse]
    boxes: dict[str, EditBox]
    buttons: list[str]  # the names of those that do not close the form
    shown_lists: list[ListName]  # without those that every player has
    stacks: dict[ListName, list[str]]  # of these, the node's other lists and the player's
    node: str
    owners: list[str]  # the names that the node's metadata has under keys such as "owner"
    public_keys: list[str]  # of the node's metadata, that the mod has used
    asks_privileges: bool  # the mod has looked at privileges on the way

    @property
    def is_at_node(self) -> bool:
        return self.entrance.kind == "node" and self.node != "air"

    @property
    def lists(self) -> list[ListName]:
        """Those that are shown, and those that only a changed client can reach."""
        hidden = (each for each in self.stacks if each[0] == NODE and self.is_at_node)
        return [each for each in dict.fromkeys([*self.shown_lists, *hidden]) if each in self.stacks]

    @property
    def free_slots(self) -> list[str]:
        main = self.stacks.get((OWN, "main"), [])
        return [f"{OWN}:main[{index}]" for index, stack in enumerate(main, 1) if not stack]

    def send(
        self, fields: Mapping[str, str], long: str | None = None, *, is_open: bool = True
    ) -> SendStep:
        """Only a node's form and the inventory can be sent when they are not open."""
        texts = tuple(f"{name}={value}" for name, value in fields.items() if name != long)
        if is_open or self.form.name:
            return SendStep(texts, long=long)
        return (
            SendStep(texts, long=long, at=SPOT)
            if self.form.node
            else SendStep(texts, long=long, form="")
        )


def slot(name: ListName, number: int = 1) -> str:
    return f"{'context' if name[0] == NODE else name[0]}:{name[1]}[{number}]"


def look(bench: Bench, setup: Steps, entrance: Entrance) -> Site | None:
    """The form that these steps lead to."""
    if not bench.prepare(setup):
        return None
    runner = bench.runner
    runner.screen.follow()
    form, sent, player = runner.screen.open, runner.player.form, runner.player.name
    if sent is None or sent.node not in (None, SPOT):
        return None
    spelled = {"context": sent.context, "current_name": sent.context, f"player:{player}": OWN}
    widgets = in_written_order(form.layout.widgets)
    grids = (it for it in widgets if isinstance(it, SlotGrid))
    lists = dict.fromkeys(
        (spelled.get(it.location, it.location), it.element.list_name) for it in grids
    )
    shown = [
        (location, name)
        for location, name in lists
        if re.fullmatch(r"[^\s\"'#\[]+", location + name)
        and (
            location == NODE
            or location.startswith("detached:")
            or (location == OWN and name not in _OWN_LISTS)
        )
    ]
    state = bench.ask("state", locations=sorted({OWN, NODE, *(each for each, _ in shown)}))
    site = Site(
        setup,
        entrance,
        player,
        sent,
        shape_of(form.layout, sent, entrance),
        [],
        {name: box for name, box in boxes_of(form.layout).items() if box.writable},
        [it.name for it in widgets if isinstance(it, PushButton) and it.kind != "exit"],
        shown,
        _stacks(state["lists"]),
        state["node"],
        state["owners"],
        state["public_keys"],
        state["asks_privileges"],
    )
    for use, clicks in _uses(form, site.boxes):
        site.uses.append(use)
        bench.clicks.setdefault(site.send(use.fields), clicks)
    bench.steps += len(site.uses) // 4
    return site


def _stacks(lists: Mapping[str, Any]) -> dict[ListName, list[str]]:
    return {(location, name): it for location in lists for name, it in lists[location].items()}


def _text_for(box: EditBox) -> str:
    if box.secret:
        return PASSWORD
    return str(int(box.text) + 1) if re.fullmatch(r"-?[0-9]{1,9}", box.text) else "hello"


def _uses(form: OpenForm, boxes: Mapping[str, EditBox]) -> Iterator[tuple[HonestUse, Steps]]:
    """Each control is used on a copy of the form that nothing answers, with its fields filled."""
    screen = Screen(form.layout.client, reset_inputs=False, filmed=False)
    screen.open, screen.showing = copy(form), True
    runner, typing = StepRunner(screen), list[TypeStep]()
    for name, box in [*boxes.items()][:_MOST_BOXES]:
        with suppress(FormspecError):
            runner.do(step := TypeStep(name, _text_for(box), clear=True))
            typing.append(step)
    filled, found = screen.open, dict[str, list[Mapping[str, str]]]()
    for attempt in attempts_on(form, ""):
        earlier = found.setdefault(attempt.control, [])
        if attempt.level != CLICKS or len(earlier) >= _MOST_OF_A_CONTROL:
            continue
        screen.open, screen.events, screen.down = copy(filled), [], False
        clicks = tuple(action.step for action in attempt.actions)
        with suppress(FormspecError):
            for each in clicks:
                runner.do(each)
        fields = screen.events[-1]["fields"] if screen.events else None
        if fields is not None and fields not in earlier and not any("=" in it for it in fields):
            earlier.append(fields)
            last = attempt.actions[-1]
            use = HonestUse(attempt.control, last.name, last.kind, fields, attempt.label)
            yield use, (*typing, *clicks)
