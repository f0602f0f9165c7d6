"""A player with things, which are counted before and after all that they do."""

from collections import Counter
from collections.abc import Collection, Iterator
from functools import partial
from itertools import permutations

from formspec_anim.base.source import Place
from formspec_anim.playing.probes.changed_client import forge
from formspec_anim.playing.probes.outcome import GROUND, NODE, Gain, Outcome, Steps, Trial, Verdict
from formspec_anim.playing.probes.prober import Prober
from formspec_anim.playing.probes.site import OWN, HonestUse, ListName, Site, look, slot
from formspec_anim.playing.probes.stock import (
    ITEM_ADVICE,
    MOST_LISTS,
    Accepted,
    accepted,
    filled,
    fillings,
    holding,
    putting,
    stack_of,
)
from formspec_anim.playing.probes.stranger import ARRIVAL
from formspec_anim.playing.server.world import ADMIN
from formspec_anim.playing.story.player_steps import MoveStep
from formspec_anim.playing.story.steps import DigStep, GiveStep, LuaStep, OpenStep, WaitStep
from formspec_anim.syntax.lua_strings import quoted

_MARK = 1111  # each list gets a tool with its own multiple of this wear
_MOST_MOVES, _MOST_ODD_TRIES = 12, 80
_FILL = (
    "for i, stack in ipairs(inv:get_list({list})) do "
    "stack = stack:is_empty() and ItemStack({item}) or stack "
    "stack:set_count(stack:get_stack_max()) inv:set_stack({list}, i, stack) end"
)


def handle_things(prober: Prober, site: Site) -> None:
    if not prober.bench.items or not site.free_slots[MOST_LISTS * 2 :]:
        return
    if not site.lists:
        _press_buttons(prober, site)
        return
    if not prober.is_new("things", site, site.shape.controls, *site.lists):
        return
    stacks = dict(fillings(prober, site))
    if prober.is_new("moves", site, *site.lists, *stacks):
        _move_about(prober, site, stacks)
        _swap_when_full(prober, site, stacks)
    has_buttons = any(use.kind != "close" for use in site.uses[1:])
    if stocked := filled(prober, site):
        prober.attempt(Trial(stocked.setup, (WaitStep(3000),), crash_advice=ITEM_ADVICE))
        _press_with_odd_items(prober, site, stocked, stacks)
        _press_when_emptied(prober, site, stocked)
        forge(prober, stocked)
    _press_buttons(prober, stocked or site)
    theirs = _customer(prober, stocked or site)
    if theirs:
        theirs = filled(prober, theirs) or theirs
        forge(prober, theirs)
        _press_buttons(prober, theirs)
    if (has_buttons or theirs) and (marked := filled(prober, site, _marked_tool)):
        _press_buttons(prober, marked)
        if theirs and (theirs := _customer(prober, marked)):
            _press_buttons(
                prober, filled(prober, theirs, partial(_marked_tool, after=MOST_LISTS)) or theirs
            )


def _customer(prober: Prober, site: Site) -> Site | None:
    """The form that another player gets, if it is not the owner's."""
    if not (site.is_at_node and site.form.name and site.player == ADMIN):
        return None
    theirs = look(prober.bench, (*site.setup, *ARRIVAL, OpenStep()), site.entrance)
    return theirs if theirs and theirs.shape != site.shape else None


def _marked_tool(offer: Accepted, number: int, after: int = 0) -> str:
    tool = next((item for item in offer.items if item.is_tool), None)
    return f"{tool.name} 1 {_MARK * (after + number + 1)}" if tool else ""


def _filling(prober: Prober, location: str, name: str = "") -> LuaStep:
    """Fills a list up, or with no name all lists but those for crafting."""
    holder = "core.get_meta({x = 8, y = 8, z = 8})" if location == NODE else "player"
    item = quoted(prober.bench.items[-1].name)
    code = _FILL.format(list=quoted(name) if name else "name", item=item)
    if not name:
        code = (
            f"for name in pairs(inv:get_lists()) do if not name:find('^craft') then {code} end end"
        )
    return LuaStep(f"local inv = {holder}:get_inventory() {code}")


