"""A second player with default privileges, who tries what was meant for the first."""

import re
from functools import partial

from formspec_anim.base.findings import Severity
from formspec_anim.playing.explore.entrances import GUEST
from formspec_anim.playing.probes.outcome import NODE, Judge, Outcome, Steps, Trial, Verdict
from formspec_anim.playing.probes.prober import Prober
from formspec_anim.playing.probes.site import OWN, HonestUse, ListName, Site, look, slot
from formspec_anim.playing.probes.stock import filled
from formspec_anim.playing.server.world import ADMIN
from formspec_anim.playing.story.player_steps import AsStep, JoinStep, MoveStep, ProtectStep
from formspec_anim.playing.story.steps import KeyStep, OpenStep

ARRIVAL = (JoinStep(GUEST), AsStep(GUEST))
_PROTECTED = (ProtectStep(ADMIN), *ARRIVAL)
_CODE = "missing-access-check"
_ADVICE = "check core.is_protected(pos, name) or the owner, before you change anything"
_HIDDEN_ADVICE = (
    "a changed client can send what it is not shown: check the player in the handler too"
)
_CRASH_ADVICE = "this player is not the one who placed the node"
# What any visitor may change.
_NAMES_GUEST = re.compile(rf"(?<![a-z]){GUEST}(?![a-z])")
_HARMLESS = re.compile(
    r"(?i)formspec|infotext|search|^filter$|query|page|scroll|select|^timer?$|^last"
    r"|(?:^|_)tab(?!le)"
)


def visit(prober: Prober, site: Site) -> None:
    if site.player != ADMIN:
        return
    if site.is_at_node:
        _visit_node(prober, site)
    elif site.asks_privileges:
        _try_privileged(prober, site)


def _visit_node(prober: Prober, site: Site) -> None:
    bench = prober.bench
    uses = [use for use in site.uses if prober.is_new("stranger", site, use.control)]
    is_first = prober.is_new("visit", site, *site.lists)
    if not (uses or is_first):
        return
    stocked = (filled(prober, site) if is_first else None) or site
    if stocked is not site and _guarded_lists(prober, site) > _guarded_lists(prober, stocked):
        stocked = site  # what the owner put in has opened it to all, as a key or an upgrade may
    owners = look(bench, (*stocked.setup, OpenStep()), site.entrance) or stocked
    setup = (*stocked.setup, *_PROTECTED, OpenStep())
    theirs = look(bench, setup, site.entrance)
    if not bench.prepare(setup):
        return
    guards = ADMIN in site.owners
    if is_first:
        guards |= _try_lists(prober, stocked, owners, theirs, setup)
    guards = prober.guards[site.entrance.name] = guards or prober.guards.get(
        site.entrance.name, False
    )
    _try_controls(prober, site, uses, owners, theirs, setup, guards)
    if theirs and prober.is_new("looking", theirs):
        prober.attempt(_visiting(setup, (KeyStep("escape"),), _judge_looking))
    # Where the owner is checked only as the form is built, a protected area may hide that.
    if hidden := [use for use in uses if _is_hidden(use, owners, theirs)]:
        setup = (*stocked.setup, *ARRIVAL, OpenStep())
        theirs = look(bench, setup, site.entrance)
        hidden = [use for use in hidden if _is_hidden(use, owners, theirs)]
        _try_controls(prober, site, hidden, owners, theirs, setup, guards)


def _guarded_lists(prober: Prober, site: Site) -> set[ListName]:
    """The node's lists for which the mod asks who a stranger is."""
    bench = prober.bench
    if not bench.items or not bench.prepare((*site.setup, *_PROTECTED, OpenStep())):
        return set()
    return {
        name
        for name in site.lists
        if name[0] == NODE
        and bench.ask("asks_who", location=name[0], list=name[1], item=bench.items[0].name)
    }


def _visiting(setup: Steps, acts: Steps, judge: Judge) -> Trial:
    """All steps from the stranger's arrival on are needed, or it would be the owner's deed."""
    start = min(at for at, step in enumerate(setup) if step in _PROTECTED)
    return Trial(setup, acts, judge, _CRASH_ADVICE, len(setup) - start)


