"""Going through a mod's pages. The same mod and the same budget give the same steps."""

from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from typing import NamedTuple

from formspec_anim.playing.explore.actions import AWKWARD, ESCAPE, PAUSE, REOPEN, Action, Story
from formspec_anim.playing.explore.attempts import AWKWARD_TEXTS, CLICKS, WORDS, Attempt
from formspec_anim.playing.explore.entrances import (
    INVENTORY,
    JOIN,
    Entrance,
    Registered,
    entrances_of,
    replaced_inventory,
)
from formspec_anim.playing.explore.explorer import Explorer
from formspec_anim.playing.explore.navigator import Navigator
from formspec_anim.playing.explore.pages import FoundPage
from formspec_anim.playing.explore.steering import Steering

# What has been tried on another page of the same form comes this many levels later each time.
_REPEAT_DELAY, _MOST_REPEATS = 3, 3
_LAST_LEVEL = 12
_MOST_TURNS = 8
_PATIENCE = 400  # steps with no new page, once half of the budget is spent
_FOR_ENTRANCES, _FOR_STEERING = 0.5, 0.25  # of the budget
_MOST_FORMLESS = 2  # entrances of a family, before the rest are taken to show no form either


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
        explorer: Explorer,
        item: str = "",
        on_form: Callable[[Attempt | None], None] = lambda attempt: None,
    ) -> None:
        self.explorer, self.navigator = explorer, Navigator(explorer, item, on_form)
        self.episodes: list[Story] = []  # a story for each attempt that was made
        self.opened: set[str] = set()  # the names of the entrances that have shown a form
        self.entities: list[Registered] = []  # those of our mods that take clicks
        self.makers: dict[str, Entrance] = {}  # the first that has added each of them
        self.formless: list[Entrance] = []  # those that have shown no form
        self._tried = Counter[tuple[str, str, str]]()
        self._misses, self._with_forms = Counter[str](), set[str]()
        self._used = set[tuple[str, str]]()
        self._entrances_left = 0

    @property
    def coverage(self) -> Coverage:
        ours = [page for page in self.navigator.pages.values() if page.is_ours]
        left = [(page, each) for page in ours for each in page.attempts]
        unused = {(page.shape.owner, each.control) for page, each in left if _counts(each)}
        due = sum(self._level(*each) <= _LAST_LEVEL for each in left)
        counts = len(ours), len(self._used), len(unused - self._used), due
        return Coverage(*counts, self._entrances_left)

    def search_all(self, registered: Sequence[Registered], steps: int) -> None:
        """Tries all that it can in so many steps, with odd texts too."""
        entrances = entrances_of(registered, self.explorer.scope)
        self.enter_start()
        self.enter_all((each for each in entrances if not each.is_odd), steps * _FOR_ENTRANCES)
        self.explore(steps, WORDS)
        until = min(steps, self.explorer.steps + int(steps * _FOR_STEERING))
        Steering(self, registered, guests=False).run(until)
        self.enter_all((each for each in entrances if each.is_odd), steps)
        self.explore(steps, AWKWARD_TEXTS)
        # The odder inputs are many, and seldom lead anywhere.
        until = max(steps // 2, self.explorer.steps + _PATIENCE)
        while self.explorer.steps < steps:
            known = len(self.navigator.pages)
            self.explore(min(until, steps))
            if len(self.navigator.pages) == known:
                break
            until = self.explorer.steps + _PATIENCE

    def enter(self, entrance: Entrance) -> bool:
        """Tries an entrance, and returns whether it shows a form."""
        self.explorer.begin(entrance)
        self.explorer.play(entrance.first)
        self.navigator.arrive(None)
        self.episodes.append(tuple(self.explorer.trail))
        if self.explorer.server_form:
            self.opened.add(entrance.name)
        return self.explorer.server_form is not None

    def enter_start(self) -> None:
        """Opens what a player has without any node, item or command."""
        explorer = self.explorer
        setters = [
            mod for mod in explorer.player.ask("inventory_setters") if mod in explorer.scope.names
        ]
        entities = (Registered(**each) for each in explorer.player.ask("entities"))
        self.entities = [each for each in entities if each.mod in explorer.scope.names]
        self.enter_all([JOIN, INVENTORY])
        if not explorer.shows_ours:
            self.enter_all(map(replaced_inventory, setters))

    def enter_all(self, entrances: Iterable[Entrance], until: float = float("inf")) -> None:
        """Tries each entrance, until the explorer has made `until` steps."""
        for entrance in entrances:
            family = entrance.family
            if family and family not in self._with_forms and self._misses[family] >= _MOST_FORMLESS:
                continue
            if self.explorer.steps >= until:
                self._entrances_left += 1
            elif self.enter(entrance) or self._has_made_entity(entrance):
                self._with_forms.add(family)
            else:
                self._misses[family] += 1
                self.formless.append(entrance)

    def _has_made_entity(self, entrance: Entrance) -> bool:
        """One that no entrance has made before."""
        wanted = {each.name for each in self.entities} - self.makers.keys()
        made = wanted & self.explorer.entities_near() if wanted and entrance.mod else set()
        self.makers |= dict.fromkeys(made, entrance)
        return bool(made)

    def explore(
        self,
        until: int,
        last_level: int = _LAST_LEVEL,
        wanted: Callable[[Attempt], bool] = lambda each: True,
        pages: Container[FoundPage] | None = None,
    ) -> None:
        """Makes the attempts that are `wanted`, on these `pages` or on all."""
        for level in range(1, last_level + 1):
            done, page = set[FoundPage](), None
            while self.explorer.steps < until:
                due = {}
                for each in self.navigator.pages.values():
                    if not (each in done or each.is_lost) and (pages is None or each in pages):
                        left = (a for a in each.attempts if self._level(each, a) <= level)
                        if attempt := next(filter(wanted, left), None):
                            due[each] = attempt
                        else:
                            done.add(each)
                if not due:
                    break
                page = self.navigator.choose(due, page)
                attempt = due[page]
                # What has been tried on a page like it is not worth a new server.
                is_new = bool(attempt.actions) and self._level(page, attempt) == attempt.level
                if self.navigator.go_to(page, attempt, may_restart=is_new):
                    self._make(page, attempt)
                elif is_new:
                    page.is_lost = True
                else:
                    page.attempts = [
                        it
                        for it in page.attempts
                        if it.actions and self._level(page, it) == it.level
                    ]

    def _level(self, page: FoundPage, attempt: Attempt) -> int:
        key = page.shape.owner, attempt.control, attempt.variant
        repeats = self._tried[key] if attempt.actions else 0
        return attempt.level + _REPEAT_DELAY * repeats + _LAST_LEVEL * (repeats >= _MOST_REPEATS)

    def _make(self, page: FoundPage, attempt: Attempt) -> None:
        explorer = self.explorer
        page.attempts.remove(attempt)
        self._tried[page.shape.owner, attempt.control, attempt.variant] += 1
        if page.is_ours and _counts(attempt):
            self._used.add((page.shape.owner, attempt.control))
        page = self.navigator.set_out()  # it may be one that has all of its controls
        for action in self._actions_of(attempt, page):
            if not (self.navigator.reopen() if action == REOPEN else explorer.run(action)):
                break
            if not explorer.server_form and action != ESCAPE:  # a mod may take a moment to answer
                explorer.run(PAUSE)
                if not explorer.server_form and explorer.trail[-1:] == [PAUSE]:
                    explorer.trail.pop()
            if action.kind != "type":
                self.navigator.arrive(attempt)
        else:
            if not explorer.server_form and self.navigator.reopen():
                self.navigator.arrive(attempt)
            if self.navigator.here and attempt.actions and not AWKWARD.search(str(attempt.actions)):
                page.exits[tuple(explorer.trail[len(page.route) :])] = self.navigator.here
                self.navigator.note_link(page, attempt)
        self.navigator.arrive(attempt)
        self.episodes.append(tuple(explorer.trail))

    def _actions_of(self, attempt: Attempt, page: FoundPage) -> Iterator[Action]:
        """A button such as "Next" is clicked again while it turns to a page of the same shape."""
        shown = [self.explorer.server_form and self.explorer.server_form.text]
        yield from attempt.actions
        turns = attempt.level == CLICKS and not attempt.control.startswith("item_")
        while turns and attempt.actions[-1].kind in ("button", "toggle", "link"):
            sent = self.explorer.server_form
            if (
                self.navigator.here is not page
                or not sent
                or sent.text in shown
                or shown[_MOST_TURNS:]
            ):
                return
            shown.append(sent.text)
            yield attempt.actions[-1]


def _counts(attempt: Attempt) -> bool:
    return attempt.control not in ("", "enter", "escape", "idle")
