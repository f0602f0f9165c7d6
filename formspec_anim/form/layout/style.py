"""The cascade of style[] and style_type[], and the reading of a property's value."""

from collections.abc import Mapping

from formspec_anim.base.color import Color, parse_color
from formspec_anim.base.geometry import NOWHERE, Rect, clamp
from formspec_anim.base.numbers import is_yes, to_float, to_int
from formspec_anim.media.text.fontbook import Face
from formspec_anim.syntax.escapes import split
from formspec_anim.syntax.kinds import Pair, read_middle, read_numbers

FOCUSED, HOVERED, PRESSED = 1, 2, 4
STATES = {"default": 0, "focused": FOCUSED, "hovered": HOVERED, "pressed": PRESSED}

Properties = dict[str, str]


class Style:
    """An element's style in one state. An empty or unreadable value means the default."""

    def __init__(self, properties: Mapping[str, str]) -> None:
        self._properties = properties

    def text(self, name: str) -> str:
        return self._properties.get(name, "")

    def flag(self, name: str, default: bool = False) -> bool:
        return is_yes(value) if (value := self.text(name)) else default

    def color(self, name: str, default: Color) -> Color:
        return parse_color(self.text(name)) or default

    def insets(self, name: str) -> Rect:
        return read_middle(value) if (value := self.text(name)) else NOWHERE

    def pair(self, name: str, default: Pair) -> Pair:
        numbers = read_numbers(value) if (value := self.text(name)) else ()
        return (numbers[0], numbers[-1]) if len(numbers) in (1, 2) else default

    def four(self, name: str) -> list[str]:
        """Read a property of one, two or four values as one for each corner or side."""
        values = split(self.text(name), ",")
        return (values * 4)[:4] if len(values) in (1, 2, 4) else [""] * 4

    @property
    def face(self) -> Face:
        words, size = split(self.text("font"), ","), self.text("font_size")
        families = [word for word in words if word in ("normal", "mono")]
        face = Face(None, families[-1:] == ["mono"], "bold" in words, "italic" in words)
        if size.startswith("*"):
            return face._replace(times=to_float(size[1:]))
        if size[:1] in "+-":
            return face._replace(plus=to_int(size))
        return face._replace(size=clamp(to_int(size), 1, 999))


class Styles:
    """One element's properties for each combination of states."""

    def __init__(self) -> None:
        self._by_state: dict[int, Properties] = {}

    def set(self, state: int, properties: Mapping[str, str]) -> None:
        self._by_state.setdefault(state, {}).update(properties)

    def merge(self, other: "Styles") -> None:
        for state, properties in other._by_state.items():
            self.set(state, properties)

    def exactly(self, state: int) -> Style:
        return Style(self._by_state.get(state, {}))

    def at(self, state: int) -> Style:
        # Sharing one state is enough: `focused+hovered` also styles a pressed, focused button.
        merged: Properties = {}
        for other in sorted(self._by_state):
            if not other or (other & state and other <= state):
                merged |= self._by_state[other]
        return Style(merged)


class Stylesheet:
    def __init__(self) -> None:
        self._rules: dict[tuple[bool, str], Styles] = {}

    def add(self, selector: str, state: int, properties: Properties, *, by_type: bool) -> None:
        self._rules.setdefault((by_type, selector), Styles()).set(state, properties)

    def styles(self, name: str, *types: str) -> Styles:
        """Collect an element's styles. `types` run from the general to the special."""
        styles = Styles()
        for key in (True, "*"), (False, "*"), *((True, each) for each in types), (False, name):
            if key in self._rules:
                styles.merge(self._rules[key])
        return styles

    def style(self, name: str, *types: str) -> Style:
        return self.styles(name, *types).exactly(0)
