"""The ways in which a player may open a form: by joining, the inventory, nodes, items and chat."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from formspec_anim.playing.explore.scope import Scope
from formspec_anim.playing.explore.story_lines import WORD, Line, Story, awkward_text
from formspec_anim.playing.server.joined import PLAYER
from formspec_anim.playing.story.script import as_word, quoted

_OPENERS = {"on_construct", "after_place_node", "on_place", "on_rightclick", "on_receive_fields"}
_OPENERS |= {"abm", "can_dig", "allow_metadata_inventory_put", "on_metadata_inventory_put"}
_LONGEST_WAIT = 60  # seconds
_FLOOR = "at=8,7,8"
_MOST_WORDS = 12
_NUMBER_NAME = re.compile(r"(?i)\b(?:[nxyz]|id|num\w*|count|amount|page|size|radius|index|level)\b")
# As in `param == "list"` and `param:match("^add ")`.
_COMPARED = re.compile(r"""[=~]=\s*["']([a-z][\w-]*)["']|["']\^([a-z][\w-]+)""")


class Registered(NamedTuple):
    kind: Literal["node", "item", "command"]
    name: str
    mod: str
    functions: Mapping[str, Mapping[str, Any]]  # by name: its "file", "first" and "last" line
    hidden: bool = False  # it is not in the creative inventory, and has no recipe
    params: str = ""
    interval: float = 0  # in seconds, of the function "abm"

    def written_at(self, *names: str) -> str:
        places = ((name, self.functions.get(name)) for name in names)
        return " ".join(f"{name}@{at['file']}:{at['first']}" for name, at in places if at)


class Entrance(NamedTuple):
    kind: Literal["join", "inventory", "node", "item", "command"]
    name: str
    first: Story
    again: Story  # opens the form as it has been left; none if only a new server can
    mod: str = ""
    hidden: bool = False
    family: str = ""  # the same for those that run the same code
    handler: str = ""  # tells a node's form from another with the same controls
    is_odd: bool = False  # it gives a command a text that makes no sense


def _opening(text: str) -> Story:
    return (Line(text, "open"),)


# A story needs one step that starts a server.
JOIN = Entrance("join", "the player's arrival", _opening('lua "-- the player joins"'), ())
INVENTORY = Entrance("inventory", "inventory", _opening("inventory"), _opening("inventory"))


def entrances_of(registered: Sequence[Registered], scope: Scope) -> list[Entrance]:
    """Of the same form, the first is kept. So plain names come first, and commands last."""

    def order(each: Registered) -> tuple[object, ...]:
        return each.kind == "command", each.hidden, len(each.name), each.name

    return [
        entrance
        for each in sorted(registered, key=order)
        for entrance in (_of_command(each, scope) if each.kind == "command" else _of_item(each))
    ]


def replaced_inventory(mod: str) -> Entrance:
    """For a mod whose inventory form this game replaces with its own, where others would not."""
    code = (
        "for _, f in ipairs(core.registered_on_joinplayers) do "
        f"if core.callback_origins[f].mod == '{mod}' then f(player) end end"
    )
    return INVENTORY._replace(first=(*_opening(f"lua {quoted(code)}"), *INVENTORY.first))


def opening_of(node: Registered) -> Entrance:
    first, handler = _opening(f"open {as_word(node.name)}"), node.written_at("on_receive_fields")
    # Old mods set a node's form only in an ABM, and `open` waits too little for most.
    if node.interval > 1 and node.functions.keys().isdisjoint({"on_construct", "on_rightclick"}):
        wait = Line(f"wait {min(math.ceil(node.interval), _LONGEST_WAIT)}s", "wait")
        first = (*_opening(f"place {as_word(node.name)}"), wait, *_opening("open"))
    family = f"open {node.mod} {node.written_at(*sorted(node.functions))}"
    return Entrance(
        "node", node.name, first, _opening("open"), node.mod, node.hidden, family, handler
    )


def _of_item(item: Registered) -> Iterator[Entrance]:
    has, name, ways = item.functions.keys(), as_word(item.name), []
    if item.kind == "node" and has & _OPENERS:
        yield opening_of(item)
        ways += [("place", "")] * bool(has & {"after_place_node", "on_place"})
    if "on_use" in has:
        ways += [("use", ""), ("use", f" {_FLOOR}")]
    if "on_secondary_use" in has:
        ways.append(("use", " button=right"))
    if item.kind == "item" and "on_place" in has:
        ways.append(("use", f" button=right {_FLOOR}"))
    for verb, options in ways:
        lines = _opening(f"{verb} {name}{options}")
        family = f"{verb}{options} {item.mod} {item.written_at(*sorted(has))}"
        yield Entrance("item", item.name, lines, lines, item.mod, item.hidden, family)


def _of_command(command: Registered, scope: Scope) -> Iterator[Entrance]:
    examples = dict.fromkeys(["", *_examples(command.params), *_words_in_lua(command, scope)])
    plain = list(examples)[:_MOST_WORDS]
    starts = dict.fromkeys(["", *(each.split()[0] + " " for each in plain if " " in each)])
    awkward = awkward_text(f"/{command.name}")
    odd = [start + text for start in starts for text in (WORD, awkward)]
    for words in dict.fromkeys([*plain, *odd]):
        text, typed = f"/{command.name} {words}".strip(), awkward * (awkward in words)
        lines = (Line(f"chat {quoted(text)}", "open", f"/{command.name}", typed),)
        yield Entrance("command", text, lines, lines, command.mod, is_odd=words not in plain)


def _examples(params: str) -> Iterator[str]:
    """`list | add <name>` gives "list" and "add player"."""

    def filled(name: str) -> str:
        return "1" if _NUMBER_NAME.search(name) else PLAYER

    params = re.sub(r"<([^<>]*[|/][^<>]*)>", r"\1", params)
    for choice in re.split(r"\|| / |(?<=\w)/(?=\w)", params):
        text = re.sub(r"<([^<>]*)>", lambda name: filled(name[1]), choice)
        if words := re.findall(r"[\w,.:-]*\w", text):
            yield " ".join(words)
            yield words[0]
    if re.fullmatch(r"\[?\w*(?:name|player)\]?", params.strip(), re.IGNORECASE):
        yield PLAYER


def _words_in_lua(command: Registered, scope: Scope) -> list[str]:
    if not (at := command.functions.get("func")) or not (file := scope.lua_file(at["file"])):
        return []
    code = "\n".join(map(file.line, range(at["first"], at["last"] + 1)))
    return [one or other for one, other in _COMPARED.findall(code)]
