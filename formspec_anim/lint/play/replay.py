"""Finding a short story that shows a fault on a new server."""

import math
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from formspec_anim.base.diagnostics import Diagnostic
from formspec_anim.lint.play.fault_finder import FaultFinder
from formspec_anim.lint.repeats import same_in_play
from formspec_anim.playing.explore.actions import AWKWARD, ESCAPE, Action, Story
from formspec_anim.playing.explore.entrances import Entrance
from formspec_anim.playing.explore.explorer import Explorer
from formspec_anim.playing.story.steps import OpenStep

_LONGEST = 200  # actions
_SHORT = 3  # near pages are found first, so a story of so few actions has no needless click
_MOST_TRIES = 16  # to shorten one story


@dataclass
class Case:
    fault: Diagnostic
    entrance: Entrance
    ways: list[Story]  # to the form, the shortest first
    guesses: list[Story]  # for when it needs what was done before
    later: list[Story] = field(default_factory=list)  # on which it has shown again
    story: Story | None = None  # once one has worked


def guesses_for(
    fault: Diagnostic, explorer: Explorer, episodes: Sequence[Story], savings: Sequence[Story]
) -> list[Story]:
    """Stories that may show a fault which needs earlier actions, the likeliest first."""
    trail = tuple(explorer.trail)
    pasts = [episodes[-1:], savings[-2:], episodes[-6:], list(dict.fromkeys(savings))[-20:]]
    if typed := AWKWARD.match(fault._text, fault.offset):
        causes = [each for each in (*episodes, *savings) if f"zq{typed[1]}]" in str(each)]
        pasts[:0] = causes[-1:], causes[-12:]
    joined = [(*(action for each in past for action in (*each, ESCAPE)), *trail) for past in pasts]
    stories = dict.fromkeys([*joined[:-2], explorer.visit, *joined[-2:], tuple(explorer.history)])
    return [each for each in stories if len(each) <= _LONGEST]


class Replayer:
    def __init__(
        self, explorer: Explorer, finder: FaultFinder, cases: dict[Hashable, Case]
    ) -> None:
        self._explorer, self._finder, self._cases = explorer, finder, cases
        self._played: set[Story] = set()
        finder.is_replay = True

    def confirm(self, steps: int) -> None:
        """The ways to each fault are tried, whatever the budget. Errors get more of it."""
        start = self._explorer.steps

        def until(case: Case) -> int:
            return start + (steps if case.fault.severity == "error" else steps // 2)

        cases = sorted(self._cases.values(), key=lambda case: case.fault.severity != "error")
        for case in sorted(cases, key=lambda case: -len(case.ways[0])):
            *shortcuts, trail = dict.fromkeys(case.ways)
            for way in *shortcuts, trail:
                # Another's story may have passed it.
                if case.story is None and (way == trail or self._may_show(way, case)):
                    self._replay(way, case.entrance)
        for case in cases:
            self._shorten(case, until(case))
        for number, case in enumerate(each for each in cases if each.story is None):
            for guess in *case.guesses[:1], *reversed(case.later), *case.guesses[1:]:
                if case.story is None and self._explorer.steps < until(case):
                    self._replay(guess, case.entrance)
            # Such a story is of little use until it has been shortened.
            self._shorten(case, until(case) if number else math.inf)

    def _shorten(self, case: Case, until: float) -> None:
        for shorter in islice(_shorter_stories(case), _MOST_TRIES):
            is_worth = self._explorer.steps < until and shorter[0].kind == "open"
            if is_worth and self._may_show(shorter, case):
                self._replay(shorter, case.entrance)

    def _may_show(self, story: Story, case: Case) -> bool:
        """Tries it on the server that is running, since a new one takes as long as 100 steps."""
        if case.entrance.kind == "join":
            return True
        explorer, seen = self._explorer, list[Diagnostic]()
        self._finder.on_fault = seen.append
        explorer.begin(case.entrance)
        for action in story:
            explorer.run(action)
        return same_in_play(case.fault) in map(same_in_play, seen)

    def _replay(self, story: Story, entrance: Entrance) -> None:
        """Every fault that shows on the way gets the story so far, unless it has a shorter one."""
        if story in self._played:
            return
        self._played.add(story)
        explorer, done, seen = self._explorer, list[Action](), list[Diagnostic]()
        explorer.restart()
        explorer.entrance, self._finder.on_fault = entrance, seen.append
        is_exact, again = True, None
        for action in story:
            if not explorer.server_form and action.kind not in ("open", "wait"):
                continue
            seen.clear()
            went = explorer.run(action)
            for fault in seen:
                case = self._cases.get(same_in_play(fault))
                if case and (case.story is None or len(done) + 1 < len(case.story)):
                    if is_exact:
                        case.fault, case.story = fault, (*done, action)
                    else:
                        again = (*done, action)
            done += [action] * went
            is_exact &= went
        if again:  # a step that failed would end the user's story
            self._replay(again, entrance)


def _shorter_stories(case: Case) -> Iterator[Story]:
    """Each is cut from the case's story as it is by then. The last action shows the fault."""

    def cut(starts: Callable[[Story], list[int]], size: int) -> Iterator[Story]:
        at = 0
        while (story := case.story) and at < len(bounds := starts(story)) - 1:
            yield story[: bounds[at]] + story[bounds[min(at + size, len(bounds) - 1)] :]
            at += size * (case.story == story)

    def openings(story: Story) -> list[int]:
        return [
            at
            for at, action in enumerate(story)
            if action.kind == "open" and action.step != OpenStep()
        ]

    for starts in openings, lambda story: list(range(1, len(story))) * (len(story) > _SHORT):
        size = len(starts(case.story or ())) // 2
        while size:
            yield from cut(starts, size)
            size //= 2
    if (story := case.story) and len(story) == _SHORT and story[1].kind == "type":
        yield story[::2]
