"""Picking up stacks with the mouse, and putting them down."""

from formspec_anim.form.elements.inventory import SlotGrid
from formspec_anim.form.layout.arrange import Layout
from formspec_anim.form.layout.input_rules import in_written_order
from formspec_anim.form.layout.state import Carried, MouseButton, Press, State
from formspec_anim.form.messages import Action, Address, Craft, Drop, Move, MoveSomewhere
from formspec_anim.form.slots import Slot, slot_under_pointer
from formspec_anim.form.stacks import Stock, alike

_PREVIEW, _RESULT = "craftpreview", "craftresult"
_HANDFUL = 10  # for the middle button


def _portion(button: MouseButton, amount: int) -> int:
    return min({"left": amount, "middle": _HANDFUL, "right": 1}[button], amount)


class Carrying:
    """For one input. It leaves the next `state`, the `actions` to send, and the `stock`.

    With a server, the stock changes only as the client predicts it: in the player's inventory.
    """

    def __init__(self, layout: Layout, state: State, *, served: bool = False) -> None:
        self.state, self.stock = state, Stock(layout.scene)
        self.actions: list[Action] = []
        self._layout, self._served = layout, served

    def press(self, button: MouseButton, *, shift: bool = False) -> None:
        if self.state.press:
            return
        self.state = self.state._replace(press=Press(button, shift))
        slot, carried = self._slot(), self.state.carried
        if slot is None:
            if carried and self._outside():
                self._drop(carried, _portion(button, carried.stack.amount))
        elif self._crafts(slot):
            most = self.stock.stack_max(self.stock[slot.address]) if shift else 1
            self._craft(slot, {"left": most, "middle": _HANDFUL, "right": 1}[button])
        elif not carried:
            amount = self.stock[slot.address].amount
            if shift:
                self._send_on(slot.address, _portion(button, amount))
            else:
                half = (amount + 1) // 2
                self._pick_up(slot, half if button == "right" else _portion(button, amount))
        elif shift and slot.address != carried.source and self._matches(carried, slot.address):
            self._send_all_on(carried, slot.address)
        elif button == "left" and self._accepts(carried, slot.address):
            # It may become a drag over several slots, so nothing moves until the release.
            self._carry(carried._replace(shares={slot.address: 0}))
        else:
            self._put(carried, slot.address, _portion(button, carried.stack.amount))

    def double_click(self) -> None:
        """Gathers the list's stacks of the same item."""
        slot, carried = self._slot(), self.state.carried
        if not (slot and carried and carried.shares):
            return
        if slot.address != carried.source and self.stock[slot.address].name:
            return
        pile, gathered = self.stock[carried.source], 0
        for address in self.stock.slots(*slot.address[:2]):
            stack = self.stock[address]
            if address == slot.address or not alike(stack, pile):
                continue
            if amount := self.stock.fitting(stack, pile._replace(amount=pile.amount + gathered)):
                self._do(Move(amount, address, slot.address))
                gathered += amount
        if gathered:
            self._carry(carried._replace(shares={}), gathered)

    def move(self, before: State) -> None:
        """The pointer has moved with a button down."""
        press, carried, slot = self.state.press, self.state.carried, self._slot()
        last = slot_under_pointer(self._layout, before)
        if not (press and slot) or self._crafts(slot) or (last and last.address == slot.address):
            return
        address, amount = slot.address, self.stock[slot.address].amount
        if not carried:
            if press.shift:
                self._send_on(address, _portion(press.button, amount))
            elif press.button == "left":
                self._pick_up(slot, amount)
        elif not self._accepts(carried, address):
            pass
        elif press.button != "left":
            if not carried.dragged and address != carried.source:
                self._put(carried, address, _portion(press.button, carried.stack.amount))
        elif carried.shares:
            if len(carried.shares) < carried.stack.amount:
                self._share(carried, list({**carried.shares, address: 0}))
        elif carried.dragged and address != carried.source:
            self._take_more(carried, address, amount)

    def release(self, button: MouseButton) -> None:
        if self.state.press and self.state.press.button != button:
            return
        self.state = self.state._replace(press=None)
        if not (carried := self.state.carried):
            return
        shares, dragged, slot = carried.shares, carried.dragged, self._slot()
        self._carry(carried := carried._replace(dragged=False, shares={}))
        if len(shares) > 1:
            for address, amount in shares.items():
                if amount and address != carried.source:
                    self._do(Move(amount, carried.source, address))
            self._carry(carried, -sum(shares.values()))
        elif slot is None:
            if dragged and self._outside():
                self._drop(carried, carried.stack.amount)
        elif shares or (
            dragged and slot.address != carried.source and self._accepts(carried, slot.address)
        ):
            self._put(carried, slot.address, carried.stack.amount)

    def wheel(self, *, down: bool, shift: bool) -> None:
        """Down takes one item, and up puts one."""
        slot, carried = self._slot(), self.state.carried
        if self.state.press:
            pass
        elif slot is None:
            if carried and not down and self._outside():
                self._drop(carried, 1)
        elif self._crafts(slot):
            self._craft(slot, 1)
        elif not carried:
            if down and shift:
                self._send_on(slot.address, min(self.stock[slot.address].amount, 1))
            elif down:
                self._pick_up(slot, 1, dragged=False)
        elif not down:
            self._put(carried, slot.address, 1)
        elif slot.address == carried.source:
            self._carry(carried, 1)
        else:
            self._take_more(carried, slot.address, 1)

    def follow_stock(self, *, send_result_on: bool = False) -> None:
        """What is carried can be no more than its slot has. What was crafted is picked up."""
        if (carried := self.state.carried) and not carried.shares:
            stack, amount = self.stock[carried.source], carried.stack.amount
            swapped = carried.awaited is not None and carried.awaited[:2] == stack[:2]
            if swapped or carried.source.list_name == _RESULT or not stack.name:
                amount, carried = stack.amount, carried._replace(awaited=None)
            self._carry(carried._replace(stack=stack._replace(amount=min(amount, stack.amount))))
        if not self._served or (self.state.carried and not send_result_on):
            return
        for grid in in_written_order(self._layout.widgets):
            if isinstance(grid, SlotGrid) and grid.element.list_name == _PREVIEW:
                result = Address(grid.address(0).location, _RESULT, 0)
                if not (stack := self.stock[result]).name:
                    continue
                if send_result_on:
                    self._send_on(result, stack.amount, "craft")
                if not (self.actions or self.state.carried):
                    self._carry(Carried(result, stack, grid.slot_size))
                return

    def _slot(self) -> Slot | None:
        return slot_under_pointer(self._layout, self.state)

    def _outside(self) -> bool:
        return self.state.pointer is not None and not self._layout.pane.holds(self.state.pointer)

    def _crafts(self, slot: Slot) -> bool:
        """With no server to craft, the preview is a slot like any other."""
        return self._served and slot.address.list_name == _PREVIEW

    def _matches(self, carried: Carried, address: Address) -> bool:
        return alike(self.stock[carried.source], self.stock[address])

    def _accepts(self, carried: Carried, address: Address) -> bool:
        return not self.stock[address].name or self._matches(carried, address)

    def _carry(self, carried: Carried, more: int = 0) -> None:
        stack = carried.stack._replace(amount=carried.stack.amount + more)
        now = carried._replace(stack=stack) if stack.amount > 0 else None
        self.state = self.state._replace(carried=now)

    def _do(self, action: Action) -> None:
        self.actions.append(action)
        places = {each.location for each in action if isinstance(each, Address)}
        places |= {action.location} if isinstance(action, MoveSomewhere) else set()
        if not self._served or places == {"current_player"}:
            self.stock.apply(action)

    def _pick_up(self, slot: Slot, amount: int, *, dragged: bool = True) -> None:
        stack = self.stock[slot.address]
        stack = stack._replace(amount=min(amount, stack.amount))
        self._carry(Carried(slot.address, stack, slot.grid.slot_size, dragged))

    def _put(self, carried: Carried, address: Address, amount: int) -> None:
        if address == carried.source:
            self._carry(carried, -amount)
            return
        stack, lying = self.stock[carried.source], self.stock[address]
        amount = min(amount, stack.amount)
        if fitting := self.stock.fitting(stack._replace(amount=amount), lying):
            self._carry(carried, -fitting)
            self._do(Move(fitting, carried.source, address))
        elif carried.awaited is None:  # the server swaps stacks that do not add up
            self._carry(carried._replace(dragged=False, awaited=lying))
            self._do(Move(amount, carried.source, address))

    def _take_more(self, carried: Carried, address: Address, amount: int) -> None:
        stack = self.stock[address]
        stack = stack._replace(amount=min(amount, stack.amount))
        amount = self.stock.fitting(stack, self.stock[carried.source])
        if amount and self._matches(carried, address):
            self._carry(carried, amount)
            self._do(Move(amount, address, carried.source))

    def _share(self, carried: Carried, among: list[Address]) -> None:
        each, rest = divmod(carried.stack.amount, len(among))
        part = carried.stack._replace(amount=each)
        shares = {
            at: each + rest if at == carried.source else self.stock.fitting(part, self.stock[at])
            for at in among
        }
        self._carry(carried._replace(shares=shares if len(among) > 1 else carried.shares))

    def _drop(self, carried: Carried, amount: int) -> None:
        self._carry(carried, -amount)
        self._do(Drop(amount, carried.source))

    def _craft(self, slot: Slot, amount: int) -> None:
        if not self.state.carried or self.state.carried.source.list_name == _RESULT:
            self._do(Craft(amount, slot.address.location))

    def _send_on(self, source: Address, amount: int, list_name: str | None = None) -> None:
        """To the list that follows in the ring."""
        ring, here = self._layout.input_rules.ring, (source.location, list_name or source.list_name)
        if amount and len(ring) > 1 and here in ring:
            target = ring[(ring.index(here) + 1) % len(ring)]
            if self.stock.has(*target):
                self._do(MoveSomewhere(amount, source, *target))

    def _send_all_on(self, carried: Carried, clicked: Address) -> None:
        for address in self.stock.slots(*clicked[:2]):
            # The client skips the carried stack's number, in whichever list.
            if address.place != carried.source.place and self._matches(carried, address):
                self._send_on(address, self.stock[address].amount)
