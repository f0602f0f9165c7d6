"""Knowing which page is open, and getting back to another."""

from collections.abc import Callable, Collection

from formspec_anim.playing.explore.actions import Story, is_broken
from formspec_anim.playing.explore.attempts import CLICKS, Attempt, attempts_on
from formspec_anim.playing.explore.controls import Shape, shape_of
from formspec_anim.playing.explore.explorer import Explorer
from formspec_anim.playing.explore.pages import FoundPage

_MOST_HOPS = 8
_MOST_RESTARTS, _MOST_ARRIVALS = 4, 20  # for one page, and for one that only shows on joining


class Navigator:
    def __init__(
        self, explorer: Explorer, item: str, on_form: Callable[[Attempt | None], None]
    ) -> None:
        self.explorer, self.pages = explorer, dict[Shape, FoundPage]()
        self.here: FoundPage | None = None
        self._item, self._on_form = item, on_form
        self._start: FoundPage | None = None  # where the explorer's trail has left a known route
        self._shortest: dict[object, Story] = {}  # to any page of a form, or with the same controls
        self._links: dict[tuple[str, Story], FoundPage] = {}  # where a click has led, by the form

    def note_link(self, page: FoundPage, attempt: Attempt) -> None:
        """A click such as "Back" has led from that page to this. It may do so from others too."""
        if attempt.level != CLICKS or not (here := self.here):
            return
        if here is not page or attempt.actions[-1].kind in ("tab", "row", "choice"):
            self._links[page.shape.owner, attempt.actions] = self._links["", attempt.actions] = here

    def set_out(self) -> FoundPage:
        """Starts the explorer's trail anew, with the route to the open page."""
        assert self.here is not None
        kinds = self.here.entrance.kind, self.explorer.entrance.kind
        if kinds in (("command", "command"), ("command", "inventory")):  # to open it again by
            self.explorer.entrance = self.here.entrance
        self._start, self.explorer.trail = self.here, list(self.here.route)
        return self.here

    def shortcuts(self) -> list[Story]:
        """The trail from the nearest page of its form, from that of its controls, and as it is."""
        trail = tuple(self.explorer.trail)
        if not (page := self._start) or trail[: len(page.route)] != page.route:
            return [trail] * 3
        starts = (self._shortest.get((page.entrance, page.shape[:n]), page.route) for n in (1, 2))
        return [*(each + trail[len(page.route) :] for each in starts), trail]

    def choose(self, due: Collection[FoundPage], last: FoundPage | None) -> FoundPage:
        """Near pages first, so that routes are short. But a known way saves a new server."""
        within_reach = dict(self.here.ways()) if self.here else {}
        is_near = any(page.entrance == self.explorer.entrance for page in due)
        if is_near and within_reach.keys().isdisjoint(due):
            self.reopen()
            self.arrive(None)
            within_reach = dict(self.here.ways()) if self.here else {}
        return min(
            due,
            key=lambda page: (
                page not in within_reach,
                page.entrance != self.explorer.entrance,
                page is not last,
                len(page.route),
            ),
        )

    def go_to(self, page: FoundPage, attempt: Attempt, *, may_restart: bool) -> bool:
        """Goes on from here if it can. Otherwise it resets the world, or starts a new server."""
        explorer = self.explorer
        if self._walk_to(page) or self._stands_in(page, attempt):
            return True
        if page.entrance.again:
            explorer.begin(page.entrance)
            if self._follow(page.entrance.first, page) or self._stands_in(page, attempt):
                return True
            if page.route != page.entrance.first:
                explorer.begin(page.entrance)
                if self._follow(page.route, page):
                    return True
            ways = self.here.ways() if self.here else ()
            alike = next((each for each, _ in ways if each.has_all_of(page)), None)
            if alike and self._walk_to(alike):
                return True
        if not may_restart or page.restarts == (
            _MOST_RESTARTS if page.entrance.again else _MOST_ARRIVALS
        ):
            return False
        page.restarts += 1
        explorer.restart()
        explorer.begin(page.entrance)
        return self._follow(page.route, page)

    def _stands_in(self, page: FoundPage, attempt: Attempt) -> bool:
        """Another mod's page is only a way to ours, so any with the same control will do."""
        here = self.here
        if page.is_ours or not here or page.entrance != self.explorer.entrance:
            return False
        return here.shape.owner == page.shape.owner and attempt.control in here.shape.controls

    def reopen(self) -> bool:
        self.explorer.leave()
        again = self.explorer.entrance.again
        return bool(again) and self.explorer.play(again)

    def arrive(self, attempt: Attempt | None) -> None:
        """Finds out which page this is."""
        explorer, self.here = self.explorer, None
        form, sent = explorer.form, explorer.server_form
        if not form or not sent:
            return
        shape = shape_of(form.layout, sent, explorer.entrance)
        if shape not in self.pages and not is_broken(sent.text):
            is_ours, attempts = explorer.shows_ours, []
            if is_ours:
                attempts = attempts_on(form, self._item)
            elif len(explorer.trail) == 1 and self._may_hold_our_pages():
                clicks = (each for each in attempts_on(form, "") if each.level == CLICKS)
                attempts = [
                    it for it in clicks if not it.control.startswith(("item_", "enter", "escape"))
                ]
            self.pages[shape] = FoundPage(
                shape, explorer.entrance, tuple(explorer.trail), is_ours, attempts, sent.text
            )
        if here := self.pages.get(shape):
            self.here = here
            here.is_ours |= explorer.shows_ours
            for size, story in enumerate(self.shortcuts()[:2], 1):
                key = explorer.entrance, shape[:size]
                self._shortest[key] = min(self._shortest.get(key, story), story, key=len)
        self._on_form(attempt)

    def _may_hold_our_pages(self) -> bool:
        scope, sent = self.explorer.scope, self.explorer.server_form
        return bool(sent and scope.users_of(scope.mod_of(sent.sender)))

    def _follow(self, story: Story, goal: FoundPage) -> bool:
        self.explorer.play(story)
        self.arrive(None)
        return self._walk_to(goal)

    def _walk_to(self, goal: FoundPage) -> bool:
        for _ in range(_MOST_HOPS):
            if not (here := self.here) or not (actions := self._first_exit(here, goal)):
                break
            self.set_out()
            del here.exits[actions]
            went = self.explorer.play(actions)
            self.arrive(None)
            if went and self.here:
                here.exits[actions] = self.here
        return self.here is goal

    def _first_exit(self, here: FoundPage, goal: FoundPage) -> Story | None:
        ways = dict(here.ways())
        if goal not in ways:
            for page in ways:
                self._guess_exits(page)
            ways = dict(here.ways())
        return ways.get(goal)

    def _guess_exits(self, page: FoundPage) -> None:
        """A wrong guess is put right when it is taken."""
        for actions in (each.actions for each in page.attempts if each.level == CLICKS):
            led = self._links.get((page.shape.owner, actions)) or self._links.get(("", actions))
            if led and led.entrance == page.entrance and actions not in page.guessed:
                page.guessed.add(actions)
                page.exits.setdefault(actions, led)
