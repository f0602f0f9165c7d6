"""The ways in which a player may open a form: by joining, the inventory, nodes, items and chat."""

import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, Literal, NamedTuple

from formspec_anim.playing.explore.actions import WORD, Action, Story, awkward_text
from formspec_anim.playing.explore.scope import ModScope
from formspec_anim.playing.server.world import ADMIN
from formspec_anim.playing.story import steps
from formspec_anim.playing.story.step import Step

GUEST = "guest"  # the name of a second player, and the variant of their entrances
_OPENERS = {"on_construct", "after_place_node", "on_place", "on_rightclick", "on_receive_fields"}
_OPENERS |= {"abm", "can_dig", "allow_metadata_inventory_put", "on_metadata_inventory_put"}
_LONGEST_WAIT = 60  # seconds
_FLOOR = (8, 7, 8)
_MOST_WORDS = 12
_NUMBER_NAME = re.compile(r"(?i)\b(?:[nxyz]|id|num\w*|count|amount|page|size|radius|index|level)\b")
# As in `param == "list"` and `param:match("^add ")`.
_COMPARED = re.compile(r"""[=~]=\s*["']([a-z][\w-]*)["']|["']\^([a-z][\w-]+)""")


class Registered(NamedTuple):
    """A node, an item, an entity or a chat command that a mod has registered."""

    kind: Literal["node", "item", "entity", "command"]
    name: str
    mod: str
    functions: Mapping[str, Mapping[str, Any]]  # by name: its "file", "first" and "last" line
    hidden: bool = False  # it is not in the creative inventory, and has no recipe
    params: str = ""
    interval: float = 0  # in seconds, of the function "abm"

    @property
    def files(self) -> list[str]:
        return sorted({at["file"] for at in self.functions.values()})

    def written_at(self, *names: str) -> str:
        places = ((name, self.functions.get(name)) for name in names)
        return " ".join(f"{name}@{at['file']}:{at['first']}" for name, at in places if at)


class Entrance(NamedTuple):
    """One way in which a form may open."""

    kind: Literal["join", "inventory", "node", "item", "entity", "command"]
    name: str
    first: Story
    again: Story  # opens the form as it has been left; none if only a new server can
    mod: str = ""
    hidden: bool = False
    family: str = ""  # the same for those that run the same code
    handler: str = ""  # tells a node's form from another with the same controls
    is_odd: bool = False  # it gives a command a text that makes no sense
    variant: str = ""  # names the situation, if it is not the plain way in


def opening(*first: Step) -> Story:
    """Actions that need no open form."""
    return tuple(Action(step, "open") for step in first)


# A story needs one step that starts a server.
JOIN = Entrance("join", "the player's arrival", opening(steps.LuaStep("-- the player joins")), ())
INVENTORY = Entrance(
    "inventory", "inventory", opening(steps.InventoryStep()), opening(steps.InventoryStep())
)


def entrances_of(registered: Sequence[Registered], scope: ModScope) -> list[Entrance]:
    """Of the same form, the first is kept. So plain names come first, and commands last."""

    def order(each: Registered) -> tuple[object, ...]:
        return each.kind == "command", each.hidden, len(each.name), each.name

    return [
        entrance
        for each in sorted(registered, key=order)
        for entrance in (_of_command if each.kind == "command" else _of_item)(each, scope)
    ]


def replaced_inventory(mod: str) -> Entrance:
    """The entrance to a mod's inventory form that this game replaces with its own."""
    code = (
        "for _, f in ipairs(core.registered_on_joinplayers) do "
        f"if core.callback_origins[f].mod == '{mod}' then f(player) end end"
    )
    return INVENTORY._replace(first=(*opening(steps.LuaStep(code)), *INVENTORY.first))


def opening_of(node: Registered) -> Entrance:
    first, handler = opening(steps.OpenStep(node.name)), node.written_at("on_receive_fields")
    # Old mods set a node's form only in an ABM, and `open` waits too little for most.
    if node.interval > 1 and node.functions.keys().isdisjoint({"on_construct", "on_rightclick"}):
        wait = Action(steps.WaitStep(1000 * min(math.ceil(node.interval), _LONGEST_WAIT)), "wait")
        first = (*opening(steps.PlaceStep(node.name)), wait, *opening(steps.OpenStep()))
    family = f"open {node.mod} {node.written_at(*sorted(node.functions))}"
    return Entrance(
        "node", node.name, first, opening(steps.OpenStep()), node.mod, node.hidden, family, handler
    )


def _of_item(item: Registered, scope: ModScope) -> Iterator[Entrance]:
    has, ways = item.functions.keys(), list[Callable[..., Step]]()
    if item.kind == "node" and has & _OPENERS:
        yield opening_of(item)
    if "on_use" in has:
        ways += steps.UseStep, partial(steps.UseStep, at=_FLOOR)
    if "on_secondary_use" in has:
        ways.append(partial(steps.UseStep, button="right"))
    if item.kind == "item" and "on_place" in has:
        ways.append(partial(steps.UseStep, button="right", at=_FLOOR))
    if item.kind == "node" and "on_punch" in has:
        ways.append(steps.PunchStep)
    lua = scope.lua_of(item.files) if ways or "on_rightclick" in has else ""
    keys = [key for key in ("sneak", "aux1") if f".{key}" in lua]
    ways += [partial(way, keys=(key,)) for key in keys for way in ways]
    if item.kind == "node" and "on_rightclick" in has:
        ways += (partial(steps.OpenStep, keys=(key,)) for key in keys)
    if item.kind == "node" and has & {"after_place_node", "on_place"}:
        ways.insert(0, steps.PlaceStep)
    for way in ways:
        story = opening(way(item.name))
        family = f"{way(item.mod)} {item.written_at(*sorted(has))}"
        yield Entrance("item", item.name, story, story, item.mod, item.hidden, family)


def _of_command(command: Registered, scope: ModScope) -> Iterator[Entrance]:
    examples = dict.fromkeys(["", *_examples(command.params), *_words_in_lua(command, scope)])
    plain = list(examples)[:_MOST_WORDS]
    starts = dict.fromkeys(["", *(each.split()[0] + " " for each in plain if " " in each)])
    awkward = awkward_text(f"/{command.name}")
    odd = [start + text for start in starts for text in (WORD, awkward)]
    for words in dict.fromkeys([*plain, *odd]):
        text, typed = f"/{command.name} {words}".strip(), awkward * (awkward in words)
        story = (Action(steps.ChatStep(text), "open", f"/{command.name}", typed),)
        yield Entrance("command", text, story, story, command.mod, is_odd=words not in plain)


def _examples(params: str) -> Iterator[str]:
    """`list | add <name>` gives "list" and "add player"."""

    def filled(name: str) -> str:
        return "1" if _NUMBER_NAME.search(name) else ADMIN

    params = re.sub(r"<([^<>]*[|/][^<>]*)>", r"\1", params)
    for choice in re.split(r"\|| / |(?<=\w)/(?=\w)", params):
        text = re.sub(r"<([^<>]*)>", lambda name: filled(name[1]), choice)
        if words := re.findall(r"[\w,.:-]*\w", text):
            yield " ".join(words)
            yield words[0]
    if re.fullmatch(r"\[?\w*(?:name|player)\]?", params.strip(), re.IGNORECASE):
        yield ADMIN


def _words_in_lua(command: Registered, scope: ModScope) -> list[str]:
    if not (at := command.functions.get("func")) or not (file := scope.lua_file(at["file"])):
        return []
    code = "\n".join(map(file.line, range(at["first"], at["last"] + 1)))
    return [one or other for one, other in _COMPARED.findall(code)]
