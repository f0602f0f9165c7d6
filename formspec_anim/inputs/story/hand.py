"""The player's mouse and keys, over time."""

from collections.abc import Iterator

from formspec_anim.base.errors import FormspecError
from formspec_anim.base.geometry import Point, clamp
from formspec_anim.form.elements.dropdown import ComboBox
from formspec_anim.form.elements.edit_box import EditBox
from formspec_anim.form.elements.row_list import RowList
from formspec_anim.form.elements.scrollbar import Bar
from formspec_anim.form.layout import interact
from formspec_anim.form.layout.views import view_of, views_of
from formspec_anim.form.layout.widget import Chooser, View, Widget
from formspec_anim.inputs.story.stage import Stage
from formspec_anim.inputs.story.values import Position

# In milliseconds. A tick is the shortest frame that a GIF can hold.
GLIDE, KEY_DELAY = 400, 80
_TICK, _HALF_CLICK = 20, 120
_ENTRANCE = 30  # pixels from the form's bottom right to where the pointer first appears


class Hand:
    """For one step. `pace` is how long each of its movements takes."""

    def __init__(self, stage: Stage, pace: int) -> None:
        self._stage, self._pace = stage, pace

    def _view(self, widget: Widget) -> View:
        view = view_of(views_of(self._stage.open.layout, self._stage.open.state), widget.key)
        assert view is not None
        return view

    def _eased(self) -> Iterator[float]:
        """Lets a movement's time pass, and yields how much of it is done."""
        for start in range(0, self._pace, _TICK):
            share = start / self._pace
            yield share * share * (3 - 2 * share)
            self._stage.wait(min(_TICK, self._pace - start))
        yield 1

    def glide(self, point: Point) -> None:
        stage = self._stage
        form = stage.open.layout.rect.clipped(stage.open.layout.client.window)
        x, y = stage.open.state.pointer or (form.right - _ENTRANCE, form.bottom - _ENTRANCE)
        for done in self._eased() if stage.open.state.pointer != point else [1]:
            at = x + round((point[0] - x) * done), y + round((point[1] - y) * done)
            stage.open.move(at)

    def press(self) -> None:
        stage = self._stage
        if stage.open.state.pointer is None:
            raise FormspecError("the pointer is nowhere yet; name a target, or `hover` first")
        if stage.down:
            raise FormspecError("the mouse button is still down; `release` it first")
        stage.open.press()
        stage.down, stage.blink_start = True, stage.time

    def release(self) -> None:
        stage = self._stage
        if not stage.down:
            raise FormspecError("the mouse button is not down; `press` it first")
        stage.open.release()
        stage.down = False

    def click(self, point: Point | None = None) -> None:
        if point:
            self.glide(point)
        for act in self.press, self.release:
            act()
            self._stage.wait(_HALF_CLICK)

    def type(self, box: EditBox, text: str, delay: int, *, clear: bool) -> None:
        stage = self._stage
        if not (view := self._view(box)).focused:
            self.click(interact.aim(view))
        if clear:
            stage.open.state = box.typed(stage.open.state, "")
        for keys in text if delay else [text]:
            stage.open.state = box.keyed(self._view(box), keys) or stage.open.state
            stage.blink_start = stage.time
            stage.wait(delay)

    def select(self, chooser: Chooser, index: int) -> None:
        point = interact.aim(self._view(chooser))
        if isinstance(chooser, ComboBox) and self._stage.open.state.open != chooser.key:
            self.click(point)
        self._stage.open.state, point = chooser.reveal(self._view(chooser), index)
        self.click(point)

    def toggle(self, table: RowList, index: int) -> None:
        """Clicks on the sign of a tree's row."""
        interact.aim(self._view(table))
        self._stage.open.state, (right, y) = table.reveal(self._view(table), index)
        view = self._view(table)

        def folds(x: int) -> bool:
            state = table.press(view._replace(state=view.state._replace(pointer=(x, y))))
            return state.value(table.key, table.first).closed != view.value(table.first).closed

        if not (sign := list(filter(folds, range(view.rect.left, right)))):
            raise FormspecError(f"row {index + 1} of `{table.name}` has no rows under it")
        self.click((sign[len(sign) // 2], y))

    def scroll(self, widget: Widget, position: Position) -> None:
        """Drags a scrollbar[] by its thumb, and turns the wheel over anything else."""
        stage, dragged = self._stage, isinstance(widget, Bar)
        bar = widget if dragged else widget.scrollbar
        if not isinstance(bar, Bar) or (slider := bar.slider(self._view(bar))) is None:
            raise FormspecError(f"`{widget.name}` has nothing to scroll")
        least, most, _ = slider.range
        if position.percent:
            goal = least + (most - least) * position.amount / 100
        else:
            goal = position.amount * (1 if dragged else bar.step)
        way = clamp(round(goal), least, most) - slider.position
        middle = interact.aim(self._view(widget))
        dragged = dragged and not slider.thumb.empty
        self.glide(slider.thumb.center if dragged else middle)
        if dragged:
            self.press()
        for done in self._eased():
            moved = slider._replace(position=slider.position + round(way * done))
            state = stage.open.state.with_value(bar.key, moved.position)
            stage.open.state = state._replace(pointer=moved.thumb.center) if dragged else state
        if dragged:
            self.release()
