"""Which elements belong to the header, and which to a container."""

from collections.abc import Iterable, Sequence

from formspec_anim.form.form import Form
from formspec_anim.form.layout.arrange import read_header
from formspec_anim.form.layout.element import Element, Skipped

OPENERS = ("container", "scroll_container")
CLOSERS = ("container_end", "scroll_container_end")
SIZES = ("size", "invsize")


def listed(form: Form) -> list[Element]:
    """The page knows an element by its number, which is its place in this list."""
    return [element for element in form.elements if element.node.text]


def numbers_of(form: Form) -> dict[object, int]:
    return {element: number for number, element in enumerate(listed(form))}


class Structure:
    """A block is one element, or a container with all up to its end."""

    def __init__(self, form: Form) -> None:
        self.elements = listed(form)
        header = form.elements[: read_header(form.elements)[1]]
        self.body_start = sum(1 for element in header if element.node.text)
        self.parents: list[int | None] = []
        self._blocks: dict[int, range] = {}
        opened: list[int] = []
        for number, element in enumerate(self.elements):
            name = "" if isinstance(element, Skipped) else element.node.name
            if name in CLOSERS and opened:
                first = opened.pop()
                self._blocks[first] = self._blocks[number] = range(first, number + 1)
            self.parents.append(opened[-1] if opened else None)
            if name in OPENERS:
                opened.append(number)
        self._blocks |= {first: range(first, len(self.elements)) for first in opened}
        sizes = (n for n in range(self.body_start) if self.elements[n].node.name in SIZES)
        self.size = max(sizes, default=None)  # the number of the size[] that counts

    def block(self, number: int) -> range:
        return self._blocks.get(number, range(number, number + 1))

    def outermost(self, numbers: Iterable[int]) -> list[range]:
        """Their blocks in order, except for those that lie inside another."""
        blocks: list[range] = []
        for block in sorted(map(self.block, numbers), key=lambda each: each.start):
            if not blocks or block.start >= blocks[-1].stop:
                blocks.append(block)
        return blocks

    def siblings(self, number: int) -> Sequence[range]:
        """The blocks of the body that have its container."""
        body, parent = range(self.body_start, len(self.elements)), self.parents[number]
        return self.outermost(each for each in body if self.parents[each] == parent)
