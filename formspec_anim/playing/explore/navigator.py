"""Knowing which page is open, and getting back to another."""

from collections.abc import Callable, Collection

from formspec_anim.playing.explore.attempts import CLICKS, Attempt, attempts_on
from formspec_anim.playing.explore.controls import Shape, shape_of
from formspec_anim.playing.explore.pages import Page
from formspec_anim.playing.explore.story_lines import Story, is_spoilt
from formspec_anim.playing.explore.visitor import Visitor

_MOST_HOPS = 8
_MOST_RESTARTS, _MOST_ARRIVALS = 4, 20  # for one page, and for one that only shows on joining


class Navigator:
    def __init__(
        self, visitor: Visitor, item: str, on_form: Callable[[Attempt | None], None]
    ) -> None:
        self.visitor, self.pages = visitor, dict[Shape, Page]()
        self.here: Page | None = None
        self._item, self._on_form = item, on_form
        self._start: Page | None = None  # where the visitor's trail has left a known route
        self._shortest: dict[object, Story] = {}  # to any page of a form, or with the same controls

    def set_out(self) -> Page:
        """Starts the visitor's trail anew, with the route to the open page."""
        assert self.here is not None
        self._start, self.visitor.trail = self.here, list(self.here.route)
        return self.here

    def shortcuts(self) -> list[Story]:
        """The trail from the nearest page of its form, from that of its controls, and as it is."""
        trail = tuple(self.visitor.trail)
        if not (page := self._start) or trail[: len(page.route)] != page.route:
            return [trail] * 3
        starts = (self._shortest.get((page.entrance, page.shape[:n]), page.route) for n in (1, 2))
        return [*(each + trail[len(page.route) :] for each in starts), trail]

    def choose(self, due: Collection[Page], last: Page | None) -> Page:
        """Near pages first, so that routes are short. But a known way saves a new server."""
        within_reach = dict(self.here.ways()) if self.here else {}
        is_near = any(page.entrance == self.visitor.entrance for page in due)
        if is_near and within_reach.keys().isdisjoint(due):
            self.reopen()
            self.arrive(None)
            within_reach = dict(self.here.ways()) if self.here else {}
        return min(
            due,
            key=lambda page: (
                page not in within_reach,
                page.entrance != self.visitor.entrance,
                page is not last,
                len(page.route),
            ),
        )

    def go_to(self, page: Page) -> bool:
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
            ways = self.here.ways() if self.here else ()
            alike = next((each for each, _ in ways if each.has_all_of(page)), None)
            if alike and self._walk_to(alike):
                return True
        if page.restarts == (_MOST_RESTARTS if page.entrance.again else _MOST_ARRIVALS):
            return False
        page.restarts += 1
        visitor.restart()
        visitor.begin(page.entrance)
        return self._follow(page.route, page)

    def reopen(self) -> bool:
        self.visitor.leave()
        again = self.visitor.entrance.again
        return bool(again) and self.visitor.play(again)

    def arrive(self, attempt: Attempt | None) -> None:
        """Finds out which page this is."""
        visitor, self.here = self.visitor, None
        form, served = visitor.form, visitor.served
        if not form or not served:
            return
        shape = shape_of(form.layout, served, visitor.entrance)
        if shape not in self.pages and not is_spoilt(served.text):
            is_ours, attempts = visitor.shows_ours, []
            if is_ours:
                attempts = attempts_on(form, self._item)
            elif len(visitor.trail) == 1 and self._may_hold_our_pages():
                attempts = [each for each in attempts_on(form, "") if each.level == CLICKS]
            self.pages[shape] = Page(
                shape, visitor.entrance, tuple(visitor.trail), is_ours, attempts
            )
        if here := self.pages.get(shape):
            self.here = here
            here.is_ours |= visitor.shows_ours
            for size, story in enumerate(self.shortcuts()[:2], 1):
                key = visitor.entrance, shape[:size]
                self._shortest[key] = min(self._shortest.get(key, story), story, key=len)
        self._on_form(attempt)

    def _may_hold_our_pages(self) -> bool:
        scope, served = self.visitor.scope, self.visitor.served
        return bool(served and scope.users_of(scope.mod_of(served.sender)))

    def _follow(self, story: Story, goal: Page) -> bool:
        self.visitor.play(story)
        self.arrive(None)
        return self._walk_to(goal)

    def _walk_to(self, goal: Page) -> bool:
        for _ in range(_MOST_HOPS):
            if not (here := self.here) or not (lines := dict(here.ways()).get(goal)):
                break
            self.set_out()
            del here.exits[lines]
            went = self.visitor.play(lines)
            self.arrive(None)
            if went and self.here:
                here.exits[lines] = self.here
        return self.here is goal
