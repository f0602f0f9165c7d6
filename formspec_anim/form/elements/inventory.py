"""list[], its colours and rings, and item_image[]."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Annotated

from formspec_anim.base import limits
from formspec_anim.base.color import Color, parse_color
from formspec_anim.base.geometry import Point, Rect, Size, clamp, f32, trunc
from formspec_anim.base.numbers import to_int
from formspec_anim.form.elements.item_icon import description_of, draw_stack
from formspec_anim.form.elements.tooltips import TooltipColors, plain_tooltip
from formspec_anim.form.layout.builder import Builder
from formspec_anim.form.layout.element import BaseElement
from formspec_anim.form.layout.pen import Pen, edges_of, fills
from formspec_anim.form.layout.state import Carried
from formspec_anim.form.layout.widget import ITEM_LAYER, LIST_LAYER, Draw, Drawing, View, Widget
from formspec_anim.form.messages import Address
from formspec_anim.media.scene.items import ItemStack, parse_stack
from formspec_anim.paint.ops import Fill
from formspec_anim.syntax.kinds import ColorText, Counts, Extent, Kind, MisfitError, Pair, Position

_Location = Annotated[str, Kind("inventory location", str)]
_ListName = Annotated[str, Kind("list name", str)]


def _read_start(raw: str) -> int:
    if (start := to_int(raw)) < 0:
        raise MisfitError("0 or more")
    return start


class _Slots:
    """A form's lists and their colours. listcolors[] also counts for the lists before it."""

    def __init__(self) -> None:
        self.normal, self.hovered = Color(128, 128, 128), Color(192, 192, 192)
        self.border: Color | None = None
        self.count = 0
        self.grids: list[SlotGrid] = []


class ListColors(BaseElement):
    """The colours of inventory slots and of tooltips."""

    names = ("listcolors",)
    refused_counts = (4,)
    normal: ColorText
    hovered: ColorText
    border: ColorText = ""
    tooltip_background: ColorText = ""
    tooltip_text: ColorText = ""

    def place(self, form: Builder) -> None:
        slots, tooltip = form.shared(_Slots), form.shared(TooltipColors)
        slots.normal = parse_color(self.normal) or slots.normal
        slots.hovered = parse_color(self.hovered) or slots.hovered
        slots.border = parse_color(self.border) or slots.border
        tooltip.background = parse_color(self.tooltip_background) or tooltip.background
        tooltip.text = parse_color(self.tooltip_text) or tooltip.text


class ListRing(BaseElement):
    """Adds a list to the ring that shift-click moves items along. It draws nothing."""

    names = ("listring",)
    location: _Location
    list_name: _ListName

    def place(self, form: Builder) -> None:
        form.input_rules.ring.append((form.scene.spelled(self.location), self.list_name))


class LastListsRing(BaseElement):
    """Adds the last two lists to the ring."""

    names = ("listring",)

    @classmethod
    def cut(cls, body: str) -> list[str]:
        return super().cut(body) if body else []

    def place(self, form: Builder) -> None:
        if len(grids := form.shared(_Slots).grids) > 1:
            form.input_rules.ring += [grid.address(0)[:2] for grid in grids[-2:]]


class InventoryList(BaseElement):
    """A grid of an inventory list's slots."""

    names = ("list",)
    location: _Location
    list_name: _ListName
    pos: Position
    slots: Counts
    start: Annotated[int, Kind("integer", _read_start)] = 0

    def place(self, form: Builder) -> None:
        style, unit = form.styles.style("", "list"), form.units.slot
        size = [max(f32(n * unit), 1) if n > 0 else unit for n in style.pair("size", (0, 0))]
        gaps = zip(style.pair("spacing", (-1, -1)), form.grid.gap, size, strict=True)
        pitch = [f32((gap if n < 0 else f32(n * unit)) + side) for n, gap, side in gaps]
        corner = form.grid.point(self.pos)
        far = (
            trunc(f32(f32(start + f32((count - 1) * step)) + side))
            for start, count, step, side in zip(corner, self.slots, pitch, size, strict=True)
        )
        grid = SlotGrid(self, Rect(*corner, *far), noclip=style.flag("noclip"), layer=LIST_LAYER)
        grid.form, grid.pitch = form, (pitch[0], pitch[1])
        grid.location = form.scene.spelled(self.location)
        grid.slot_size = trunc(size[0]), trunc(size[1])
        grid.count = self.slots[0] * self.slots[1]
        grid.stacks = (form.scene.stacks(self.location, self.list_name) or ())[self.start :]
        if form.scene.inventories is not None:
            grid.count = min(grid.count, len(grid.stacks))
        form.shared(_Slots).count += grid.count
        limits.SLOTS.enforce(form.shared(_Slots).count, "the form")
        form.shared(_Slots).grids.append(form.add(grid))


