"""Going through a mod's pages. The same mod and the same budget give the same steps."""

from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from formspec_anim.inputs.explore.attempts import CLICKS, Attempt, attempts_on
from formspec_anim.inputs.explore.controls import Shape, shape_of
from formspec_anim.inputs.explore.entrances import Entrance
from formspec_anim.inputs.explore.lines import AWKWARD, ESCAPE, PAUSE, REOPEN, Line, Story
from formspec_anim.inputs.explore.visitor import Visitor

# What has been tried on another page of the same form comes this many levels later each time.
_REPEAT_DELAY, _MOST_REPEATS = 2, 3
_LAST_LEVEL = 12
_MOST_HOPS, _MOST_TURNS = 8, 8
_MOST_RESTARTS, _MOST_ARRIVALS = 2, 20  # for one page, and for one that only shows on joining
_MOST_DUDS = 2  # of a family, before the rest are taken to show no form either


@dataclass(eq=False)
class Page:
    shape: Shape
    entrance: Entrance
    route: Story  # by which it was first reached
    is_ours: bool
    attempts: list[Attempt]  # those that are left
    exits: dict[Story, Shape] = field(default_factory=dict)
    restarts: int = 0
    is_lost: bool = False  # there is no way back to it


class Coverage(NamedTuple):
    forms: int
    controls: int  # that were used
    controls_left: int
    attempts_left: int
    entrances_left: int


