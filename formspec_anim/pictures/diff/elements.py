"""The elements that were added, removed, moved or changed."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import zip_longest
from os.path import commonprefix
from typing import NamedTuple

from formspec_anim.form.elements.describe import parameters_of
from formspec_anim.form.elements.registry import read
from formspec_anim.form.layout.element import BaseElement
from formspec_anim.media.text.styled import strip_escapes

_LONGEST = 90  # characters of an element or of a value


class ElementChange(NamedTuple):
    verb: str
    element: str
    details: str = ""

    def __str__(self) -> str:
        return f"{self.verb:8}{self.element}{f': {self.details}' * bool(self.details)}"


class _Item(NamedTuple):
    element: BaseElement
    values: dict[str, str]  # as the client reads them, so that 1.0 is 1

    @property
    def kind(self) -> str:
        return self.element.node.name

    def key(self, without: str = "") -> Hashable:
        return self.kind, *(each for each in self.values.items() if each[0] != without)

    def by(self, parameter: str) -> Hashable:
        """A key made of one parameter, or None if the element does not have it."""
        return (self.kind, self.values[parameter]) if self.written(parameter) else None

    def written(self, parameter: str) -> str:
        arguments = self.element.arguments()
        return ";".join(each.raw for each in arguments if each.parameter.name == parameter)


# Each finds the old twin of a new element, among those that the earlier ones left over.
_TWINS: tuple[Callable[[_Item], Hashable], ...] = (
    _Item.key,
    lambda item: item.by("name"),
    lambda item: item.key(without="pos"),
    lambda item: item.by("pos"),
    lambda item: item.by("selectors"),
    lambda item: None if "pos" in item.values or item.by("name") else item.kind,
)


def changes_between(old: Sequence[str], new: Sequence[str]) -> list[ElementChange]:
    """The changes between two runs of forms. A change in many forms is listed once."""
    changes: list[ElementChange] = []
    for verb, a, b, c, d in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        for was, now in zip_longest(old[a:b], new[c:d]) if verb != "equal" else ():
            if was is None or now is None:
                form = _short(now if was is None else was)
                changes.append(
                    ElementChange("added" if was is None else "removed", form, "a whole form")
                )
            else:
                changes += _changes(_items(was), _items(now))
    return list(dict.fromkeys(changes))


def _items(text: str) -> list[_Item]:
    def values(element: BaseElement) -> dict[str, str]:
        given = parameters_of(element)
        return {"": element.node.text} if given is None else {k: repr(v) for k, v in given.items()}

    return [_Item(each, values(each)) for each in read(text) if each.node.text.strip()]


def _changes(old: list[_Item], new: list[_Item]) -> Iterator[ElementChange]:
    was, now = ([item.key() for item in items] for items in (old, new))
    blocks = SequenceMatcher(None, was, now, autojunk=False).get_matching_blocks()
    gone, come = dict(enumerate(old)), dict(enumerate(new))
    for a, b, length in blocks:
        for step in range(length):
            del gone[a + step], come[b + step]
    twins: dict[int, int] = {}
    for key_of in _TWINS:
        waiting = defaultdict[Hashable, deque[int]](deque)
        for index, item in gone.items():
            waiting[key_of(item)].append(index)
        for index, item in come.items():
            if index not in twins and (key := key_of(item)) is not None and waiting[key]:
                twins[index] = waiting[key].popleft()
                del gone[twins[index]]
    yield from (ElementChange("removed", _short(item.element.node.text)) for item in gone.values())
    for index, item in come.items():
        if index not in twins:
            yield ElementChange("added", _short(item.element.node.text))
        elif old[twins[index]].values != item.values:
            yield _change(old[twins[index]], item)
        else:
            yield ElementChange(
                "moved", _short(item.element.node.text), "in the order of the elements"
            )


def _change(old: _Item, new: _Item) -> ElementChange:
    names = [n for n in {**old.values, **new.values} if old.values.get(n) != new.values.get(n)]
    text = _short(new.element.node.text)
    if "" in names:  # the client drops one of them
        return ElementChange("changed", text, f"it was {_short(old.element.node.text)}")
    if names in (["pos"], ["offset"]):
        return ElementChange(
            "moved", text, f"from {old.written(names[0])} to {new.written(names[0])}"
        )
    parts = (f"{name} {_from_to(old.written(name), new.written(name))}" for name in names)
    return ElementChange("changed", text, ", ".join(parts))


def _from_to(old: str, new: str) -> str:
    """Long values are shown from just before the place where they differ."""
    if max(len(old), len(new)) > _LONGEST and (start := len(commonprefix([old, new])) - 20) > 0:  # noqa: RUF071
        old, new = f"...{old[start:]}", f"...{new[start:]}"
    return f'from "{_short(old)}" to "{_short(new)}"'


def _short(text: str) -> str:
    text = " ".join(strip_escapes(text).split())
    return text if len(text) <= _LONGEST else f"{text[: _LONGEST - 3]}..."