def _press_buttons(prober: Prober, site: Site) -> None:
    """Each button that hands out items is pressed again with no room for them."""
    uses = [use for use in site.uses if site.lists or prober.is_new("buttons", site, use.control)]
    trials = [
        Trial(site.setup, (site.send(use.fields),), partial(_judge_wear, use)) for use in uses
    ]
    cramped = []
    for use, trial, outcome in zip(uses, trials, prober.scout(site, trials), strict=False):
        targets = {(gain.location, gain.list_name) for gain in outcome.gains if gain.amount > 0}
        for location, name in sorted(targets):
            if location in (NODE, f"player:{site.player}") and name.isidentifier():
                setup = (*site.setup, _filling(prober, location, name))
                cramped.append(Trial(setup, trial.acts, partial(_judge_spill, use, name), needed=1))
    prober.scout(site, cramped)


def _judge_spill(use: HonestUse, list_name: str, outcome: Outcome) -> Verdict | None:
    totals = outcome.totals()
    if not any(amount < 0 for amount in totals.values()):
        return None  # a gift that does not fit costs the player nothing
    for item, place in outcome.spills:
        has_arrived = any(gain.item == item and gain.amount > 0 for gain in outcome.gains)
        if totals.get(item, 0) < 0 or not has_arrived:
            message = f"{use.title} makes items vanish when `{list_name}` is full"
            advice = "ask inv:room_for_item() first, or keep or drop what inv:add_item() returns"
            return Verdict("lost-items", "warning", (place,), message, advice)
    return None


def _judge_wear(use: HonestUse, outcome: Outcome) -> Verdict | None:
    tools = Counter[tuple[str, int]]()
    for gain in outcome.gains:
        tools[gain.item, gain.wear] += gain.amount
    for (item, wear), amount in tools.items():
        is_swapped = item not in outcome.totals()
        if amount > 0 and wear and wear % _MARK == 0 and is_swapped:
            message = (
                f"{use.title} hands over a copy of another stack, and not the one that it "
                "removes, so a worn tool can be turned into a new one"
            )
            advice = (
                "add the stack that inv:remove_item() returns: it has its own wear and metadata"
            )
            return Verdict("copied-items", "warning", (outcome.items_at,), message, advice)
    return None


def _press_when_emptied(prober: Prober, site: Site, stocked: Site) -> None:
    """Some buttons show only while a slot is full."""
    advice = "the slot may be empty by the time that the click arrives: check it again"
    uses = [use for use in stocked.uses if use.control not in site.shape.controls]
    prober.scout(
        site, [Trial(site.setup, (site.send(it.fields),), crash_advice=advice) for it in uses]
    )


