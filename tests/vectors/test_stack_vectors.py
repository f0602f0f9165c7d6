"""Moving stacks with the mouse. carrying.md gives the rules, and explains carrying.jsonl."""

import json
from pathlib import Path

import pytest
from form_player import Player

from formspec_anim.form import slots
from formspec_anim.form.messages import Address, Craft
from formspec_anim.form.stacks import Stock, stack_text

FORM = (
    "list[current_player;main;0,0;6,1]list[context;box;0,1.5;4,1]"
    "list[current_player;craft;0,3;2,1]list[current_player;craftpreview;3,3;1,1]"
)
MAIN, BOX, CRAFT = "current_player;main", "context;box", "current_player;craft"
RINGS = {
    "none": [],
    "one": [MAIN],
    "two": [CRAFT, MAIN],
    "four": [MAIN, BOX, MAIN, CRAFT],
    "missing": [MAIN, "context;missing", BOX],
}
SCENE = {
    "inventories": {
        "current_player": {
            "main": ["a 13", "b 5", "", "a 2", "", "a 20"],
            "craft": ["a 1 500", ""],
            "craftpreview": ["b 4"],
            "craftresult": [""],
        },
        "context": {"box": ["a 18", "", "a 4", "b 25"]},
    },
    "items": {"a": {"stack_max": 20}, "b": {"stack_max": 12}},
}
LINES = Path(__file__).with_name("carrying.jsonl").read_text(encoding="utf-8").splitlines()


def address(name):
    return Address("context" if "box" in name else "current_player", name[:-1], int(name[-1]) - 1)


def named(part):
    return f"{part.list_name}{part.place + 1}" if isinstance(part, Address) else str(part)


class Game:
    def __init__(self, mode, ring):
        text = FORM + "".join(f"listring[{each}]" for each in RINGS[ring])
        self.form = Player(text, SCENE, served=mode == "served").form
        self.first = self.form.layout
        self.server = Stock(self.first.scene)

    def point(self, name):
        if name in ("outside", "form"):
            return (2, 2) if name == "outside" else tuple(at + 2 for at in self.first.pane.corner)
        slot = slots.slot_named(self.first, self.first.state, f"{name[:-1]}[{name[-1]}]")
        return tuple(at + 5 for at in slot.rect.corner)

    def messages(self, step):
        form, words = self.form, step.removeprefix("shift ").split()
        shift = step.startswith("shift ")
        match words:
            case ["to", name]:
                return form.move(self.point(name))
            case ["press" | "double" as kind, button]:
                return form.press(button, shift, kind == "double")
            case ["release", button]:
                return form.release(button)
            case ["wheel", way]:
                return form.wheel(1 if way == "down" else -1, shift)
            case ["leave"]:
                return form.leave() or []
            case ["set", name, *stack]:
                self.server.changed[address(name)] = " ".join(stack)
            case _:
                assert step == "answer"
        return form.sync(slots.stocked(self.first, self.server.changed))

    def stacks(self):
        stock = Stock(self.form.layout.scene)
        return {
            named(at): stack_text(stock[at])
            for location, lists in SCENE["inventories"].items()
            for name in lists
            for at in stock.slots(location, name)
        }

    def seen(self):
        if not (carried := self.form.state.carried):
            return "holds nothing"
        shares = [f"{named(at)}+{share}" for at, share in sorted(carried.shares.items()) if share]
        return " ".join(["holds", stack_text(carried.stack), "of", named(carried.source), *shares])

    def play(self, step):
        """The step, then what it sends, and what it changes on the pointer and in the slots."""
        seen, stacks, results = self.seen(), self.stacks(), []
        for action in self.messages(step):
            results.append(" ".join([type(action).__name__, *map(named, action)]))
            self.server.apply(action)
            if isinstance(action, Craft):
                self.server.changed[address("craftresult1")] = "b 4"
        results += [self.seen()] * (self.seen() != seen)
        results += [f"{at}={now}" for at, now in self.stacks().items() if now != stacks[at]]
        return f"{step}: {', '.join(results)}" if results else step


@pytest.mark.parametrize("number", range(1, len(LINES) + 1))
def test_carrying(number):
    setup, steps = json.loads(LINES[number - 1])
    game = Game(*setup.split())
    assert [game.play(step.partition(":")[0]) for step in steps] == steps
