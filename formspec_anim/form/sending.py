"""Which fields the client sends, and whether the form then closes."""

from collections.abc import Mapping

from formspec_anim.form.elements.dropdown import ComboBox
from formspec_anim.form.elements.scrollbar import Bar
from formspec_anim.form.layout.arrange import Layout
from formspec_anim.form.layout.input_rules import in_written_order
from formspec_anim.form.layout.state import Event, State
from formspec_anim.form.messages import Closed, Fields, Message

_QUIT, _TRY_QUIT, _ENTER = {"quit": "true"}, {"try_quit": "true"}, {"key_enter": "true"}


class FieldSender:
    """Makes the messages of a form in one state, `time` milliseconds after it was sent."""

    def __init__(self, layout: Layout, state: State, time: int) -> None:
        self._state, self._time, self._rules = state, time, layout.input_rules
        self._widgets = in_written_order(layout.widgets)

    def changes(self, before: State) -> list[Message]:
        """Return the messages for a widget's event, and for each scrollbar[] that moved."""
        messages = self.event(self._state.event) if self._state.event else []
        for bar in self._widgets:
            if isinstance(bar, Bar) and bar.position(before) != bar.position(self._state):
                messages += self.scrolled(bar)
        return messages

    def scrolled(self, bar: Bar) -> list[Message]:
        return [] if bar.owner else self.event(Event(bar.key, f"CHG:{bar.position(self._state)}"))

    def event(self, event: Event) -> list[Message]:
        if event.kind == "exit":
            return [self._fields(_QUIT, event), Closed()]
        if event.kind == "submit":
            return self._submit({})
        if event.kind == "change":
            return [self._fields({}, event)]
        name = event.key[1]
        keys = _ENTER | ({"key_enter_field": name} if name else {})
        closes = self._rules.closes_on_enter.get(name, True)
        return self._submit(keys) if closes else [self._fields(keys)]

    def key(self, name: str) -> list[Message]:
        """Return the messages for a key that no widget has taken."""
        if name == "escape":
            return [Fields(dict(_QUIT)), Closed()] if self._rules.may_close else self._submit({})
        if name == "enter":
            return self._submit(_ENTER)
        return [self._fields({f"key_{name}": "true"})] if name in ("up", "down") else []

    def _submit(self, keys: Mapping[str, str]) -> list[Message]:
        if self._rules.may_close:
            return [self._fields({**_QUIT, **keys}), Closed()]
        return [self._fields({**_TRY_QUIT, **keys})]

    def _fields(self, first: Mapping[str, str], event: Event | None = None) -> Fields:
        """Collect the form's fields. Of elements that share a name, the last one is sent."""
        source = next((each for each in self._widgets if event and each.key == event.key), None)
        fields = dict(first)
        for widget in self._widgets:
            if event and widget is source:
                value = event.value
            elif isinstance(widget, ComboBox) and isinstance(source, ComboBox):
                continue  # a dropdown that changes is the only one to be sent
            else:
                value = widget.field(self._state, self._time)
            if value is not None:
                fields[widget.name] = value
        return Fields(fields)
