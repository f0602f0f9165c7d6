"""Which elements belong to the header, and which to a container."""

from collections.abc import Iterable

from formspec_anim.form.form import LaidOutForm
from formspec_anim.form.layout.arrange import read_header
from formspec_anim.form.layout.element import BaseElement, Skipped

OPENERS = ("container", "scroll_container")
CLOSERS = ("container_end", "scroll_container_end")
SIZES = ("size", "invsize")


def listed(form: LaidOutForm) -> list[BaseElement]:
    """List the form's elements. The page knows each by its number: its index in this list."""
    return [element for element in form.elements if element.node.text]


def numbers_of(form: LaidOutForm) -> dict[object, int]:
    return {element: number for number, element in enumerate(listed(form))}


class Structure:
    """How a form's elements nest. A block is one element, or a container with its content."""

    def __init__(self, form: LaidOutForm) -> None:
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

    def scroll_container_of(self, number: int) -> int | None:
        parent = self.parents[number]
        while parent is not None and self.elements[parent].node.name != "scroll_container":
            parent = self.parents[parent]
        return parent

    def outermost(self, numbers: Iterable[int]) -> list[range]:
        """Return the elements' blocks in order, except those inside another of them."""
        blocks: list[range] = []
        for block in sorted(map(self.block, numbers), key=lambda each: each.start):
            if not blocks or block.start >= blocks[-1].stop:
                blocks.append(block)
        return blocks

    def children(self, container: int | None) -> list[range]:
        """Return the blocks that are directly in a container or, for None, in the form's body."""
        body = range(self.body_start, len(self.elements))
        return self.outermost(each for each in body if self.parents[each] == container)