def _press_with_odd_items(
    prober: Prober, site: Site, stocked: Site, stacks: Collection[ListName]
) -> None:
    buttons = [use for use in stocked.uses if use.kind in ("button", "toggle")]
    trials = [
        Trial(
            site.setup,
            (*putting(site, stack, name), site.send(use.fields)),
            crash_advice=ITEM_ADVICE,
        )
        for name in stacks
        for stack in accepted(prober, site, name).sample[:: max(1, len(buttons) * len(stacks) // 2)]
        for use in buttons
    ]
    prober.scout(site, trials[:_MOST_ODD_TRIES])


def _move_about(prober: Prober, site: Site, stacks: dict[ListName, str]) -> None:
    """The player fills the lists, moves stacks, and takes all back. They must not have gained."""
    bench, lists = prober.bench, site.lists[:MOST_LISTS]
    others = {name: _another(prober, site, name, stack) for name, stack in stacks.items()}
    gifts = [*stacks.values(), *dict.fromkeys(filter(None, others.values()))]
    setup = (*site.setup, *map(GiveStep, gifts))
    if not stacks or not bench.prepare(setup):
        return
    held = dict(zip(gifts, holding(prober, gifts), strict=True))
    spare = site.free_slots[: -MOST_LISTS - 2 : -1]
    inputs_first = sorted(lists, key=lambda name: name not in stacks)

    def put(name: ListName, stack: str = "") -> Steps:
        stack = stack or stacks[name]
        count = int([*stack.split(), "1"][1])
        return (MoveStep(held[stack], slot(name), count=count),) if held[stack] else ()

    puts = tuple(step for name in stacks for step in put(name))
    takes = tuple(
        MoveStep(slot(name), pocket) for name, pocket in zip(inputs_first, spare[1:], strict=False)
    )
    free = (bench.attempt(setup, takes) or Outcome()).totals(partial(_is_carried, site))

    def attempt(how: str, functions: str, acts: Steps) -> None:
        place = prober.function_of(
            site, *(f"on_metadata_inventory_{it}" for it in functions.split())
        )
        judge = partial(_judge_gain, site, free, how, place)
        prober.attempt(Trial(setup, (*acts, *takes), judge, ITEM_ADVICE))

    after_puts = bench.attempt(setup, puts) or Outcome()
    stocked = [
        name
        for name in lists
        if any(_list_of(site, gain) == name and gain.amount > 0 for gain in after_puts.gains)
    ]
    attempt("putting items in and taking them out", "take put", puts)
    for name in stocked:
        part = MoveStep(slot(name), spare[0], count=1)
        attempt(f"taking a part of the stack in `{name[1]}`", "take", (*puts, part))
    for name, other in others.items():
        if other:
            attempt(f"swapping the stack in `{name[1]}`", "take put", (*puts, *put(name, other)))
    pairs = [(a, b) for a, b in permutations(lists, 2) if a in stocked and a[0] == b[0] != OWN]
    for source, target in pairs[:_MOST_MOVES]:
        into = slot(target, 1 + (target in stocked and len(site.stacks[target]) > 1))
        acts = (*puts, MoveStep(slot(source), into), MoveStep(into, spare[0]))
        attempt(f"a move from `{source[1]}` to `{target[1]}`", "move take", acts)
    # A list that only shows a copy, or that is a trash can, has nothing to lose.
    kept = after_puts.totals(partial(_is_carried, site)).keys() - after_puts.totals().keys()
    if kept and site.is_at_node and any(name[0] == NODE for name in stocked):
        place = prober.function_of(site, "can_dig", "on_construct", "after_place_node")
        judge = partial(_judge_digging, kept, place)
        prober.attempt(Trial(setup, (*puts, DigStep()), judge, ITEM_ADVICE))


def _judge_digging(kept: Collection[str], place: Place | None, outcome: Outcome) -> Verdict | None:
    is_dug = any(each.holder == "world" and each.new == "air" for each in outcome.changes)
    is_packed = any(gain.amount > 0 and gain.data_length for gain in outcome.gains)
    if is_dug and not is_packed and any(outcome.totals().get(item, 0) < 0 for item in kept):
        advice = "return false from can_dig while its lists hold something, or drop their items"
        return Verdict(
            "lost-items", "note", (place,), "digging the node destroys what it holds", advice
        )
    return None


def _another(prober: Prober, site: Site, name: ListName, stack: str) -> str:
    sample = accepted(prober, site, name).sample
    return next((each for each in sample if each.split()[0] != stack.split()[0]), "")


def _list_of(site: Site, gain: Gain) -> ListName:
    return OWN if gain.location == f"player:{site.player}" else gain.location, gain.list_name


def _is_carried(site: Site, gain: Gain) -> bool:
    return gain.location == GROUND or _list_of(site, gain) == (OWN, "main")


def _judge_gain(
    site: Site, free: Collection[str], how: str, place: Place | None, outcome: Outcome
) -> Verdict | None:
    """`free` are the items that the lists hand out anyway."""
    totals = outcome.totals(partial(_is_carried, site))
    gained = [item for item, amount in totals.items() if amount > 0 and item not in free]
    if not gained or min(totals.values()) < 0:
        return None
    message = f"{how} gives `{gained[0]}` for nothing: the player gets back all that they put in"
    advice = "do the same bookkeeping for each way in and out: put, take and move"
    return Verdict(
        "copied-items", "warning", (place, outcome.items_at, site.form.sender), message, advice
    )


def _swap_when_full(prober: Prober, site: Site, stacks: Collection[ListName]) -> None:
    """An item such as a bag gives the player a list. It is swapped while that list is full."""
    for name in stacks:
        items = accepted(prober, site, name).items
        if not 2 <= len(items) <= 8 or not prober.is_new("swaps", site, *items):
            continue
        for acts in _swaps(prober, site, name, [stack_of(each) for each in items[:3]]):
            prober.attempt(Trial(site.setup, acts, crash_advice=ITEM_ADVICE))


def _swaps(prober: Prober, site: Site, name: ListName, stacks: list[str]) -> Iterator[Steps]:
    fill = _filling(prober, OWN)
    one, two = site.free_slots[:2]
    for first, second in permutations(stacks, 2):
        moves = MoveStep(one, slot(name)), fill, MoveStep(two, slot(name))
        yield GiveStep(first), GiveStep(second), *moves
