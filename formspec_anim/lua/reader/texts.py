"""Making texts: of values, of other texts, and of the two ways of a branch."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from formspec_anim.lua.reader.values import Either, LuaNumber, Text, Unknown, Value
from formspec_anim.lua.template import Choice, Hole, Known, Leaf, Loop, Spot, leaves_of, mapped

# Past these a text becomes a hole, and its pieces are judged as fragments.
LARGEST, _DEEPEST, _WIDEST_EITHER = 4000, 40, 24
_LEAF = 200  # characters that count as one more leaf


class Texts:
    """Makes texts and keeps them: those that end up in no other are the mod's templates."""

    def __init__(self) -> None:
        self.made: list[Text] = []

    def leaf(self, leaf: Leaf) -> Text:
        text = Text((leaf,), 1 + (len(leaf.text) // _LEAF if isinstance(leaf, Known) else 0))
        if isinstance(leaf, Known) and "[" in leaf.text:
            self.made.append(text)
        return text

    def computed(self, text: str, spot: Spot) -> Text:
        return Text((Known(text, spot, "computed"),))

    def of(self, value: Value, spot: Spot) -> Text:
        """What `..` makes of a value that is written at a spot."""
        if isinstance(value, Text):
            return value
        if isinstance(value, LuaNumber):
            return self.number(f"{value.value:.14g}", value, spot)
        if isinstance(value, Unknown):
            return Text((Hole(spot, value.name, value.outside, value.is_number),))
        if isinstance(value, Either):
            ways = [way for way in (value.yes, value.no) if way is not None and way is not False]
            if len(ways) == 1 and not isinstance(value.yes or value.no, bool):
                return self.of(ways[0], spot)
            if len(ways) == 2:
                yes, no = self.of(value.yes, spot), self.of(value.no, spot)
                return self.choice(value.condition, yes, no) or Text((Hole(spot),))
        return Text((Hole(spot),))

    def number(self, digits: str, number: LuaNumber, spot: Spot) -> Text:
        if number.spot is None:
            return self.computed(digits, spot)
        return Text((Known(digits, number.spot, "number"),))

    def join(self, texts: Sequence[Text], spot: Spot) -> Text:
        parts, size = list[Any](), 0
        for text in texts:
            if (size := size + text.size) > LARGEST:
                return self._overflow(texts, spot)
            parts += text.parts
        return self._of_parts(parts, texts, size)

    def _overflow(self, texts: Sequence[Text], spot: Spot) -> Text:
        run, size = [Text((Hole(spot),))], 1
        for text in texts:
            if size + text.size > LARGEST:
                self.join(run, spot)
                run, size = run[:1], 1
            if text.size < LARGEST // 2:
                run.append(text)
                size += text.size
        return self.join(run, spot)

    def choice(self, condition: str, yes: Text, no: Text) -> Text | None:
        shared = shared_start(yes.parts, no.parts)
        ways = yes.parts[shared:], no.parts[shared:]
        (one, deep), (other, deeper) = map(_measured, ways)
        size, depth = max(yes.size + other, no.size + one) + 1, max(deep, deeper) + 1
        if size > LARGEST or depth > _DEEPEST:
            return None
        parts = *yes.parts[:shared], Choice(condition, *ways, one + other + 1, depth)
        return self._of_parts(parts, (yes, no), size)

    def repeated(self, before: Text, after: Text) -> Text | None:
        """What a loop makes of a text, if one round of it has only added to the end."""
        body = after.parts[len(before.parts) :]
        size, depth = _measured(body)
        if shared_start(before.parts, after.parts) < len(before.parts) or depth >= _DEEPEST:
            return None
        parts = *before.parts, Loop(body, size + 1, depth + 1)
        return self._of_parts(parts, (before, after), after.size + 1)

    def changed(self, text: Text, change: Callable[[Leaf], Leaf], spot: Spot) -> Text:
        parts = mapped(text.parts, change)
        length = sum(len(leaf.text) for leaf in leaves_of(parts) if isinstance(leaf, Known))
        size = max(text.size, length // _LEAF)
        return self._of_parts(parts, (text,), size) if size <= LARGEST else Text((Hole(spot),))

    def _of_parts(self, parts: Iterable[Any], used: Iterable[Text], size: int) -> Text:
        for each in used:
            each.is_used = True
        self.made.append(text := Text(tuple(parts), size))
        return text

    def either(self, condition: str, yes: Value, no: Value) -> Value:
        if yes is no or (isinstance(yes, LuaNumber) and yes == no):
            return yes
        if isinstance(yes, Text) and isinstance(no, Text):
            return self.choice(condition, yes, no) or Unknown()
        size = sum(way.size if isinstance(way, Either) else 1 for way in (yes, no))
        return Either(condition, yes, no, size) if size <= _WIDEST_EITHER else Unknown()


def shared_start(one: tuple[Any, ...], other: tuple[Any, ...]) -> int:
    """How many first parts are the very same."""
    most = min(len(one), len(other))
    if one[:most] == other[:most]:
        return most
    return next(at for at in range(most) if one[at] is not other[at])


def _measured(parts: tuple[Any, ...]) -> tuple[int, int]:
    """The size and the depth of some parts."""
    size = depth = 0
    for part in parts:
        if type(part) is Known:
            size += 1 + len(part.text) // _LEAF
        elif type(part) is Hole:
            size += 1
        else:
            size, depth = size + part.size, max(depth, part.depth)
    return size, depth
