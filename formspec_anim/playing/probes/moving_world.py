"""A world that changes while a form is open: its node, its item or its player goes."""

from functools import partial

from formspec_anim.base.source import Place
from formspec_anim.playing.probes.outcome import NODE, Outcome, StoredChange, Trial, Verdict
from formspec_anim.playing.probes.prober import Prober
from formspec_anim.playing.probes.site import OWN, HonestUse, Site, slot
from formspec_anim.playing.probes.stranger import ARRIVAL
from formspec_anim.playing.server.world import ADMIN
from formspec_anim.playing.story.player_steps import AsStep, LeaveStep, MoveStep
from formspec_anim.playing.story.steps import GiveStep, LuaStep, OpenStep, WaitStep, WieldStep
from formspec_anim.syntax.lua_strings import quoted

_CODE = "stale-form"
_AT = "{x = 8, y = 8, z = 8}"
_NODE_ADVICE = "the node may be gone by now: check core.get_node(pos).name before you use it"
_ITEM_ADVICE = "the player may hold another item by now: check its name before you use it"
_LEAVE_ADVICE = "the player may have left by now: check that core.get_player_by_name() finds them"
_MOST_USES = 3


def move_the_world(prober: Prober, site: Site) -> None:
    uses = [use for use in site.uses if prober.is_new("stale", site, use.control)]
    honest = prober.scout(site, [Trial(site.setup, (site.send(use.fields),)) for use in uses])
    sound = [(use, it) for use, it in zip(uses, honest, strict=False) if not it.has_failed]
    # A client closes a node's own form with the node, and any that has taken its place.
    if site.is_at_node and site.form.name and not site.form.context:
        _take_node_away(prober, site, [use for use, _ in sound])
    if site.is_at_node and site.form.name and site.player == ADMIN:
        _open_another(prober, site, sound)
    if site.entrance.kind == "entity":
        _take_entity_away(prober, site, [use for use, _ in sound])
    if site.entrance.kind == "item":
        _change_hands(prober, site, [use for use, it in sound if it.gains][:_MOST_USES])
    for use, outcome in sound:
        if use.kind == "close" and site.is_at_node and (undone := _undone_by(site, outcome)):
            judge = partial(_judge_leaving, site, undone)
            if prober.is_new("leaving", site):
                prober.attempt(
                    Trial(
                        site.setup,
                        (LeaveStep(), WaitStep(3000)),
                        judge,
                        _LEAVE_ADVICE,
                        len(site.setup),
                    )
                )
        elif prober.bench.scope.holds(outcome.later_at) and prober.is_new(
            "later", None, outcome.later_at
        ):
            acts = site.send(use.fields), LeaveStep(), WaitStep(5000)
            prober.attempt(Trial(site.setup, acts, crash_advice=_LEAVE_ADVICE))


def _take_node_away(prober: Prober, site: Site, uses: list[HonestUse]) -> None:
    plain = (each.name for each in reversed(prober.bench.items) if each.is_plain_node)
    other = next((name for name in plain if name not in (site.entrance.name, site.node)), "")
    ways = {"dug": f"core.remove_node({_AT})"}
    if other:
        ways["replaced"] = f"core.set_node({_AT}, {{name = {quoted(other)}}})"
    trials = [
        Trial(
            (*site.setup, LuaStep(code)),
            (site.send(use.fields),),
            partial(_judge_node, site, use, how),
            _NODE_ADVICE,
            needed=1,
        )
        for how, code in ways.items()
        for use in uses
    ]
    prober.scout(site, trials)


def _take_entity_away(prober: Prober, site: Site, uses: list[HonestUse]) -> None:
    code = (
        "for _, it in pairs(core.luaentities) do "
        f"if it.name == {quoted(site.entrance.name)} then it.object:remove() end end"
    )
    advice = "the entity may be gone by now: check that object:get_pos() is not nil"
    setup = (*site.setup, LuaStep(code))
    trials = [Trial(setup, (site.send(use.fields),), crash_advice=advice) for use in uses]
    # A scout could not bring the entity back, so it starts without.
    prober.scout(site._replace(setup=setup), trials)


