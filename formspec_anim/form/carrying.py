"""Moving stacks with the mouse. tests/vectors/carrying.md gives the rules and the words."""

from formspec_anim.form.elements.inventory import SlotGrid
from formspec_anim.form.layout.arrange import Layout
from formspec_anim.form.layout.input_rules import in_written_order
from formspec_anim.form.layout.state import Carried, MouseButton, Press, State
from formspec_anim.form.messages import Action, Address, Craft, Drop, Move, MoveSomewhere
from formspec_anim.form.slots import Slot, slot_under_pointer
from formspec_anim.form.stacks import Stock, alike

_PREVIEW, _RESULT = "craftpreview", "craftresult"


def _measure(button: MouseButton, available: int) -> int:
    return min(available, {"left": available, "middle": 10, "right": 1}[button])


class Carrying:
    """What one input does: the next `state`, the `actions` to send, and the changed `stock`."""

    def __init__(self, layout: Layout, state: State, *, served: bool = False) -> None:
        self.state, self.stock = state, Stock(layout.scene)
        self.actions: list[Action] = []
        self._layout, self._served = layout, served
        self._slot = slot_under_pointer(layout, state)
        self._outside = bool(
            state.pointer and not self._slot and not layout.pane.holds(state.pointer)
        )

    def press(self, button: MouseButton, *, shift: bool = False) -> None:
        if self.state.press:
            return
        self.state = self.state._replace(press=Press(button, shift))
        held, slot = self.state.carried, self._slot
        if slot is None:
            if held and self._outside:
                self._put(held, _measure(button, held.stack.amount))
            return
        at, lying = slot.address, self.stock[slot.address]
        if self._crafts(at):
            most = self.stock.stack_max(lying) if shift else 1
            self._craft(at, {"left": most, "middle": 10, "right": 1}[button])
        elif not held and shift:
            self._send_on(at, _measure(button, lying.amount))
        elif not held:
            half = (lying.amount + 1) // 2
            self._take(slot, half if button == "right" else _measure(button, lying.amount))
        elif shift and at != held.source and alike(lying, self.stock[held.source]):
            for each in self.stock.slots(*at[:2]):
                if each.place != held.source.place and alike(self.stock[each], lying):
                    self._send_on(each, self.stock[each].amount)
        elif button == "left" and self._friendly(held, at):
            self._spread(held, at)
        else:
            self._put(held, _measure(button, held.stack.amount))

    def double_click(self) -> None:
        """Follows the second press, and gathers the same items from the clicked list."""
        if not (held := self.state.carried) or len(held.shares) != 1:
            return
        [at], home = held.shares, self.stock[held.source]
        if at != held.source and self.stock[at].name:
            return
        pile = home
        for each in self.stock.slots(*at[:2]):
            lying = self.stock[each]
            if each != at and alike(lying, home) and (amount := self.stock.fitting(lying, pile)):
                self._act(Move(amount, each, at))
                pile = pile._replace(amount=pile.amount + amount)
        if pile != home:
            self._hold(held._replace(shares={}), held.stack.amount + pile.amount - home.amount)

    def move(self, before: State) -> None:
        """A drag acts once on each slot that it enters."""
        held, press, slot = self.state.carried, self.state.press, self._slot
        if not press or not slot or self._crafts(at := slot.address):
            return
        if (last := slot_under_pointer(self._layout, before)) and last.address == at:
            return
        if not held:
            if press.shift:
                self._send_on(at, _measure(press.button, self.stock[at].amount))
            elif press.button == "left":
                self._take(slot, self.stock[at].amount)
        elif held.shares:
            self._spread(held, at)
        elif at != held.source and self._friendly(held, at):
            if press.button == "left" and held.dragged:
                self._sweep(held, at, self.stock[at].amount)
            elif press.button != "left" and not held.dragged:
                self._put(held, _measure(press.button, held.stack.amount))

    def release(self, button: MouseButton) -> None:
        """Ends a grab or a spread."""
        if self.state.press and self.state.press.button != button:
            return
        self.state = self.state._replace(press=None)
        if not (held := self.state.carried):
            return
        at, amount = self._slot and self._slot.address, held.stack.amount
        self._hold(settled := held._replace(dragged=False, shares={}), amount)
        if len(held.shares) > 1:
            for target, share in held.shares.items():
                if share and target != held.source:
                    self._act(Move(share, held.source, target))
            self._hold(settled, amount - sum(held.shares.values()))
        elif at:
            if held.shares or (held.dragged and at != held.source and self._friendly(held, at)):
                self._put(settled, amount)
        elif held.dragged and self._outside:
            self._put(settled, amount)

    def wheel(self, *, down: bool, shift: bool) -> None:
        """Down takes one item, and up puts one down."""
        held, slot = self.state.carried, self._slot
        if self.state.press:
            return
        if slot and self._crafts(slot.address):
            self._craft(slot.address, 1)
        elif held and not down and (slot or self._outside):
            self._put(held, 1)
        elif slot and down and self.stock[at := slot.address].name:
            if held and at == held.source:
                self._hold(held, held.stack.amount + 1)
            elif held:
                self._sweep(held, at, 1)
            elif shift:
                self._send_on(at, 1)
            else:
                self._take(slot, 1, grab=False)

    def follow_stock(self, *, send_result_on: bool = False) -> None:
        """Makes what is held agree with the slots, and collects what has been crafted."""
        if (held := self.state.carried) and not held.shares:
            home = self.stock[held.source]
            swapped = held.awaited is not None and held.awaited[:2] == home[:2]
            whole = swapped or held.source.list_name == _RESULT
            amount = home.amount if whole else min(held.stack.amount, home.amount)
            self._hold(held._replace(stack=home, awaited=None if swapped else held.awaited), amount)
        for grid in in_written_order(self._layout.widgets) if self._served else ():
            if not isinstance(grid, SlotGrid) or grid.element.list_name != _PREVIEW:
                continue
            if (result := self.stock[at := Address(grid.location, _RESULT, 0)]).name:
                sent = send_result_on and self._send_on(at, result.amount, as_list="craft")
                if not sent and not self.state.carried:
                    self._hold(Carried(at, result, grid.slot_size), result.amount)
                return

    def _friendly(self, held: Carried, at: Address) -> bool:
        return not self.stock[at].name or alike(self.stock[at], self.stock[held.source])

    def _crafts(self, at: Address) -> bool:
        return self._served and at.list_name == _PREVIEW

    def _craft(self, at: Address, amount: int) -> None:
        if not self.state.carried or self.state.carried.source.list_name == _RESULT:
            self.actions.append(Craft(amount, at.location))

    def _hold(self, held: Carried, amount: int) -> None:
        held = held._replace(stack=held.stack._replace(amount=amount))
        self.state = self.state._replace(carried=held if amount > 0 else None)

    def _take(self, slot: Slot, amount: int, *, grab: bool = True) -> None:
        at = slot.address
        self._hold(Carried(at, self.stock[at], slot.grid.slot_size, dragged=grab), amount)

    def _sweep(self, held: Carried, at: Address, most: int) -> None:
        """Brings the same items home from another slot, and holds them too."""
        lying, home = self.stock[at], self.stock[held.source]
        if alike(lying, home) and (amount := min(most, self.stock.fitting(lying, home))):
            self._act(Move(amount, at, held.source))
            self._hold(held, held.stack.amount + amount)

    def _put(self, held: Carried, amount: int) -> None:
        """Puts items in the slot under the pointer, or drops them if there is none."""
        if self._slot is None:
            self._act(Drop(amount, held.source))
        elif (at := self._slot.address) != held.source:
            home, lying = self.stock[held.source], self.stock[at]
            offered = min(amount, home.amount)
            if amount := min(offered, self.stock.fitting(home, lying)):
                self._act(Move(amount, held.source, at))
            elif offered and not held.awaited:
                self._act(Move(offered, held.source, at))
                held = held._replace(awaited=lying, dragged=False)
        self._hold(held, held.stack.amount - amount)

    def _spread(self, held: Carried, at: Address) -> None:
        """Adds a slot to the spread if it may join, and works out the shares again."""
        shares = dict.fromkeys([*held.shares, at], 0)
        if len(shares) > held.stack.amount or not self._friendly(held, at):
            return
        if len(shares) > 1:
            even, rest = divmod(held.stack.amount, len(shares))
            part = held.stack._replace(amount=even)
            for each in shares:
                fits = self.stock.fitting(part, self.stock[each])
                shares[each] = even + rest if each == held.source else fits
        self._hold(held._replace(shares=shares), held.stack.amount)

    def _send_on(self, at: Address, amount: int, *, as_list: str = "") -> bool:
        """Sends items to the next list in the ring. False if nothing can be sent."""
        ring, here = self._layout.input_rules.ring, (at.location, as_list or at.list_name)
        if not amount or len(ring) < 2 or here not in ring:
            return False
        target = ring[(ring.index(here) + 1) % len(ring)]
        if exists := self.stock.has(*target):
            self._act(MoveSomewhere(amount, at, *target))
        return exists

    def _act(self, action: Move | MoveSomewhere | Drop) -> None:
        """Sends an action. With a server, only the player's own slots change before it answers."""
        self.actions.append(action)
        locations = {part.location for part in action if isinstance(part, Address)}
        if isinstance(action, MoveSomewhere):
            locations.add(action.location)
        if not self._served or locations == {"current_player"}:
            self.stock.apply(action)