class SlotGrid(Widget):
    element: InventoryList
    form: Builder
    location: str
    pitch: Pair
    slot_size: Size
    count: int
    stacks: Sequence[str]

    def address(self, index: int) -> Address:
        return Address(self.location, self.element.list_name, self.element.start + index)

    def slot(self, view: View, index: int) -> Rect:
        return _slot(view.rect, self.slot_size, self.pitch, self.element.slots[0], index)

    def _visible(self, view: View) -> Iterator[tuple[int, Rect]]:
        clip = view.clip
        for index in range(self.count):
            if (rect := self.slot(view, index)).overlaps(clip):
                yield index, rect
            elif rect.top >= clip.bottom:
                return

    def _stack(self, index: int | None) -> ItemStack:
        known = index is not None and index < len(self.stacks)
        return parse_stack(self.stacks[index or 0]) if known else ItemStack()

    def index_at(self, view: View, point: Point) -> int | None:
        if not super().holds(view, point) or not all(self.pitch):
            return None
        column, row = (
            trunc(f32((at - start) / step))
            for at, start, step in zip(point, view.rect.corner, self.pitch, strict=True)
        )
        index = column + row * self.element.slots[0]
        return index if 0 <= index < self.count and self.slot(view, index).holds(point) else None

    def holds(self, view: View, point: Point) -> bool:
        return self.index_at(view, point) is not None

    def _hovered(self, view: View) -> int | None:
        return self.index_at(view, view.pointer) if view.hovered else None

    def look(self, view: View) -> object:
        return self._hovered(view), view.state.carried

    def draw(self, view: View, pen: Pen) -> None:
        colors, slots, clip = self.form.shared(_Slots), list(self._visible(view)), view.clip
        hovered, window = self._hovered(view), pen.client.window
        for index, rect in slots:
            color = colors.hovered if index == hovered else colors.normal
            pen.sheet.ops += _ground(rect, clip, window, color)
        if colors.border:
            for _, rect in slots:
                pen.sheet.ops += _border(rect, clip, window, colors.border)
        carried = view.state.carried
        for index, rect in slots[: len(self.stacks)]:
            stack = self._stack(index)
            stack = _beside(carried, self.address(index), stack) if carried else stack
            draw_stack(pen, rect, stack, self.form.scene)

    def tooltip(self, view: View) -> Draw | None:
        stack = self._stack(self.index_at(view, view.pointer))
        if not stack.name or view.state.carried:
            return None
        return plain_tooltip(self.form, description_of(stack, self.form.scene))

    def draw_carried(self, view: View, pen: Pen) -> None:
        """Draw the carried stack. The form's first list does this for all of its lists."""
        carried, window = view.state.carried, pen.client.window
        if not (carried and view.state.pointer) or self is not self.form.shared(_Slots).grids[0]:
            return
        (x, y), (width, height) = view.pointer, carried.size
        x = clamp(x - width // 2, 0, window.right - width)
        y = clamp(y - height // 2, 0, window.bottom - height)
        if amount := carried.stack.amount - sum(carried.shares.values()):
            stack = carried.stack._replace(amount=amount)
            draw_stack(pen, Rect.at((x, y), carried.size), stack, self.form.scene)


# A story draws the same slots in frame after frame, and a game's forms share most of theirs.
@lru_cache(maxsize=512)
def _slot(grid: Rect, size: Size, pitch: Pair, columns: int, index: int) -> Rect:
    row, column = divmod(index, columns)
    x, y = trunc(f32(column * pitch[0])), trunc(f32(row * pitch[1]))
    return Rect.at(grid.corner, size).moved(x, y)


@lru_cache(maxsize=512)
def _ground(slot: Rect, clip: Rect, window: Rect, color: Color) -> tuple[Fill, ...]:
    """Fill a slot's background. The client clips it first, then draws it one row taller."""
    seen = slot.clipped(clip)
    return fills([seen._replace(top=seen.top - 1)], window, color)


@lru_cache(maxsize=512)
def _border(slot: Rect, clip: Rect, window: Rect, color: Color) -> tuple[Fill, ...]:
    left, top, right, bottom = Rect(slot.left - 1, slot.top - 1, *slot[2:]).clipped(clip)
    return fills(edges_of(Rect(left, top - 1, right + 1, bottom + 1)), window, color)


def _beside(carried: Carried, address: Address, stack: ItemStack) -> ItemStack:
    """Return what a slot shows while a stack is carried."""
    if share := carried.shares.get(address, 0):
        stack = carried.stack._replace(amount=stack.amount + share)
    if address == carried.source:
        stack = stack._replace(amount=stack.amount - carried.stack.amount)
    return stack if stack.amount > 0 else ItemStack()


class ItemImage(BaseElement):
    """An item's icon, with its count and wear."""

    names = ("item_image",)
    pos: Position
    size: Extent
    item: Annotated[str, Kind("item", str)]

    def place(self, form: Builder) -> None:
        def draw(view: View, pen: Pen) -> None:
            draw_stack(pen, view.rect, parse_stack(self.item), form.scene)

        noclip = form.styles.style("", "item_image").flag("noclip")
        rect = form.grid.image(self.pos, self.size)
        form.add(Drawing(self, rect, draw, noclip=noclip, layer=ITEM_LAYER, solid=False))