def _open_another(prober: Prober, site: Site, sound: list[tuple[HonestUse, Outcome]]) -> None:
    """A mod may remember just one position, where it needs one for each player."""
    saving = ((use, each.key) for use, it in sound for each in it.changes if each.holder == "node")
    use, key = next(saving, (None, ""))
    if use is None or site.setup[1:] or not prober.is_new("another", site):
        return

    def judge(outcome: Outcome) -> Verdict | None:
        if outcome.changes or not outcome.written_at:
            return None
        message = (
            f"once another player has opened another such node, {use.title} writes `{key}` there"
        )
        advice = "remember the position for each player, in a table by their name"
        return Verdict(_CODE, "warning", (outcome.written_at,), message, advice)

    other = *ARRIVAL, OpenStep(site.entrance.name, at=(10, 8, 8)), AsStep(ADMIN)
    prober.attempt(Trial((*site.setup, *other), (site.send(use.fields),), judge, needed=len(other)))


def _judge_node(site: Site, use: HonestUse, how: str, outcome: Outcome) -> Verdict | None:
    start = f"if the node is {how} while its form is open, {use.title}"
    for change in outcome.changes:
        if change.holder == "world":
            what = "removes the new node" if change.new == "air" else f"puts `{change.new}` there"
            places = outcome.node_at, outcome.later_at, site.form.sender
            return Verdict(_CODE, "warning", places, f"{start} {what}", _NODE_ADVICE)
    got = outcome.totals(lambda gain: gain.location != NODE)
    if got and min(got.values()) > 0:
        message = f"{start} still gives `{min(got)}`"
        return Verdict(_CODE, "note", (outcome.items_at,), message, _NODE_ADVICE)
    written = [each for each in outcome.changes if each.holder == "node" and each.new]
    if written and how == "replaced":
        message = f"{start} writes `{written[0].key}` into the new node"
        return Verdict(_CODE, "note", (written[0].place,), message, _NODE_ADVICE)
    return None


def _change_hands(prober: Prober, site: Site, uses: list[HonestUse]) -> None:
    held = site.stacks.get((OWN, "main"), [""])[0].split()[:1]
    other = next((each.name for each in reversed(prober.bench.items) if each.name not in held), "")
    if not (held and other and site.free_slots[1:]):
        return
    hand, (near, *_, far) = slot((OWN, "main")), site.free_slots
    number = int(near[:-1].partition("[")[2])
    ways = [(MoveStep(hand, far),), (GiveStep(other), WieldStep(number))]
    for use in uses:
        for way in ways:
            judge = partial(_judge_hands, site, use, other)
            trial = Trial(
                (*site.setup, *way), (site.send(use.fields),), judge, _ITEM_ADVICE, len(way)
            )
            prober.attempt(trial)


def _judge_hands(site: Site, use: HonestUse, other: str, outcome: Outcome) -> Verdict | None:
    totals = outcome.totals()
    if any(gain.item == other and gain.amount < 0 for gain in outcome.gains):
        what = "destroys that item" if other in totals else "writes into that item"
    elif totals.get(site.entrance.name, 0) > 0 and min(totals.values()) > 0:
        what = f"makes a second `{site.entrance.name}`"
    else:
        return None
    message = f"if the player wields something else while the form is open, {use.title} {what}"
    return Verdict(_CODE, "warning", (outcome.items_at, site.form.sender), message, _ITEM_ADVICE)


def _undone_by(site: Site, closing: Outcome) -> tuple[StoredChange, Place | None] | None:
    """What marks the node as being in use, until its form is closed."""
    for change in closing.changes:
        if change.holder == "world" and change.new == site.entrance.name:
            return change, closing.node_at or closing.later_at
        if change.holder == "node" and (change.old, change.new) == (site.player, ""):
            return change, change.place
    return None


def _judge_leaving(
    site: Site, undone: tuple[StoredChange, Place | None], outcome: Outcome
) -> Verdict | None:
    change, place = undone
    if any(each[:2] == change[:2] for each in outcome.changes):
        return None
    what = (
        f"the node stays `{change.old}`"
        if change.holder == "world"
        else f"`{change.key}` stays set"
    )
    message = f"if the player leaves the game while the form is open, {what}"
    advice = "no `quit` comes then: do the same in core.register_on_leaveplayer()"
    return Verdict("never-closed", "warning", (place, site.form.sender), message, advice)
