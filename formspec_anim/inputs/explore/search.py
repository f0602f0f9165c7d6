"""Going through a mod's pages. The same mod and the same budget give the same steps."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from formspec_anim.inputs.explore.attempts import CLICKS, Attempt, attempts_on
from formspec_anim.inputs.explore.controls import Shape, shape_of
from formspec_anim.inputs.explore.entrances import INVENTORY, JOIN, Entrance, replaced_inventory
from formspec_anim.inputs.explore.lines import (
    AWKWARD,
    ESCAPE,
    PAUSE,
    REOPEN,
    Line,
    Story,
    is_spoilt,
)
from formspec_anim.inputs.explore.pages import Page
from formspec_anim.inputs.explore.visitor import Visitor

# What has been tried on another page of the same form comes this many levels later each time.
_REPEAT_DELAY, _MOST_REPEATS = 3, 3
_LAST_LEVEL = 12
_MOST_HOPS, _MOST_TURNS = 8, 8
_MOST_RESTARTS, _MOST_ARRIVALS = 4, 20  # for one page, and for one that only shows on joining
_MOST_DUDS = 2  # of a family, before the rest are taken to show no form either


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
        self._start: Page | None = None  # where the visitor's trail has left a known route
        self._shortest: dict[object, Story] = {}  # to any page of a form, or with the same controls

    @property
    def coverage(self) -> Coverage:
        ours = [page for page in self.pages.values() if page.is_ours]
        left = sum(
            self._level(page, each) <= _LAST_LEVEL for page in ours for each in page.attempts
        )
        used = len(self._controls & self._used)
        return Coverage(len(ours), used, len(self._controls) - used, left, self._entrances_left)

    def shortcuts(self) -> list[Story]:
        """The trail from the nearest page of its form, from that of its controls, and as it is."""
        trail = tuple(self.visitor.trail)
        if not (page := self._start) or trail[: len(page.route)] != page.route:
            return [trail] * 3
        starts = (self._shortest.get((page.entrance, page.shape[:n]), page.route) for n in (1, 2))
        return [*(each + trail[len(page.route) :] for each in starts), trail]

    def enter(self, entrance: Entrance) -> bool:
        """Whether it shows a form."""
        self.visitor.begin(entrance)
        self.visitor.play(entrance.first)
        self._arrive(None)
        self.episodes.append(tuple(self.visitor.trail))
        if self.visitor.served:
            self.opened.add(entrance.name)
        return self.visitor.served is not None

    def enter_start(self) -> None:
        """What a player has without any node, item or command."""
        visitor = self.visitor
        setters = [
            mod for mod in visitor.session.ask("inventory_setters") if mod in visitor.scope.names
        ]
        self.enter_all([JOIN, INVENTORY])
        if not visitor.shows_ours:
            self.enter_all(map(replaced_inventory, setters))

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

    def explore(
        self,
        until: int,
        last_level: int = _LAST_LEVEL,
        wanted: Callable[[Attempt], bool] = lambda each: True,
    ) -> None:
        for level in range(1, last_level + 1):
            done, page = set[Page](), None
            while self.visitor.steps < until:
                due = {}
                for each in self.pages.values():
                    if not (each in done or each.is_lost):
                        left = (a for a in each.attempts if self._level(each, a) <= level)
                        if attempt := next(filter(wanted, left), None):
                            due[each] = attempt
                        else:
                            done.add(each)
                if not due:
                    break
                page = self._choose(due, page)
                if self._go_to(page):
                    self._make(page, due[page])
                else:
                    page.is_lost = True

    def _choose(self, due: Mapping[Page, Attempt], last: Page | None) -> Page:
        """Near pages first, so that routes are short. But a known way saves a new server."""
        within_reach = dict(self._here.ways()) if self._here else {}
        if not within_reach.keys() & due.keys() and self.visitor.entrance in (
            page.entrance for page in due
        ):
            self._reopen()
            self._arrive(None)
            within_reach = dict(self._here.ways()) if self._here else {}
        return min(
            due,
            key=lambda page: (
                page not in within_reach,
                page.entrance != self.visitor.entrance,
                page is not last,
                len(page.route),
            ),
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
        page = self._here or page
        self._start, visitor.trail = page, list(page.route)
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
                page.exits[tuple(visitor.trail[len(page.route) :])] = self._here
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
        if shape not in self.pages and not is_spoilt(served.text):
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
        if here := self.pages.get(shape):
            self._here = here
            here.is_ours |= visitor.shows_ours
            for size, story in enumerate(self.shortcuts()[:2], 1):
                key = visitor.entrance, shape[:size]
                self._shortest[key] = min(self._shortest.get(key, story), story, key=len)
        self._on_form(attempt)

    def _may_hold_our_pages(self) -> bool:
        scope, served = self.visitor.scope, self.visitor.served
        return bool(served and scope.users_of(scope.mod_of(served.sender)))

    def _go_to(self, page: Page) -> bool:
        """Goes on from here if it can. Otherwise it resets the world, or starts a new server."""
        visitor = self.visitor
        if self._walk_to(page):
            return True
        if page.entrance.again:
            visitor.begin(page.entrance)
            if self._follow(page.entrance.first, page):
                return True
            if page.route != page.entrance.first:
                visitor.begin(page.entrance)
                if self._follow(page.route, page):
                    return True
            ways = self._here.ways() if self._here else ()
            if (alike := next((p for p, _ in ways if p.has_all_of(page)), None)) and self._walk_to(
                alike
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
            if not (here := self._here) or not (lines := dict(here.ways()).get(goal)):
                break
            self._start, self.visitor.trail = here, list(here.route)
            del here.exits[lines]
            went = self.visitor.play(lines)
            self._arrive(None)
            if went and self._here:
                here.exits[lines] = self._here
        return self._here is goal


def _counts(attempt: Attempt) -> bool:
    return attempt.control not in ("", "enter", "escape", "idle")
