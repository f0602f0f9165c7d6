"""Entrances that take more than a click: entities, other players, and things built first."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import zip_longest

from formspec_anim.playing.explore.actions import ESCAPE, Action, Story
from formspec_anim.playing.explore.entrances import GUEST, Entrance, Registered, opening
from formspec_anim.playing.explore.pages import FoundPage
from formspec_anim.playing.server.joined_player import SPOT
from formspec_anim.playing.server.world import ADMIN
from formspec_anim.playing.story import player_steps, steps
from formspec_anim.syntax.lua_strings import quoted

_ABOVE = (8, 11, 8)  # for a second node: some mods connect only those that share x and z
_WORK = Action(steps.WaitStep(3000), "wait")


def at_entity(entity: Registered, maker: Entrance | None) -> Iterator[Entrance]:
    """The plain right click comes first. `maker` is how a player gets such an entity.

    Without one, or with an owner that we have set, it may lack what its mod would have given it.
    """
    name, has = entity.name, entity.functions.keys()
    clicks: list[tuple[str, Story]] = []
    if "on_rightclick" in has:
        click = partial(steps.OpenStep, name)
        clicks += ("", opening(click())), ("twice", opening(click(), click()))  # the first mounts
        clicks += ((key, opening(click(keys=(key,)))) for key in ("sneak", "aux1"))
    if "on_punch" in has:
        punch = partial(steps.PunchStep, name)
        clicks += ("punched", opening(punch())), ("punched", opening(punch(keys=("sneak",))))
    made = maker.first if maker else opening(steps.SpawnStep(name))
    taming = steps.LuaStep(
        f"for _, it in pairs(core.luaentities) do if it.name == {quoted(name)} then "
        f"it.owner, it.tamed = '{ADMIN}', true end end"
    )
    for start in made, (*made, *opening(taming)):
        for variant, story in clicks:
            hidden = not maker or maker.hidden or start is not made
            variant = variant or "tamed" * (start is not made)
            yield Entrance(
                "entity", name, (*start, *story), story[-1:], entity.mod, hidden, variant=variant
            )


def in_hand_at_entity(item: str, entity: Registered) -> Iterator[Entrance]:
    for click in steps.OpenStep(entity.name), steps.PunchStep(entity.name):
        story = opening(steps.GiveStep(item), click)
        yield Entrance(
            "entity", entity.name, story, story[-1:], entity.mod, True, variant="holding"
        )


def once_more(page: FoundPage) -> Iterator[Entrance]:
    """A first click may only claim a node, or mark a place."""
    if not page.text:
        yield _varied(page, "twice", (*page.route, _WORK, *page.entrance.again))


def with_all_privileges(page: FoundPage) -> Iterator[Entrance]:
    """An admin lacks some, such as `give` and `creative`."""
    if page.entrance.kind != "inventory":
        yield _varied(page, "privileged", (*opening(steps.ChatStep("/grantme all")), *page.route))


def with_an_item(page: FoundPage, items: Sequence[str]) -> Iterator[Entrance]:
    """The player has a key or a tool in hand."""
    for item in items:
        yield _varied(page, "holding", (*opening(steps.GiveStep(item)), *page.route))


def as_guest(page: FoundPage) -> Iterator[Entrance]:
    """Another player comes to what the first has set up, on open land and on the first's."""
    if (entrance := page.entrance).kind != "inventory":
        arrival = opening(player_steps.JoinStep(GUEST), player_steps.AsStep(GUEST))
        before = (
            (*page.route, *[ESCAPE] * bool(page.text))
            if entrance.kind in ("node", "entity")
            else ()
        )
        yield _varied(page, GUEST, (*before, *arrival, *entrance.again))
        if before:
            protection = opening(player_steps.ProtectStep(ADMIN))
            yield _varied(page, GUEST, (*before, *protection, *arrival, *entrance.again))


def after_a_punch(page: FoundPage, node: Registered) -> Iterator[Entrance]:
    if "on_punch" in node.functions:
        story = (*page.route, *opening(steps.PunchStep()), *page.entrance.again)
        yield _varied(page, "punched", story)


def with_a_twin(page: FoundPage) -> Iterator[Entrance]:
    """A second node is set up in the same way first, but for one text, such as its name."""
    if page.entrance.kind != "node":
        return
    forms_filled = (way for way, led in page.exits.items() if led is not page and _typed(way))
    for story in [*((*page.route, *way) for way in forms_filled), page.route]:
        for other in _typed(story) or [None]:
            twin = [_for_twin(action, is_other=action == other) for action in story]
            yield _varied(page, "second", (*twin, *story))


def _typed(story: Story) -> list[Action | None]:
    return [action for action in story if action.kind == "type"]


def _for_twin(action: Action, *, is_other: bool) -> Action:
    step = action.step
    if isinstance(step, steps.OpenStep | steps.PlaceStep | steps.PunchStep):
        return action._replace(step=replace(step, at=_ABOVE))
    if is_other and isinstance(step, steps.TypeStep):
        return action._replace(step=replace(step, text=f"{step.text}2"), typed=f"{step.text}2")
    return action


def with_filled_slots(
    page: FoundPage, route: Story, free_slot: str, accepted: Mapping[str, Sequence[str]]
) -> Iterator[Entrance]:
    """`accepted` has a few stacks for each slot. A machine gets a moment to start on them."""
    for stacks in zip_longest(*accepted.values()):
        moves = [
            Action(step, "slot")
            for slot, stack in zip(accepted, stacks, strict=True)
            if stack
            for step in (steps.GiveStep(stack), player_steps.MoveStep(free_slot, slot))
        ]
        yield _varied(page, "filled", (*route, *moves, _WORK, *page.entrance.again))


def with_a_tool(tool: Registered, nodes: Sequence[Registered], lua: str) -> Iterator[Entrance]:
    """An item is used on each node, and first on those that its `lua` names."""
    named = set(re.findall(r"\w+:\w+", lua))
    buttons = {"on_use": None, "on_place": "right"}
    for node in sorted(nodes, key=lambda each: each.name not in named):
        for button in (buttons[each] for each in buttons if each in tool.functions):
            keys = ("sneak",) if button and "on_rightclick" in node.functions else ()
            use = opening(steps.UseStep(tool.name, button=button, at=SPOT, keys=keys))
            story, hidden = (*opening(steps.PlaceStep(node.name)), *use), tool.hidden or node.hidden
            yield Entrance("item", tool.name, story, use, tool.mod, hidden, variant="on_node")


def _varied(page: FoundPage, variant: str, first: Story) -> Entrance:
    return page.entrance._replace(first=first, family="", variant=variant)
