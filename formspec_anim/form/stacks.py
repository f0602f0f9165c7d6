"""Counting and moving stacks, as the server would if it refused nothing."""

import json
from collections.abc import Iterator

from formspec_anim.form.messages import Action, Address, Drop, Move, MoveSomewhere
from formspec_anim.media.scene.items import ItemStack, parse_stack
from formspec_anim.media.scene.scene import Scene

_STACK_MAX = 99


def alike(one: ItemStack, other: ItemStack) -> bool:
    return (one.name, one.wear, one.meta) == (other.name, other.wear, other.meta)


def stack_text(stack: ItemStack) -> str:
    """Write a stack as the item string that `parse_stack` reads."""
    if not stack.name or stack.amount <= 0:
        return ""
    words = [stack.name, str(stack.amount), *[str(stack.wear)] * bool(stack.wear or stack.fields)]
    if stack.fields:
        meta = "\1" + "".join(f"{key}\2{value}\3" for key, value in stack.fields)
        words.append(json.dumps(meta.encode(errors="replace").decode("latin-1")))
    return " ".join(words)


class Stock:
    """A scene's inventories, and the slots that have changed since."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self.changed: dict[Address, str] = {}

    def __getitem__(self, address: Address) -> ItemStack:
        if address in self.changed:
            return parse_stack(self.changed[address])
        texts = self._scene.stacks(*address[:2]) or ()
        return parse_stack(texts[address.place]) if address.place < len(texts) else ItemStack()

    def slots(self, location: str, name: str) -> Iterator[Address]:
        count = len(self._scene.stacks(location, name) or ())
        return (Address(location, name, place) for place in range(count))

    def has(self, location: str, name: str) -> bool:
        return self._scene.stacks(location, name) is not None

    def stack_max(self, stack: ItemStack) -> int:
        item = self._scene.items.get(stack.name, {})
        most = item.get("stack_max", 1 if item.get("type") == "tool" else _STACK_MAX)
        return most if isinstance(most, int) else 1

    def fitting(self, stack: ItemStack, lying: ItemStack) -> int:
        """Return how much of a stack can be added to another. An empty slot takes all."""
        if not lying.name:
            return stack.amount
        if (stack.name, stack.meta) != (lying.name, lying.meta):
            return 0
        return min(stack.amount, max(self.stack_max(lying) - lying.amount, 0))

    def apply(self, action: Action) -> None:
        """Carry out an inventory action. Crafting does nothing: it needs the server."""
        match action:
            case Move(amount, source, target) if not self._add(amount, source, target):
                one, other = self[source], self[target]
                self.changed |= {source: stack_text(other), target: stack_text(one)}
            case MoveSomewhere(amount, source, location, name):
                # Stacks of the same item are filled first.
                for target in sorted(self.slots(location, name), key=lambda at: not self[at].name):
                    amount -= self._add(amount, source, target) if target != source else 0
            case Drop(amount, source):
                self._take(amount, source)

    def _add(self, amount: int, source: Address, target: Address) -> int:
        stack, lying = self[source], self[target]
        if moved := self.fitting(stack._replace(amount=min(amount, stack.amount)), lying):
            self._take(moved, source)
            pile = lying if lying.name else stack
            self.changed[target] = stack_text(pile._replace(amount=lying.amount + moved))
        return moved

    def _take(self, amount: int, source: Address) -> None:
        stack = self[source]
        self.changed[source] = stack_text(stack._replace(amount=stack.amount - amount))
