"""Finding what a form's lists accept, and filling them."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from formspec_anim.playing.probes.bench import Bench, GameItem
from formspec_anim.playing.probes.outcome import Outcome, Steps, Trial
from formspec_anim.playing.probes.prober import Prober
from formspec_anim.playing.probes.site import OWN, ListName, Site, look, slot
from formspec_anim.playing.story.player_steps import MoveStep
from formspec_anim.playing.story.steps import GiveStep, LuaStep

MOST_LISTS, AMOUNT = 6, 8
ITEM_ADVICE = "a player can put any item here, even one of a mod that is gone: expect nil"
_GONE = "removed_mod:item"
_WORN = 20_000
_MOST_OWN, _MOST_OTHERS = 30, 40
_STACKS_A_REQUEST = 1000  # a request holds 64 kB, and a large game has more names than fit


class Accepted(NamedTuple):
    """Stacks that a list takes."""

    sample: list[str]  # of all kinds, with those first that make the node do something
    items: list[GameItem]


class _ListAnswer(NamedTuple):
    """The offered stacks by their numbers, from 1."""

    taken: list[int]
    failed: list[tuple[int, str]]  # with the place of the error


def stack_of(item: GameItem) -> str:
    return item.name if item.stack_max == 1 else f"{item.name} {min(item.stack_max, AMOUNT)}"


def putting(site: Site, stack: str, name: ListName) -> Steps:
    return GiveStep(stack), MoveStep(site.free_slots[0], slot(name))


def accepted(prober: Prober, site: Site, name: ListName) -> Accepted:
    """Offers each item of the game to a list, and reports those that make the mod fail."""
    key = site.entrance.name, site.player, site.shape, name
    if key not in prober.accepted:
        prober.accepted[key] = _offer(prober, site, name)
    return Accepted(*prober.accepted[key])


def _ask_list(bench: Bench, name: ListName, stacks: Sequence[str]) -> _ListAnswer:
    whole = _ListAnswer([], [])
    for start in range(0, len(stacks), _STACKS_A_REQUEST):
        items = stacks[start : start + _STACKS_A_REQUEST]
        part = bench.ask("offer", location=name[0], list=name[1], items=items)
        whole.taken.extend(start + number for number in part["taken"])
        whole.failed.extend((start + number, origin) for number, origin in part["failed"])
    return whole


def _offer(prober: Prober, site: Site, name: ListName) -> Accepted:
    bench = prober.bench
    if not site.free_slots or not bench.prepare(site.setup):
        return Accepted([], [])
    offers = [(stack_of(item), item) for item in bench.items]
    offers += [(f"{item.name} 1 {_WORN}", item) for item in bench.items if item.is_tool]
    stacks = [*(stack for stack, _ in offers), _GONE]
    answer = _ask_list(bench, name, stacks)
    bench.steps += len(stacks) // 100
    gone = LuaStep(f"player:get_inventory():add_item('main', '{_GONE}')")
    for index, origin in answer.failed:
        give, move = putting(site, stacks[index - 1], name)
        trial = Trial(
            site.setup, (gone if index == len(stacks) else give, move), crash_advice=ITEM_ADVICE
        )
        place = bench.place_of(origin) or prober.function_of(site, "allow_metadata_inventory_put")
        prober.judge(trial, Outcome(has_failed=True, error_at=place))
    taken = [offers[index - 1] for index in answer.taken if index < len(stacks)]
    own = [stack for stack, item in taken if item.is_own][:_MOST_OWN]
    kinds = {(item.traits, stack.count(" ")): stack for stack, item in reversed(taken)}
    sample = list(dict.fromkeys([*own, *reversed(kinds.values())][: _MOST_OWN + _MOST_OTHERS]))
    again = (
        tuple(action.step for action in site.entrance.again)
        if site.is_at_node and site.form.name
        else ()
    )
    trials = [
        Trial(site.setup, (*putting(site, it, name), *again), crash_advice=ITEM_ADVICE)
        for it in sample
    ]
    outcomes = dict(zip(sample, prober.scout(site, trials), strict=False))
    if len(stacks) in answer.taken:
        prober.attempt(
            Trial(
                site.setup, (gone, putting(site, _GONE, name)[1], *again), crash_advice=ITEM_ADVICE
            )
        )

    def rank(stack: str) -> tuple[bool, ...]:
        outcome = outcomes.get(stack, Outcome())
        spreads = any((gain.location, gain.list_name) != name for gain in outcome.gains)
        return outcome.has_failed, not spreads, not outcome.changes, stack.count(" ") != 1

    return Accepted(sorted(sample, key=rank), list(dict.fromkeys(item for _, item in taken)))


def _first(offer: Accepted, _: int) -> str:
    return offer.sample[0] if offer.sample else ""


def fillings(
    prober: Prober, site: Site, choose: Callable[[Accepted, int], str] = _first
) -> Iterator[tuple[ListName, str]]:
    """A stack for each empty list that takes one. `choose` is also given the list's number."""
    for number, name in enumerate(site.lists[:MOST_LISTS]):
        if not site.stacks[name][0] and (stack := choose(accepted(prober, site, name), number)):
            yield name, stack


def filled(
    prober: Prober, site: Site, choose: Callable[[Accepted, int], str] = _first
) -> Site | None:
    """The same form, once the player has put something into each list."""
    setup, bench = site.setup, prober.bench
    for name, stack in [*fillings(prober, site, choose)]:
        given = (*setup, GiveStep(stack))
        if bench.prepare(given) and (source := holding(prober, [stack])[0]):
            moved = (*given, MoveStep(source, slot(name)))
            setup = moved if bench.prepare(moved) else setup
    return look(bench, setup, site.entrance) if setup != site.setup else None


def holding(prober: Prober, stacks: Sequence[str]) -> list[str]:
    """The player's slot that holds each of these stacks now, or ""."""

    def kind(stack: str) -> list[str]:
        return stack.split()[:3:2]  # its name and its wear

    main = prober.bench.ask("state", locations=[OWN])["lists"][OWN].get("main", [])
    slots = {tuple(kind(it)): slot((OWN, "main"), at) for at, it in enumerate(main, 1)}
    return [slots.get(tuple(kind(each)), "") for each in stacks]
