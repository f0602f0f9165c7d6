"""list[], its colours and rings, and item_image[]."""

from collections.abc import Iterator, Sequence
from typing import Annotated

from formspec_anim.base import limits
from formspec_anim.base.color import Color, parse_color
from formspec_anim.base.geometry import Point, Rect, Size, f32, trunc
from formspec_anim.base.numbers import to_int
from formspec_anim.form.elements.item_icon import description_of, draw_stack
from formspec_anim.form.elements.tooltips import TooltipColors, plain_tooltip
from formspec_anim.form.layout.builder import Builder
from formspec_anim.form.layout.element import Element
from formspec_anim.form.layout.pen import Pen
from formspec_anim.form.layout.state import Carried, State
from formspec_anim.form.layout.widget import ITEM_LAYER, LIST_LAYER, Draw, Drawing, View, Widget
from formspec_anim.media.scene.items import ItemStack, parse_stack
from formspec_anim.syntax.kinds import ColorText, Counts, Extent, Kind, MisfitError, Pair, Position

_Location = Annotated[str, Kind("inventory location", str)]
_ListName = Annotated[str, Kind("list name", str)]


def _read_start(raw: str) -> int:
    if (start := to_int(raw)) < 0:
        raise MisfitError("0 or more")
    return start


class _Slots:
    """listcolors[] counts for all of a form's lists, those before it too."""

    def __init__(self) -> None:
        self.normal, self.hovered = Color(128, 128, 128), Color(192, 192, 192)
        self.border: Color | None = None
        self.count = 0


class ListColors(Element):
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


class ListRing(Element):
    """Adds a list to the ring that shift-click moves items along. It draws nothing."""

    names = ("listring",)
    location: _Location
    list_name: _ListName


class LastListsRing(Element):
    """Adds the last two lists to the ring."""

    names = ("listring",)

    @classmethod
    def cut(cls, body: str) -> list[str]:
        return super().cut(body) if body else []


class InventoryList(Element):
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
        grid.slot_size = trunc(size[0]), trunc(size[1])
        grid.count = self.slots[0] * self.slots[1]
        grid.stacks = (form.scene.stacks(self.location, self.list_name) or ())[self.start :]
        if form.scene.inventories is not None:
            grid.count = min(grid.count, len(grid.stacks))
        form.shared(_Slots).count += grid.count
        limits.SLOTS.enforce(form.shared(_Slots).count, "the form")
        form.add(grid)


class SlotGrid(Widget):
    """Its value is the slot whose stack the pointer carries."""

    element: InventoryList
    form: Builder
    pitch: Pair
    slot_size: Size
    count: int
    stacks: Sequence[str]

    def slot(self, view: View, index: int) -> Rect:
        row, column = divmod(index, self.element.slots[0])
        x, y = trunc(f32(column * self.pitch[0])), trunc(f32(row * self.pitch[1]))
        return Rect.at(view.rect.corner, self.slot_size).moved(x, y)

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

    def _index_at(self, view: View, point: Point) -> int | None:
        if not super().holds(view, point) or not all(self.pitch):
            return None
        column, row = (
            trunc(f32((at - start) / step))
            for at, start, step in zip(point, view.rect.corner, self.pitch, strict=True)
        )
        index = column + row * self.element.slots[0]
        return index if 0 <= index < self.count and self.slot(view, index).holds(point) else None

    def holds(self, view: View, point: Point) -> bool:
        return self._index_at(view, point) is not None

    def draw(self, view: View, pen: Pen) -> None:
        colors, slots, clip = self.form.shared(_Slots), list(self._visible(view)), view.clip
        hovered = self._index_at(view, view.pointer) if view.hovered else None
        # The client clips a slot first and then draws it one row taller, past the clip.
        free = pen.unclipped()
        for index, rect in slots:
            seen = rect.clipped(clip)
            color = colors.hovered if index == hovered else colors.normal
            free.fill(seen._replace(top=seen.top - 1), color)
        for _, rect in slots if colors.border else ():
            left, top, right, bottom = Rect(rect.left - 1, rect.top - 1, *rect[2:]).clipped(clip)
            free.frame(Rect(left, top - 1, right + 1, bottom + 1), colors.border or colors.normal)
        for index, rect in slots[: len(self.stacks)]:
            if (self.key, index) != view.state.carried:
                draw_stack(pen, rect, self._stack(index), self.form.scene)

    def tooltip(self, view: View) -> Draw | None:
        stack = self._stack(self._index_at(view, view.pointer))
        if not stack.name or view.state.carried:
            return None
        return plain_tooltip(self.form, description_of(stack, self.form.scene))

    def press(self, view: View) -> State:
        index = self._index_at(view, view.pointer)
        if index is None or view.state.carried or not self._stack(index).name:
            return view.state._replace(carried=None)
        return view.state._replace(carried=Carried(self.key, index))

    def draw_above(self, view: View, pen: Pen) -> None:
        if (carried := view.state.carried) and carried.grid == self.key:
            (x, y), (width, height) = view.pointer, self.slot_size
            rect = Rect.at((x - width // 2, y - height // 2), self.slot_size)
            draw_stack(pen, rect, self._stack(carried.place), self.form.scene)


class ItemImage(Element):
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
