"""A player in a world: what they can do there, and which form the server has opened for them."""

from __future__ import annotations

import json
import time
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from formspec_anim.base.errors import FormspecError
from formspec_anim.base.source import Place
from formspec_anim.form.messages import Address, Closed, Fields, Message, Move, action_text
from formspec_anim.playing.server import protocol
from formspec_anim.playing.server.connection import Connection
from formspec_anim.playing.server.protocol import PlayerPose, Pointed, Position

if TYPE_CHECKING:
    from formspec_anim.playing.server.world import World

SPOT: Position = (8, 8, 8)  # where nodes go, unless a step says otherwise
Keys = tuple[str, ...]  # those that are held during a click
_WALL, _CEILING = (0, 0, 1), (0, 1, 0)  # as seen from a node
_CLOSE = {"kind": "close", "quiet": True}  # gets no answer


class ServerForm(NamedTuple):
    """A form as the server has sent it."""

    name: str  # "" for the inventory and for a node's form
    text: str
    node: Position | None
    opening: int  # stays the same until the form is closed
    sender: Place | None  # the Lua that has sent or set it
    scene: Mapping[str, Any]  # as in a scene file, with no "media"
    context: str = ""  # the location that `context` stands for


class JoinedPlayer:
    """One connection. Each method returns once the server has done all that follows at once."""

    def __init__(self, world: World, name: str, connection: Connection) -> None:
        self.world, self.name, self.connection = world, name, connection
        self.form: ServerForm | None = None
        self.forms_shown = 0
        self.chat_lines: list[str] = []  # those that the player has been sent
        self.has_left = False

    def note(self, event: str, **details: Any) -> None:
        """Adds an event to the trace. Those of the first player do not name them."""
        is_first = self.name == next(iter(self.world.players), self.name)
        self.world.note(event, **({} if is_first else {"player": self.name}), **details)

    def invite(self, name: str, privs: Iterable[str] | None = None) -> JoinedPlayer:
        """Lets another player join, or one who has left come back."""
        for other in self.world.players.values():
            if other.name.lower() == name.lower() and (other.name != name or not other.has_left):
                raise FormspecError(f"`{other.name}` has joined already")
        listed = None if privs is None else ",".join(privs)
        while not self.ask("invite", name=name, privs=listed):
            time.sleep(0.02)
        return self.world.join(name)

    def leave(self) -> None:
        self.connection.disconnect()
        self.has_left = True
        try:
            self.ask("close")
        finally:
            self.connection.close()

    def ask(self, kind: str, **details: Any) -> Any:
        """Makes any request of assets/play_mod, for this player."""
        return self.world.ask(self, {"kind": kind, **details})

    def chat(self, text: str) -> None:
        self.world.send(self, protocol.chat(text))
        self.ask("look")

    def open_inventory(self) -> None:
        self.ask("inventory")

    def give(self, item: str) -> None:
        if left := self.ask("give", item=item)["left"]:
            raise FormspecError(f"the player's inventory has no room for {left} of `{item}`")

    def put(self, location: str, list_name: str, index: int, item: str) -> None:
        self.ask("put", location=location, list=list_name, index=index + 1, item=item)

    def place(self, node: str, at: Position | None, *, keep: bool = False) -> None:
        """With `keep`, a node of this name that is there already stays."""
        self._load(at := at or SPOT)
        request, lines_before = {"item": node, "pos": _vector(at)}, len(self.chat_lines)
        for side in None, _WALL, _CEILING:
            result = self.ask("start_placing", **request, keep=keep, side=side and _vector(side))
            if result and not result.get("is_protected"):
                pointed = _position(result["under"]), at
                self.world.send(self, protocol.click(protocol.PLACE, _pose(result), pointed))
                result = self.ask("finish_placing", **request)
            if not result or result.get("is_placed"):
                return
            if result["is_protected"] or self.chat_lines[lines_before:]:
                break
        reason = "put what it needs there first, or set it with a `lua` step"
        if said := self.chat_lines[lines_before:]:
            reason = f"it said `{self.world.client.plain(said[-1])}`"
        elif result["is_protected"]:
            reason = "the place is protected"
        place = "{},{},{}".format(*at)
        raise FormspecError(
            f"the game does not let {self.name} place `{node}` at {place}: {reason}"
        )

    def open(self, at: Position | None, keys: Keys = (), *, click: bool = True) -> None:
        self._load(at := at or SPOT)
        sneaks = "sneak" in keys  # then the client does not show the node's own form
        found = self.ask("face" if sneaks else "open", pos=_vector(at))
        if click:
            _require_node(found, at)
            if found["clickable"] or sneaks:
                self._click(protocol.PLACE, found, _front_of(at), keys)

    def punch(self, at: Position | None, keys: Keys = ()) -> None:
        self._load(at := at or SPOT)
        _require_node(found := self.ask("face", pos=_vector(at)), at)
        self._click(_left_click(found), found, _front_of(at), keys)

    def dig(self, at: Position | None) -> None:
        """A punch and then the end of the digging, whatever the player holds."""
        self._load(at := at or SPOT)
        _require_node(found := self.ask("face", pos=_vector(at)), at)
        self._click(protocol.PUNCH, found, _front_of(at))
        self._click(protocol.DIG, found, _front_of(at))

    def is_entity(self, name: str) -> bool:
        """If a node has the same name, the entity is meant only once it has been spawned."""
        return bool(self.ask("is_entity", name=name))

    def spawn(self, entity: str, at: Position | None, *, keep: bool = False) -> None:
        """With `keep`, an entity of this name that is there already will do."""
        self._load(at := at or SPOT)
        self.ask("spawn", name=entity, pos=_vector(at), keep=keep)

    def click_entity(self, entity: str, at: Position | None, button: str, keys: Keys = ()) -> None:
        """Clicks on the one that is nearest to `at`."""
        if not (found := self.ask("face_entity", name=entity, pos=_vector(at or SPOT))):
            raise FormspecError(f"the mod has removed `{entity}` at once")
        action = _left_click(found) if button == "left" else protocol.PLACE
        self._click(action, found, found["id"], keys)

    def wield(self, slot: int) -> None:
        if not 1 <= slot <= (count := self.ask("hotbar_size")):
            raise FormspecError(f"the hotbar has slots 1 to {count}, and not {slot}")
        self.world.send(self, protocol.wield(slot - 1))
        self.ask("look")

    def _click(self, action: int, found: Mapping[str, Any], at: Pointed, keys: Keys = ()) -> None:
        self.world.send(self, protocol.click(action, _pose(found)._replace(keys=keys), at))
        if not keys:
            self.ask("look")
            return
        pose = _pose(found)
        try:
            pose = _pose(self.ask("pose"))  # the mod may have moved the player
        finally:
            self.world.send(self, protocol.stand(pose))

    def use(self, item: str, button: str, at: Position | None, keys: Keys = ()) -> None:
        """The player points at the node `at`, or else at nothing."""
        self._load(at or SPOT)
        held = self.ask("wield", item=item, pos=at and _vector(at))
        pointed = at and _front_of(at)
        if button == "left" and not held["usable"]:
            raise FormspecError(f"a left click does nothing with `{item}`; try button=right")
        if button != "left" and not pointed and held["only_places"]:
            pointed = (SPOT[0], SPOT[1] - 1, SPOT[2]), SPOT
        right = protocol.PLACE if pointed else protocol.USE_SECONDARY
        action = protocol.USE if button == "left" else right
        self._click(action, held, pointed, keys)

    def lua(self, code: str) -> Any:
        """What the code returns, as far as JSON can hold it."""
        return json.loads(self.ask("lua", code=code))

    def lists(self) -> dict[str, list[str]]:
        """The player's inventory."""
        return dict(self.ask("lists"))

    def leave_form(self) -> None:
        """Closes it without telling its mod."""
        self.world.tell(self, _CLOSE)
        self.ask("look")

    def send(self, messages: Iterable[Message]) -> None:
        """Sends the messages of the open form."""
        form = self.form
        assert form is not None
        self._send(list(messages), form.name, form.node, form.context)

    def send_fields(self, fields: Mapping[str, str], name: str, node: Position | None) -> None:
        """Sends the fields of any form, whether or not it is open."""
        is_open = self.form is not None and (self.form.name, self.form.node) == (name, node)
        closes = is_open and fields.get("quit") == "true"
        self._send([Fields(fields), *([Closed()] if closes else [])], name, node, "")

    def move(self, source: Address, target: Address, count: int = 0) -> None:
        """Asks for a move between any two slots. A count of 0 is the whole stack."""
        self._send([Move(count, source, target)], "", None, "")

    def _send(
        self, messages: list[Message], form: str, node: Position | None, context: str
    ) -> None:
        spelled = {"current_player": f"player:{self.name}", "context": context}
        if any(isinstance(message, Closed) for message in messages):
            self.world.tell(self, _CLOSE)  # first, since the mod may answer with another form
        for message in messages:
            if isinstance(message, Fields):
                self.note("sent", form=form, fields=dict(message.fields))
                self.world.send(self, protocol.fields(form, node, message.fields))
            elif not isinstance(message, Closed):
                text = action_text(message, lambda location: spelled.get(location, location))
                self.note("moved", action=text.strip())
                self.world.send(self, protocol.inventory_action(text))
        self.ask("look")

    def _load(self, at: Position) -> None:
        if (block := (at[0] // 16, at[1] // 16, at[2] // 16)) not in self.world.loaded_blocks:
            self.ask("load", pos=_vector(at))
            self.world.loaded_blocks.add(block)

    def update_form(self, report: dict[str, Any]) -> None:
        """Takes in what the helper says of this player's form."""
        shown = [(each["name"], each["text"]) for each in report["shown"]]
        if report["changed"]:
            old, self.form = self.form, self._form_in(report["form"]) if "form" in report else None
            if self.form is None:
                self.note("closed", form=old.name if old else "")
            elif (old is None or old[:4] != self.form[:4]) and self.form[:2] not in shown:
                shown.append((self.form.name, self.form.text))
        for name, text in shown:
            self.note("shown", form=name, formspec=text)
        self.forms_shown += len(shown)

    def _form_in(self, form: dict[str, Any]) -> ServerForm:
        node = _position(form["pos"]) if "pos" in form else None
        sender, context = self.world.place_of(form["origin"]), form.get("context", "")
        return ServerForm(
            form["name"], form["text"], node, form["opening"], sender, form["scene"], context
        )


def _vector(at: Position) -> dict[str, int]:
    return dict(zip("xyz", at, strict=True))


def _position(vector: Mapping[str, int]) -> Position:
    return vector["x"], vector["y"], vector["z"]


def _pose(result: Mapping[str, Any]) -> PlayerPose:
    pose = result["pose"]
    return PlayerPose(_position(pose["pos"]), pose["pitch"], pose["yaw"], pose["slot"] - 1)


def _left_click(found: Mapping[str, Any]) -> int:
    """An item with a use of its own does not punch."""
    return protocol.USE if found["usable"] else protocol.PUNCH


def _require_node(found: Mapping[str, Any], at: Position) -> None:
    if found["node"] == "air":
        raise FormspecError("there is no node at {},{},{}; name one to place it".format(*at))


def _front_of(at: Position) -> tuple[Position, Position]:
    return at, (at[0], at[1], at[2] - 1)
