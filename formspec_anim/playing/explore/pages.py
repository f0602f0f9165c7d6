"""The pages that a search has found, and the ways between them."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field

from formspec_anim.playing.explore.actions import Story
from formspec_anim.playing.explore.attempts import Attempt
from formspec_anim.playing.explore.controls import Shape
from formspec_anim.playing.explore.entrances import Entrance


@dataclass(eq=False)
class FoundPage:
    """The forms of one shape, with what is left to try on them."""

    shape: Shape
    entrance: Entrance
    route: Story  # by which it was first reached
    is_ours: bool
    attempts: list[Attempt]  # those that are left
    text: str = ""  # of its first form; "" stands for an entrance that has shown none
    exits: dict[Story, "FoundPage"] = field(default_factory=dict)
    guessed: set[Story] = field(default_factory=set)  # exits that were taken over from other pages
    restarts: int = 0  # that it took to come back to it
    is_lost: bool = False  # there is no way back

    def has_all_of(self, other: "FoundPage") -> bool:
        """Whether it can stand in for `other`, which a mod may never show again."""
        return self.shape.owner == other.shape.owner and self.shape.controls >= other.shape.controls

    def ways(self) -> Iterator[tuple["FoundPage", Story]]:
        """Each page that it leads to, the nearest first, with the exit to take."""
        queue, seen = deque[tuple[FoundPage, Story]]([(self, ())]), {self}
        while queue:
            page, first = queue.popleft()
            yield page, first
            for actions, following in sorted(page.exits.items(), key=lambda way: len(way[0])):
                if following not in seen:
                    seen.add(following)
                    queue.append((following, first or actions))
