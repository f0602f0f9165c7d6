"""The pages that a search has found, and the ways between them."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field

from formspec_anim.playing.explore.attempts import Attempt
from formspec_anim.playing.explore.controls import Shape
from formspec_anim.playing.explore.entrances import Entrance
from formspec_anim.playing.explore.story_lines import Story


@dataclass(eq=False)
class Page:
    shape: Shape
    entrance: Entrance
    route: Story  # by which it was first reached
    is_ours: bool
    attempts: list[Attempt]  # those that are left
    exits: dict[Story, "Page"] = field(default_factory=dict)
    restarts: int = 0  # that it took to come back to it
    is_lost: bool = False  # there is no way back

    def has_all_of(self, other: "Page") -> bool:
        """A mod may never show a page in its first state again."""
        return self.shape.owner == other.shape.owner and self.shape.controls >= other.shape.controls

    def ways(self) -> Iterator[tuple["Page", Story]]:
        """Each page that it leads to, the nearest first, with the exit to take."""
        queue, seen = deque[tuple[Page, Story]]([(self, ())]), {self}
        while queue:
            page, first = queue.popleft()
            yield page, first
            for lines in sorted(page.exits, key=len):
                if (following := page.exits[lines]) not in seen:
                    seen.add(following)
                    queue.append((following, first or lines))