def _is_hidden(use: HonestUse, owners: Site, theirs: Site | None) -> bool:
    is_control = (
        use.kind not in ("close", "enter", "unshown") and use.control in owners.shape.controls
    )
    return is_control and not (theirs and use.control in theirs.shape.controls)


def _try_controls(
    prober: Prober,
    site: Site,
    uses: list[HonestUse],
    owners: Site,
    theirs: Site | None,
    setup: Steps,
    guards: bool,
) -> None:
    is_open = bool(
        theirs and (theirs.form.name, theirs.form.node) == (site.form.name, site.form.node)
    )
    if not is_open and site.form.name:
        return  # the engine drops the fields of a form that it has not shown
    plain = [
        Trial(setup, (site.send(it, is_open=is_open),))
        for it in ({}, *(use.fields for use in uses))
    ]
    outcomes = [outcome for _, outcome in prober.bench.scout(setup, plain)]
    guards_controls = guards or any(each.asks_who for each in outcomes)
    idle = {(each.holder, each.key) for outcome in outcomes[:1] for each in outcome.changes}
    for use, trial, outcome in zip(uses, plain[1:], outcomes[1:], strict=False):
        is_typed = any(
            change.new == use.fields[name]
            for change in outcome.changes
            for name in use.fields.keys() & site.boxes.keys()
        )
        is_hidden = _is_hidden(use, owners, theirs)
        # A button that empties an open chest gives no more than its slots do.
        is_guarded = guards if outcome.gains and not outcome.changes else guards_controls
        is_meant = is_hidden or is_guarded or (is_typed and prober.sources.mentions("is_protected"))
        judge = partial(_judge_change, use, idle, is_hidden, "warning" if is_meant else "note")
        prober.judge(_visiting(setup, trial.acts, judge), outcome)


def _judge_change(
    use: HonestUse,
    idle: set[tuple[str, str]],
    is_hidden: bool,
    severity: Severity,
    outcome: Outcome,
) -> Verdict | None:
    if outcome.asks_who and not is_hidden:
        return None  # the mod has looked at who it is, and has let them
    changes = [
        each
        for each in outcome.changes
        if not each.holder.startswith("player:")
        and (each.holder, each.key) not in idle
        and not _HARMLESS.search(each.key)
        and not _NAMES_GUEST.search(f"{each.key} {each.new}")
    ]
    taken = [gain for gain in outcome.gains if gain.location == NODE and gain.amount < 0]
    paid = any(gain.location == f"player:{GUEST}" and gain.amount < 0 for gain in outcome.gains)
    got = outcome.totals(lambda gain: gain.location == f"player:{GUEST}")
    if changes and not paid:
        change = changes[0]
        what = {"world": "the node", "privileges": "privileges"}.get(
            change.holder, f"`{change.key}`"
        )
        what, place = f"change {what}", change.place or outcome.node_at
    elif taken and not paid:
        what, place = f"empty `{taken[0].list_name}`", outcome.items_at
    elif is_hidden and got and min(got.values()) > 0:
        what, place = f"get `{min(got)}`", outcome.items_at
    else:
        return None
    if is_hidden:
        message = f"a player who is not shown {use.title} can still send it, and {what}"
        return Verdict(_CODE, severity, (place,), message, _HIDDEN_ADVICE)
    message = f"any player can {what} with {use.title}, even in another's protected area"
    return Verdict(_CODE, severity, (place,), message, _ADVICE)


