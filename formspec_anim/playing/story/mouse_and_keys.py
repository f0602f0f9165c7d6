"""The player's mouse and keys, over time."""

from collections.abc import Callable, Iterator
from functools import partial

from formspec_anim.base.errors import FormspecError
from formspec_anim.base.geometry import Point, clamp
from formspec_anim.form.elements.dropdown import ComboBox
from formspec_anim.form.elements.edit_box import EditBox
from formspec_anim.form.elements.row_list import RowList
from formspec_anim.form.elements.scrollbar import Bar
from formspec_anim.form.layout.state import MouseButton
from formspec_anim.form.layout.views import view_of, views_of
from formspec_anim.form.layout.widget import Chooser, View, Widget
from formspec_anim.form.messages import Message
from formspec_anim.form.open_form import OpenForm
from formspec_anim.form.targets import aim
from formspec_anim.playing.story.screen import Screen

# In milliseconds. A tick is the shortest frame that a GIF can hold.
GLIDE, KEY_DELAY = 400, 80
_TICK, _HALF_CLICK, _NOTCH = 20, 120, 120
_ENTRANCE = 30  # pixels from the form's bottom right to where the pointer first appears

_Input = Callable[[OpenForm], list[Message]]


class MouseAndKeys:
    """The input of one step. `pace` is the time of a movement, and `delay` that of a letter.

    Whenever time passes or something is sent, the server may replace the form or close it.
    """

    def __init__(self, screen: Screen, pace: int, delay: int, *, timeless: bool = False) -> None:
        """If it is `timeless`, clicks, keys and the wheel take no time either."""
        self._screen, self._pace, self._delay, self._timeless = screen, pace, delay, timeless

    def _pause(self, duration: int) -> None:
        self._screen.wait(0 if self._timeless else duration)

    @property
    def _form(self) -> OpenForm:
        self._screen.open.time = self._screen.age
        return self._screen.open

    def _view(self, widget: Widget) -> View:
        form = self._form
        if (view := view_of(views_of(form.layout, form.state), widget.key)) is None:
            raise FormspecError(f"the mod sent a form without `{widget.name}` during this step")
        return view

    def _give(self, action: _Input) -> None:
        if messages := action(self._form):
            self._screen.send(messages)

    def eased(self, tick: int = _TICK) -> Iterator[float]:
        """Lets a movement's time pass, and yields how much of it is done."""
        for start in range(0, self._pace, tick):
            share = start / self._pace
            yield share * share * (3 - 2 * share)
            self._screen.wait(min(tick, self._pace - start))
        yield 1

    def glide(self, point: Point) -> None:
        layout, pointer = self._form.layout, self._form.state.pointer
        box = layout.rect.clipped(layout.client.window)
        x, y = pointer or (box.right - _ENTRANCE, box.bottom - _ENTRANCE)
        for done in self.eased() if pointer != point else [1]:
            at = x + round((point[0] - x) * done), y + round((point[1] - y) * done)
            if self._screen.down and not self._form.follows_a_drag:
                # A drag goes from its start to its end, over none of the slots or rows between.
                self._form.state = self._form.state._replace(pointer=at if done < 1 else pointer)
                if done < 1:
                    continue
            self._give(partial(OpenForm.move, point=at))

    def _ready_to_press(self) -> None:
        if self._form.state.pointer is None:
            raise FormspecError("the pointer is nowhere yet; name a target, or `hover` first")
        if self._screen.down:
            raise FormspecError("the mouse button is still down; `release` it first")
        self._screen.down, self._screen.blink_start = True, self._screen.time

    def press(self, button: MouseButton = "left", shift: bool = False) -> None:
        self._ready_to_press()
        self._give(lambda form: form.press(button, shift))

    def release(self) -> None:
        if not self._screen.down:
            raise FormspecError("the mouse button is not down; `press` it first")
        self._screen.down = False
        self._give(
            lambda form: form.release(form.state.press.button if form.state.press else "left")
        )

    def click(
        self,
        point: Point | None = None,
        button: MouseButton = "left",
        shift: bool = False,
        double: bool = False,
    ) -> None:
        if point:
            self.glide(point)
        self._click(button, shift, second=False)
        if double:
            self._click(button, shift, second=button == "left")

    def _click(self, button: MouseButton, shift: bool, *, second: bool) -> None:
        """A click is shown slowly, but reaches a server at once, so no new form can split it."""
        screen, form = self._screen, self._form
        self._ready_to_press()
        messages = form.press(button, shift, second)
        held, slow = form.state.held, not (messages and form.served)
        if slow:
            self._pause(_HALF_CLICK)
            if form.served and held and self._form.state.held != held:
                messages += self._form.press(button, shift, second)
        screen.down = False
        self._give(lambda form: messages + form.release(button))
        self._pause(_HALF_CLICK if slow else 2 * _HALF_CLICK)

    def wheel(self, point: Point, notches: int) -> None:
        self.glide(point)
        for _ in range(abs(notches)):
            self._give(lambda form: form.wheel(1 if notches > 0 else -1))
            self._pause(_NOTCH)

    def key(self, name: str) -> None:
        self._strike(self._form.key(name), KEY_DELAY)

    def write(self, text: str) -> None:
        for keys in text if self._delay else [text]:
            self._strike(self._form.write(keys), self._delay)

    def _strike(self, messages: list[Message], delay: int) -> None:
        self._screen.blink_start = self._screen.time
        self._give(lambda _: messages)
        self._pause(delay)

    def type(self, box: EditBox, text: str, *, clear: bool) -> None:
        if not (view := self._view(box)).focused:
            self.click(aim(view))
        for key in ("ctrl+a", "delete") if clear else ("ctrl+end",):
            self._form.key(key)
        for keys in text if self._delay else [text]:
            view = self._view(box)
            self._form.state = view.widget.keyed(view, keys) or view.state
            self._strike([], self._delay)

    def select(self, chooser: Chooser, index: int, double: bool = False) -> None:
        point = aim(self._view(chooser))
        if isinstance(chooser, ComboBox) and self._form.state.open != chooser.key:
            self.click(point)
        self._form.state, point = chooser.reveal(self._view(chooser), index)
        self.glide(point)
        if isinstance(chooser, ComboBox) and self._form.served:  # a resend shuts the list
            self._form.state, point = chooser.reveal(self._view(chooser), index)
        self.click(point, double=double)

    def toggle(self, table: RowList, index: int) -> None:
        """Clicks on the sign of a tree's row."""
        aim(self._view(table))
        self._form.state, (right, y) = table.reveal(self._view(table), index)
        view = self._view(table)

        def folds(x: int) -> bool:
            state = table.press(view._replace(state=view.state._replace(pointer=(x, y))))
            return state.value(table.key, table.first).closed != view.value(table.first).closed

        if not (sign := list(filter(folds, range(view.rect.left, right)))):
            raise FormspecError(f"row {index + 1} of `{table.name}` has no rows under it")
        self.click((sign[len(sign) // 2], y))

    def scroll(self, widget: Widget, position: float | str) -> None:
        """Drags a scrollbar[] by its thumb, and turns the wheel over anything else.

        A server hears only where the bar ends up.
        """
        dragged = isinstance(widget, Bar)
        bar = widget if dragged else widget.scrollbar
        if not isinstance(bar, Bar) or (slider := bar.slider(self._view(bar))) is None:
            raise FormspecError(f"`{widget.name}` has nothing to scroll")
        least, most, _ = slider.range
        if isinstance(position, str):
            percent = float({"start": "0", "end": "100"}.get(position, position).rstrip("%"))
            goal = least + (most - least) * percent / 100
        else:
            goal = position * (1 if dragged else bar.step)
        way = clamp(round(goal), least, most) - slider.position
        middle = aim(self._view(widget))
        dragged = dragged and not slider.thumb.empty
        self.glide(slider.thumb.center if dragged else middle)
        if dragged:
            self.press()
            self._form.state = self._form.state._replace(grip=None)  # pixels are too coarse
        for done in self.eased():
            moved = slider._replace(position=slider.position + round(way * done))
            state = self._form.state.with_value(bar.key, moved.position)
            self._form.state = state._replace(pointer=moved.thumb.center) if dragged else state
        if dragged:
            self.release()
        if way:
            self._give(lambda form: form.scrolled(bar))
