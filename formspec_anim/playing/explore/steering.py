"""Going after the elements that the Lua spells out, and that no form has shown yet."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from formspec_anim.base.errors import FormspecError
from formspec_anim.form.elements.inventory import SlotGrid
from formspec_anim.form.layout.input_rules import in_written_order
from formspec_anim.playing.explore import situations
from formspec_anim.playing.explore.actions import AWKWARD, Story
from formspec_anim.playing.explore.attempts import Attempt, is_plain
from formspec_anim.playing.explore.controls import Shape
from formspec_anim.playing.explore.entrances import GUEST, Entrance, Registered, opening
from formspec_anim.playing.explore.pages import FoundPage
from formspec_anim.playing.story.steps import GiveStep

if TYPE_CHECKING:
    from formspec_anim.playing.explore.search import Search

_PATIENCE = 200  # steps that one kind of situation may take without showing a new element
_MOST_LISTS, _MOST_ITEMS = 8, 4
_CARRIED = re.compile(r"""contains_item\([^)\n]*?["'](\w+:\w+)""")
_COMPARED = re.compile(r"""[=~]=\s*["'](\w+:\w+)""")


class Steering:
    """With `guests`, a second player tries the forms too."""

    def __init__(self, search: "Search", registered: Sequence[Registered], *, guests: bool) -> None:
        self._search, self._explorer, self._guests = search, search.explorer, guests
        self._items = {each.name: each for each in registered if each.kind != "command"}
        self._written = search.explorer.written
        self._tried = set[Story]()

    def run(self, until: int) -> None:
        self._try(self._at_entities(), until, patience=until)
        kinds: list[Callable[[FoundPage], Iterable[Entrance]]] = [
            situations.once_more,
            situations.with_all_privileges,
            self._with_an_item,
            self._after_a_punch,
            situations.with_a_twin,
            self._with_filled_slots,
            *[situations.as_guest] * self._guests,
        ]
        for kind in kinds:
            self._try(_in_turns(map(kind, [*self._promising_pages(), *self._blank_pages()])), until)
        self._try(_in_turns(self._with_tools()), until)

    def try_other_inputs(self, until: int) -> None:
        """Pairs of clicks, and empty or wrong texts, where something is left to be shown."""
        while self._explorer.steps < until:
            left, pages = len(self._written.unshown), set(self._promising_pages())
            end = min(until, self._explorer.steps + 2 * _PATIENCE)
            self._search.explore(end, wanted=_is_readable, pages=pages)
            if len(self._written.unshown) == left:
                break

    def _try(self, entrances: Iterator[Entrance], until: int, patience: int = _PATIENCE) -> None:
        """New pages are clicked through at once, while the entrance's state lasts."""
        explorer, search = self._explorer, self._search
        end, left = min(until, explorer.steps + patience), len(self._written.unshown)
        known, new = set(search.navigator.pages.values()), set[FoundPage]()
        while explorer.steps < end:
            if new:
                search.explore(end, wanted=is_plain, pages=new)
                new = new if explorer.steps >= end else set()
            elif (entrance := next(entrances, None)) is None:
                break
            elif entrance.first not in self._tried:
                self._tried.add(entrance.first)
                search.enter(entrance)
            new |= set(search.navigator.pages.values()) - known
            known |= new
            if left > (left := len(self._written.unshown)):
                end = min(until, explorer.steps + patience)

    def _promising_pages(self) -> list[FoundPage]:
        """Those of a mod with something left to show: first where that is near in the Lua."""
        pages = self._search.navigator.pages.values()
        usable = (page for page in pages if page.is_ours and page.entrance.again)
        ranks = {
            page: self._written.distance_to_unshown(page.text)
            for page in usable
            if page.entrance.variant != GUEST
        }
        return sorted((page for page in ranks if ranks[page]), key=lambda page: ranks[page] or ())

    def _blank_pages(self) -> Iterator[FoundPage]:
        """For each entrance that has shown no form, though its Lua has one that is left."""
        paths = {each.spot.file.path for each in self._written.unshown}
        for entrance in self._search.formless:
            files = map(self._explorer.scope.lua_file, self._files_of(entrance))
            if entrance.again and any(file and file.path in paths for file in files):
                yield FoundPage(
                    Shape("", frozenset(), frozenset()), entrance, entrance.first, True, []
                )

    def _at_entities(self) -> Iterator[Entrance]:
        for entity in self._search.entities:
            maker = self._search.makers.get(entity.name)
            for entrance in situations.at_entity(entity, maker):
                if not entrance.variant or self._written.has_unshown(entity.mod):
                    yield entrance

    def _items_in(self, pattern: re.Pattern[str], lua: str) -> list[str]:
        names = dict.fromkeys(pattern.findall(lua))
        return [name for name in names if name in self._game_items][:_MOST_ITEMS]

    @cached_property
    def _game_items(self) -> set[str]:
        with suppress(FormspecError):
            return set(self._explorer.player.ask("item_names"))
        return set()

    def _files_of(self, entrance: Entrance) -> list[str]:
        """Those that have the functions of its node, item or entity."""
        entities = (each for each in self._search.entities if each.name == entrance.name)
        it = next(entities, None) if entrance.kind == "entity" else self._items.get(entrance.name)
        return it.files if it else []

    def _lua_of(self, entrance: Entrance) -> str:
        return self._explorer.scope.lua_of(self._files_of(entrance))

    def _carried(self, mod: str) -> list[str]:
        """The items that a mod looks for in inventories."""
        files = (file for each in self._written.readings if each.name == mod for file in each.files)
        return self._items_in(_CARRIED, "\n".join(file.text for file in files))

    def _with_an_item(self, page: FoundPage) -> Iterator[Entrance]:
        if page.entrance.kind in ("node", "entity"):
            held = self._items_in(_COMPARED, self._lua_of(page.entrance))
            yield from situations.with_an_item(page, [*self._carried(page.entrance.mod), *held])

    def _after_a_punch(self, page: FoundPage) -> Iterator[Entrance]:
        if page.entrance.kind == "node" and (node := self._items.get(page.entrance.name)):
            yield from situations.after_a_punch(page, node)

    def _with_filled_slots(self, page: FoundPage) -> Iterator[Entrance]:
        explorer = self._explorer
        if not re.search(r"\blist\[(?!current_player)", page.text):
            return
        explorer.begin(page.entrance)
        route = (*opening(*map(GiveStep, self._carried(page.entrance.mod))), *page.route)
        if (
            not explorer.play(route)
            or not (form := explorer.form)
            or not (sent := explorer.server_form)
        ):
            return
        grids = (it for it in in_written_order(form.layout.widgets) if isinstance(it, SlotGrid))
        slots = (grid.address(0) for grid in grids if grid.count)
        lists = dict.fromkeys(slot[:2] for slot in slots if slot.location != "current_player")
        named = re.findall(r"\w+:\w+", self._lua_of(page.entrance))
        accepted = {}
        with suppress(FormspecError):
            for location, name in [*lists][:_MOST_LISTS]:
                spelled = sent.context if location == "context" else location
                about = {"location": spelled, "list": name, "mod": page.entrance.mod}
                stacks = explorer.player.ask("accepted", **about, named=[*dict.fromkeys(named)])
                accepted[f"{location}:{name}[1]"] = stacks
            if "" in (main := explorer.player.lists().get("main", [])):
                free_slot = f"current_player:main[{main.index('') + 1}]"
                yield from situations.with_filled_slots(page, route, free_slot, accepted)

    def _with_tools(self) -> Iterator[Iterator[Entrance]]:
        def distinct(kind: str) -> list[Registered]:
            alike = (it for it in self._items.values() if it.kind == kind and not it.hidden)
            return [*{it.written_at(*sorted(it.functions)): it for it in alike}.values()]

        entities = self._search.entities
        for tool in distinct("item"):
            if self._written.has_unshown(tool.mod):
                lua = self._explorer.scope.lua_of(tool.files)
                if "formspec" in lua:
                    yield situations.with_a_tool(tool, distinct("node"), lua)
                    yield from (situations.in_hand_at_entity(tool.name, it) for it in entities)
        for entity in entities:
            if self._written.has_unshown(entity.mod):
                items = self._items_in(_COMPARED, self._explorer.scope.lua_of(entity.files))
                yield from (situations.in_hand_at_entity(item, entity) for item in items)


def _is_readable(attempt: Attempt) -> bool:
    return not AWKWARD.search(str(attempt.actions))


def _in_turns(groups: Iterable[Iterable[Entrance]]) -> Iterator[Entrance]:
    """The first of each group, then the second of each. None is worked out before its turn."""
    waiting = [*map(iter, groups)]
    while waiting:
        for group in [*waiting]:
            if entrance := next(group, None):
                yield entrance
            else:
                waiting.remove(group)
