"""Finding a short story that shows a fault on a new server."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from formspec_anim.base.diagnostics import Diagnostic
from formspec_anim.inputs.explore.entrances import Entrance
from formspec_anim.inputs.explore.lines import AWKWARD, ESCAPE, Line, Story
from formspec_anim.inputs.explore.visitor import Visitor
from formspec_anim.lint.play.judge import Judge
from formspec_anim.lint.play.seen import Identity, identity_of

_RECENT = 1, 6  # how many of the last attempts are tried as the cause
_LONGEST = 400  # lines
_SHORT = 2  # the search finds near pages first, so no way to one is shorter than this many clicks


@dataclass
class Case:
    fault: Diagnostic
    entrance: Entrance
    guesses: list[Story]  # the likeliest first
    story: Story | None = None  # once one has worked


def guesses_for(fault: Diagnostic, visitor: Visitor, episodes: Sequence[Story]) -> list[Story]:
    """The way to the form; then with what was done before, which may have left something."""
    trail = tuple(visitor.trail)
    pasts = [episodes[-count:] for count in _RECENT]
    if typed := AWKWARD.match(fault._text, fault.offset):
        pasts.insert(0, [each for each in episodes if f"zq{typed[1]}]" in str(each)][-1:])
    joined = [(*(line for each in past for line in (*each, ESCAPE)), *trail) for past in pasts]
    stories = dict.fromkeys([trail, *joined, tuple(visitor.history)])
    return [each for each in stories if len(each) <= _LONGEST]


class Replayer:
    def __init__(self, visitor: Visitor, judge: Judge, cases: dict[Identity, Case]) -> None:
        self._visitor, self._judge, self._cases = visitor, judge, cases
        self._played: set[Story] = set()
        judge.is_replay = True

    def confirm(self, until: int) -> None:
        """Each fault gets its first guess, whatever the budget. Errors get the rest first."""
        cases = sorted(self._cases.values(), key=lambda case: case.fault.severity != "error")
        for case in sorted(cases, key=lambda case: -len(case.guesses[0])):
            if case.story is None:  # a longer story may have passed it
                self._replay(case.guesses[0], case.entrance)
        for case in cases:
            for guess in case.guesses[1:]:
                if case.story is None and self._visitor.steps < until:
                    self._replay(guess, case.entrance)
        for case in cases:
            self._shorten(case, until)

    def _shorten(self, case: Case, until: int) -> None:
        while (story := case.story) is not None:
            for shorter in _without_parts(story):
                if self._visitor.steps >= until:
                    return
                self._replay(shorter, case.entrance)
                if case.story != story:
                    break
            else:
                return

    def _replay(self, story: Story, entrance: Entrance) -> None:
        """Every fault that shows on the way gets the story so far, unless it has a shorter one."""
        if story in self._played:
            return
        self._played.add(story)
        visitor, done, seen = self._visitor, list[Line](), list[Diagnostic]()
        visitor.restart()
        visitor.entrance, self._judge.on_fault = entrance, seen.append
        is_exact, again = True, None
        for line in story:
            if not visitor.served and line.kind not in ("open", "wait"):
                continue
            seen.clear()
            went = visitor.run(line)
            for fault in seen:
                case = self._cases.get(identity_of(fault))
                if case and (case.story is None or len(done) + 1 < len(case.story)):
                    if is_exact:
                        case.fault, case.story = fault, (*done, line)
                    else:
                        again = (*done, line)
            done += [line] * went
            is_exact &= went
        if again:  # a step that failed would end the user's story
            self._replay(again, entrance)


def _without_parts(story: Story) -> Iterator[Story]:
    """The likeliest first. The last line is what shows the fault."""
    last = len(story) - 1
    typing = [at for at in range(last) if story[at].kind in ("type", "wait", "scroll")]
    cuts = [typing, *([at] for at in typing)]
    size = last // 2 if last > _SHORT else 0
    while size:
        cuts += [list(range(start, min(start + size, last))) for start in range(0, last, size)]
        size //= 2
    cuts += [[at, at + 1] for at in range(1, last - 1) if last > _SHORT]
    for cut in filter(None, cuts):
        rest = tuple(line for at, line in enumerate(story) if at not in cut)
        if rest[0].kind == "open" and rest[0].text != "open":
            yield rest