def _try_lists(prober: Prober, site: Site, owners: Site, theirs: Site | None, setup: Steps) -> bool:
    """Returns whether the node asks who a player is, for any of its lists."""
    bench = prober.bench
    lists = [each for each in site.lists if each[0] == NODE]
    if not (lists and bench.items) or not bench.prepare(setup):
        return False
    main = bench.ask("state", locations=[OWN])["lists"][OWN].get("main", [])
    if "" not in main:
        return False
    pocket, takes = slot((OWN, "main"), main.index("") + 1), []
    guards = bool(_guarded_lists(prober, site))
    for name in lists:
        if number := next((at for at, it in enumerate(site.stacks[name], 1) if it), 0):
            acts = (MoveStep(slot(name, number), pocket),)
            if outcome := bench.attempt(setup, acts):
                takes.append((name, acts, outcome))
                guards |= outcome.asks_who
    place = prober.function_of(
        site, "allow_metadata_inventory_take", "allow_metadata_inventory_put"
    )
    for name, acts, outcome in takes:
        is_hidden = name in owners.shown_lists and not (theirs and name in theirs.shown_lists)
        is_meant = is_hidden or guards or ADMIN in site.owners
        verdict = _taken(name, is_hidden, "warning" if is_meant else "note")
        judge = partial(
            _judge_taking, verdict._replace(places=(place, site.form.sender)), is_hidden
        )
        prober.judge(_visiting(setup, acts, judge), outcome)
    if refused := [acts[0] for _, acts, outcome in takes if outcome.asks_who and not outcome.gains]:
        _try_moving(prober, site, setup, refused[0].source, lists)
    return guards


def _try_moving(
    prober: Prober, site: Site, setup: Steps, source: str, lists: list[ListName]
) -> None:
    """What may not be taken may perhaps be moved."""
    place = prober.function_of(
        site, "allow_metadata_inventory_move", "allow_metadata_inventory_take"
    )

    def judge(outcome: Outcome) -> Verdict | None:
        if outcome.asks_who or not outcome.has_moved:
            return None
        message = "a player who may not take from this node can still move its stacks about"
        advice = "check the player in allow_metadata_inventory_move too"
        # Within one list, they can only change the order.
        return Verdict(_CODE, "warning" if outcome.gains else "note", (place,), message, advice)

    for name in lists:
        if "" in (stacks := site.stacks[name]):
            prober.attempt(
                _visiting(setup, (MoveStep(source, slot(name, stacks.index("") + 1)),), judge)
            )


def _taken(name: ListName, is_hidden: bool, severity: Severity) -> Verdict:
    message = f"any player can take from `{name[1]}`, even in another's protected area"
    if is_hidden:
        message = (
            f"a player who is not shown `{name[1]}` can still take from it, with a changed client"
        )
    advice = "return 0 from allow_metadata_inventory_take and _move, unless the player may use it"
    return Verdict(_CODE, severity, (), message, advice)


def _judge_taking(verdict: Verdict, is_hidden: bool, outcome: Outcome) -> Verdict | None:
    got = outcome.totals(lambda gain: gain.location == f"player:{GUEST}")
    return (
        verdict
        if any(n > 0 for n in got.values()) and (is_hidden or not outcome.asks_who)
        else None
    )


def _judge_looking(outcome: Outcome) -> Verdict | None:
    if not outcome.violations:
        message = "protection is checked for a visitor who only looks at the form and presses Esc"
        advice = "return earlier: some protection mods warn or hurt a player in core.is_protected()"
        return Verdict("needless-violation", "note", (outcome.protection_at,), message, advice)
    message = (
        "a visitor who only looks at the form and presses Esc is reported for breaking protection"
    )
    advice = (
        "return before the check if the fields change nothing; some servers hurt or ban for this"
    )
    return Verdict("needless-violation", "warning", outcome.violations, message, advice)


def _try_privileged(prober: Prober, site: Site) -> None:
    """The stranger goes the admin's way as far as it leads, and sends what is missing there."""
    uses = [use for use in site.uses if prober.is_new("stranger", site, use.control)]
    for route in dict.fromkeys([site.setup, site.setup[:1]]) if uses else ():
        setup = (*ARRIVAL, *route)
        if theirs := look(prober.bench, setup, site.entrance):
            hidden = [use for use in uses if _is_hidden(use, site, theirs)]
            _try_controls(prober, site, hidden, site, theirs, setup, guards=True)
            return