class Search:
    """`on_form` is told of each form that is reached, with the attempt that has led to it."""

    def __init__(
        self,
        visitor: Visitor,
        item: str = "",
        on_form: Callable[[Attempt | None], None] = lambda attempt: None,
    ) -> None:
        self.visitor, self.pages = visitor, dict[Shape, Page]()
        self.episodes: list[Story] = []  # a story for each attempt that was made
        self.opened: set[str] = set()  # the names of the entrances that have shown a form
        self._item, self._on_form = item, on_form
        self._here: Page | None = None
        self._tried = Counter[tuple[str, str, str]]()
        self._duds, self._fruitful = Counter[str](), set[str]()
        self._controls, self._used = set[tuple[str, str]](), set[tuple[str, str]]()
        self._entrances_left = 0

    @property
    def coverage(self) -> Coverage:
        ours = [page for page in self.pages.values() if page.is_ours]
        left = sum(
            self._level(page, each) <= _LAST_LEVEL for page in ours for each in page.attempts
        )
        used = len(self._controls & self._used)
        return Coverage(len(ours), used, len(self._controls) - used, left, self._entrances_left)

    def enter(self, entrance: Entrance) -> bool:
        """Whether it shows a form."""
        self.visitor.begin(entrance)
        self.visitor.play(entrance.first)
        self._arrive(None)
        self.episodes.append(tuple(self.visitor.trail))
        if self.visitor.served:
            self.opened.add(entrance.name)
        return self.visitor.served is not None

    def enter_all(self, entrances: Iterable[Entrance], until: float = float("inf")) -> None:
        """`until` is a number of steps."""
        for entrance in entrances:
            family = entrance.family
            if family and family not in self._fruitful and self._duds[family] >= _MOST_DUDS:
                continue
            if self.visitor.steps >= until:
                self._entrances_left += 1
            elif self.enter(entrance):
                self._fruitful.add(family)
            else:
                self._duds[family] += 1

    def explore(self, until: int, wanted: Callable[[Attempt], bool] = lambda each: True) -> None:
        for level in range(1, _LAST_LEVEL + 1):
            done: set[Page] = set()
            while page := self._next_page(done):
                done.add(page)
                for attempt in list(page.attempts):
                    if self.visitor.steps >= until:
                        return
                    if wanted(attempt) and self._level(page, attempt) <= level:
                        if not self._go_to(page):
                            page.is_lost = True
                            break
                        self._make(page, attempt)

    def _next_page(self, done: set[Page]) -> Page | None:
        left = [page for page in self.pages.values() if not (page in done or page.is_lost)]
        return next(
            (p for p in left if p.entrance == self.visitor.entrance), next(iter(left), None)
        )

    def _level(self, page: Page, attempt: Attempt) -> int:
        repeats = self._tried[page.shape.owner, attempt.control, attempt.variant] * bool(
            attempt.lines
        )
        return attempt.level + _REPEAT_DELAY * repeats + _LAST_LEVEL * (repeats >= _MOST_REPEATS)

    def _make(self, page: Page, attempt: Attempt) -> None:
        visitor = self.visitor
        page.attempts.remove(attempt)
        self._tried[page.shape.owner, attempt.control, attempt.variant] += 1
        self._used.add((page.shape.owner, attempt.control))
        visitor.trail = list(page.route)
        for line in self._lines_of(attempt, page):
            if not (self._reopen() if line == REOPEN else visitor.run(line)):
                break
            if not visitor.served and line != ESCAPE:  # a mod may take a moment to answer
                visitor.run(PAUSE)
                if not visitor.served and visitor.trail[-1:] == [PAUSE]:
                    visitor.trail.pop()
            if line.kind != "type":
                self._arrive(attempt)
        else:
            if not visitor.served and self._reopen():
                self._arrive(attempt)
            if self._here and attempt.lines and not AWKWARD.search(str(attempt.lines)):
                page.exits[tuple(visitor.trail[len(page.route) :])] = self._here.shape
        self._arrive(attempt)
        self.episodes.append(tuple(visitor.trail))

    def _lines_of(self, attempt: Attempt, page: Page) -> Iterator[Line]:
        """A button such as "Next" is clicked again while it turns to a page of the same shape."""
        shown = [self.visitor.served and self.visitor.served.text]
        yield from attempt.lines
        turns = attempt.level == CLICKS and not attempt.control.startswith("item_")
        while turns and attempt.lines[-1].kind in ("button", "toggle", "link"):
            served = self.visitor.served
            if self._here is not page or not served or served.text in shown or shown[_MOST_TURNS:]:
                return
            shown.append(served.text)
            yield attempt.lines[-1]

    def _reopen(self) -> bool:
        self.visitor.leave()
        again = self.visitor.entrance.again
        return bool(again) and self.visitor.play(again)

    def _arrive(self, attempt: Attempt | None) -> None:
        """Finds out which page this is."""
        visitor, self._here = self.visitor, None
        form, served = visitor.form, visitor.served
        if not form or not served:
            return
        shape = shape_of(form.layout, served, visitor.entrance)
        is_spoilt = any("" in match.groups() for match in AWKWARD.finditer(served.text))
        if shape not in self.pages and not is_spoilt:
            is_ours, attempts = visitor.shows_ours, []
            if is_ours:
                attempts = attempts_on(form, self._item)
                self._controls |= {
                    (shape.owner, each.control) for each in attempts if _counts(each)
                }
            elif len(visitor.trail) == 1 and self._may_hold_our_pages():
                attempts = [each for each in attempts_on(form, "") if each.level == CLICKS]
            self.pages[shape] = Page(
                shape, visitor.entrance, tuple(visitor.trail), is_ours, attempts
            )
        self._here = self.pages.get(shape)
        if self._here and not self._here.is_ours and visitor.shows_ours and not is_spoilt:
            self._here.is_ours = True
        self._on_form(attempt)

    def _may_hold_our_pages(self) -> bool:
        scope, served = self.visitor.scope, self.visitor.served
        return bool(served and scope.users_of(scope.mod_of(served.sender)))

    def _go_to(self, page: Page) -> bool:
        """From here if it can; else from the form's start; else in a tidied world, or a new one."""
        visitor = self.visitor
        if visitor.entrance == page.entrance:
            if self._walk_to(page):
                return True
            if self._reopen():
                self._arrive(None)
                if self._walk_to(page):
                    return True
        if page.entrance.again:
            visitor.begin(page.entrance)
            if self._follow(page.entrance.first, page):
                return True
            visitor.begin(page.entrance)
            # Rows that have come or gone meanwhile are not worth a new server each time.
            if self._follow(page.route, page) or (
                page.restarts and self._here and self._here.shape[:2] == page.shape[:2]
            ):
                return True
        if page.restarts == (_MOST_RESTARTS if page.entrance.again else _MOST_ARRIVALS):
            return False
        page.restarts += 1
        visitor.restart()
        visitor.begin(page.entrance)
        return self._follow(page.route, page)

    def _follow(self, story: Story, goal: Page) -> bool:
        self.visitor.play(story)
        self._arrive(None)
        return self._walk_to(goal)

    def _walk_to(self, goal: Page) -> bool:
        for _ in range(_MOST_HOPS):
            if (here := self._here) in (goal, None) or not (lines := self._first_hop(here, goal)):
                break
            assert here is not None
            self.visitor.trail = list(here.route)
            expected, went = here.exits.pop(lines), self.visitor.play(lines)
            self._arrive(None)
            if went and self._here and self._here.shape == expected:
                here.exits[lines] = expected
        return self._here is goal

    def _first_hop(self, start: Page | None, goal: Page) -> Story:
        queue, seen = deque[tuple[Page | None, Story]]([(start, ())]), {start}
        while queue:
            page, first = queue.popleft()
            for lines in sorted(page.exits, key=len) if page else ():
                assert page is not None
                if (following := self.pages[page.exits[lines]]) is goal:
                    return first or lines
                if following not in seen:
                    seen.add(following)
                    queue.append((following, first or lines))
        return ()


def _counts(attempt: Attempt) -> bool:
    return attempt.control not in ("", "enter", "escape", "idle")
