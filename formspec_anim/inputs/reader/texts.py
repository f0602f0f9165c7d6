"""Making texts: of values, of other texts, and of the two ways of a branch."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from formspec_anim.inputs.reader.values import Either, Number, Text, Unknown, Value
from formspec_anim.syntax.lua.template import Choice, Hole, Known, Leaf, Loop, Spot, mapped

# Past these a text becomes a hole, and its pieces are judged as fragments.
LARGEST, _DEEPEST, _WIDEST_EITHER = 4000, 40, 24


class Texts:
    """Keeps each text that it makes: those that end up in no other are the mod's templates."""

    def __init__(self) -> None:
        self.made: list[Text] = []

    def leaf(self, leaf: Leaf) -> Text:
        text = Text((leaf,), 1 + (len(leaf.text) // 200 if isinstance(leaf, Known) else 0))
        if isinstance(leaf, Known) and "[" in leaf.text:
            self.made.append(text)
        return text

    def computed(self, text: str, spot: Spot) -> Text:
        return Text((Known(text, spot, "computed"),))

    def of(self, value: Value, spot: Spot) -> Text:
        """What `..` makes of a value that is written at a spot."""
        if isinstance(value, Text):
            return value
        if isinstance(value, Number):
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

    def number(self, digits: str, number: Number, spot: Spot) -> Text:
        if number.spot is None:
            return self.computed(digits, spot)
        return Text((Known(digits, number.spot, "number"),))

    def join(self, texts: Sequence[Text], spot: Spot) -> Text:
        if sum(text.size for text in texts) > LARGEST:
            return self._overflow(texts, spot)
        parts: list[Any] = []
        for text in texts:
            parts += text.parts
        return self._of_parts(parts, texts, sum(text.size for text in texts), 0)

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
        size = yes.size + no.size - shared_size(yes, no, shared)
        parts = *yes.parts[:shared], Choice(condition, yes.parts[shared:], no.parts[shared:])
        depth = _depth_of(parts[-1:])
        if size > LARGEST or depth > _DEEPEST:
            return None
        return self._of_parts(parts, (yes, no), size, depth)

    def repeated(self, before: Text, after: Text) -> Text | None:
        """What a loop makes of a text, if one round of it has only added to the end."""
        shared = len(before.parts)
        if shared_start(before.parts, after.parts) < shared or after.depth > _DEEPEST:
            return None
        parts = *before.parts, Loop(after.parts[shared:])
        return self._of_parts(parts, (before, after), after.size, _depth_of(parts[-1:]))

    def changed(self, text: Text, change: Callable[[Leaf], Leaf]) -> Text:
        # Escaping may double the length.
        return self._of_parts(mapped(text.parts, change), (text,), text.size * 5 // 4 + 1, 0)

    def _of_parts(self, parts: Iterable[Any], used: Iterable[Text], size: int, depth: int) -> Text:
        for each in used:
            each.is_used, depth = True, max(depth, each.depth)
        self.made.append(text := Text(tuple(parts), size, depth))
        return text

    def either(self, condition: str, yes: Value, no: Value) -> Value:
        if yes is no or (isinstance(yes, Number) and yes == no):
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


def shared_size(yes: Text, no: Text, shared: int) -> int:
    """No more than the size of the shared start."""
    return max(shared, *(each.size - _size_of(each.parts[shared:]) for each in (yes, no)))


def _size_of(parts: Iterable[Any]) -> int:
    size = 0
    for part in parts:
        if isinstance(part, Choice):
            size += _size_of(part.yes) + _size_of(part.no)
        elif isinstance(part, Loop):
            size += _size_of(part.body)
        else:
            size += 1 + (len(part.text) // 200 if isinstance(part, Known) else 0)
    return size


def _depth_of(parts: Iterable[Any]) -> int:
    depth = 0
    for part in parts:
        if isinstance(part, Choice):
            depth = max(depth, 1 + _depth_of(part.yes + part.no))
        elif isinstance(part, Loop):
            depth = max(depth, 1 + _depth_of(part.body))
    return depth
