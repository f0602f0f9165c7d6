"""What the player can do in the world, and which form the server has opened."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from formspec_anim.base.errors import FormspecError, did_you_mean
from formspec_anim.base.paths import shortest
from formspec_anim.base.source import Place
from formspec_anim.form.layout.client import Client
from formspec_anim.form.messages import Closed, Fields, Message, action_text
from formspec_anim.media.scene.recording import split_origin
from formspec_anim.playing.server import failures, protocol
from formspec_anim.playing.server.joined import PLAYER, TICK, JoinedServer
from formspec_anim.playing.server.protocol import Pose, Position
from formspec_anim.playing.server.setup import Setup

SPOT: Position = (8, 8, 8)  # where nodes go
_LONGEST_ADVANCE = 5000  # milliseconds, so that a long wait is not taken for a stuck server


class ServedForm(NamedTuple):
    name: str  # "" for the inventory and for a node's form
    text: str
    node: Position | None
    opening: int  # stays the same until the form is closed
    sender: Place | None  # the Lua that has sent or set it
    scene: Mapping[str, Any]  # as in a scene file, with no "media"
    context: str = ""  # the location that `context` stands for


class Session:
    """Each method returns once the server has done all that follows at once from it.

    After a ModError it can go on. After a ServerError it is closed.
    """

    def __init__(self, setup: Setup, client: Client) -> None:
        self.setup = setup
        self.form: ServedForm | None = None
        self.forms_shown = 0
        self.time = 0  # the story's, in milliseconds
        self.events: list[dict[str, Any]] = []  # as --trace writes them
        self.mods: dict[str, Path] = {}  # the user's folder of each mod that is loaded
        self._loaded = {(0, 0, 0)}  # map blocks
        self._server = JoinedServer(setup, client)
        self.chat_lines = self._server.chat
        try:
            answer = self._server.ask("begin")
            self._start = answer["time"]
            for name, path in answer.get("result", {}).get("mods", {}).items():
                self.mods[name] = Path(path)  # a newer server has followed the link itself
                for link, source in self._server.sources.items():
                    if Path(path).is_relative_to(link):
                        self.mods[name] = source / Path(path).relative_to(link)
            self.chat_lines.clear()
            self._read(answer)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._server.close()

    def advance(self, until: int) -> int:
        """Lets time pass, but stops when the form changes. Returns the time that is reached."""
        until = min(until, self.time + _LONGEST_ADVANCE)
        if until // TICK > self.time // TICK:
            before = self.form, self.forms_shown
            self.ask("advance", time=self._start + until)
            if self.form is not before[0] or self.forms_shown != before[1]:
                return self.time
        self.time = until
        return until

    def chat(self, text: str) -> None:
        self._server.send(protocol.chat(text))
        self.ask("look")

    def open_inventory(self) -> None:
        self.ask("inventory")

    def give(self, item: str) -> None:
        if left := self.ask("give", item=item)["left"]:
            raise FormspecError(f"the player's inventory has no room for {left} of `{item}`")

    def put(self, location: str, list_name: str, index: int, item: str) -> None:
        self.ask("put", location=location, list=list_name, index=index + 1, item=item)

    def place(self, node: str, at: Position, *, keep: bool = False) -> None:
        """With `keep`, a node of this name that is there already stays."""
        self._load(at)
        start = self.ask("start_placing", item=node, pos=_vector(at), keep=keep)
        if start:
            pointed = _position(start["under"]), at
            self._server.send(protocol.click(protocol.PLACE, _pose(start), pointed))
            self.ask("finish_placing", item=node, pos=_vector(at))

    def open(self, at: Position, *, click: bool = True) -> None:
        self._load(at)
        found = self.ask("open", pos=_vector(at))
        if click and found["node"] == "air":
            raise FormspecError("there is no node at {},{},{}; name one to place it".format(*at))
        if click and found["clickable"]:
            self._server.send(protocol.click(protocol.PLACE, _pose(found), _front_of(at)))
            self.ask("look")

    def use(self, item: str, button: str, at: Position | None) -> None:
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
        self._server.send(protocol.click(action, _pose(held), pointed))
        self.ask("look")

    def lua(self, code: str) -> Any:
        """What the code returns, as far as JSON can hold it."""
        return json.loads(self.ask("lua", code=code))

    def lists(self) -> dict[str, list[str]]:
        """The player's inventory."""
        return dict(self.ask("lists"))

    def leave_form(self) -> None:
        """Closes it without telling its mod."""
        self._server.tell("close")
        self.ask("look")

    def send(self, messages: Iterable[Message]) -> None:
        """What the open form has to say."""
        form, messages = self.form, list(messages)
        assert form is not None
        if any(isinstance(message, Closed) for message in messages):
            self._server.tell("close")  # first, since the mod may answer with another form
        for message in messages:
            if isinstance(message, Fields):
                self._note("sent", form=form.name, fields=dict(message.fields))
                self._server.send(protocol.fields(form.name, form.node, message.fields))
            elif not isinstance(message, Closed):
                text = action_text(message, lambda location: _located(location, form.context))
                self._note("moved", action=text.strip())
                self._server.send(protocol.inventory_action(text))
        self.ask("look")

    def _load(self, at: Position) -> None:
        if (block := (at[0] // 16, at[1] // 16, at[2] // 16)) not in self._loaded:
            self.ask("load", pos=_vector(at))
            self._loaded.add(block)

    def _note(self, event: str, **details: Any) -> None:
        self.events.append({"time": self.time, "event": event, **details})

    def ask(self, kind: str, **details: Any) -> Any:
        """Any request of assets/play_mod."""
        heard = len(self.chat_lines)
        answer = self._server.ask(kind, **details)
        for line in self.chat_lines[heard:]:
            self._note("chat", text=line)
        result = self._read(answer)
        if isinstance(result, dict) and "unknown" in result and "choices" in result:
            hint = did_you_mean(result["unknown"], result["choices"])
            raise FormspecError(f"the game has no {result['kind']} `{result['unknown']}`{hint}")
        return result

    def _read(self, answer: dict[str, Any]) -> Any:
        self.time = max(self.time, answer["time"] - self._start)
        shown = [(each["name"], each["text"]) for each in answer.get("shown", ())]
        if answer.get("changed"):
            old, self.form = self.form, self._served(answer["form"]) if "form" in answer else None
            if self.form is None:
                self._note("closed", form=old.name if old else "")
            elif (old is None or old[:4] != self.form[:4]) and self.form[:2] not in shown:
                shown.append((self.form.name, self.form.text))
        for name, text in shown:
            self._note("shown", form=name, formspec=text)
        self.forms_shown += len(shown)
        for error in answer["errors"][:1]:
            caller = self.place_of(error["place"])
            raise failures.mod_error(error["message"], caller, self._server.sources)
        return answer.get("result")

    def _served(self, form: dict[str, Any]) -> ServedForm:
        node = _position(form["pos"]) if "pos" in form else None
        sender, context = self.place_of(form["origin"]), form.get("context", "")
        return ServedForm(
            form["name"], form["text"], node, form["opening"], sender, form["scene"], context
        )

    def place_of(self, origin: str) -> Place | None:
        """From "mod/file.lua:line"."""
        mod, file, line = split_origin(origin) or ("", "", 0)
        if mod not in self.mods:
            return None
        return Place(str(shortest(self.mods[mod] / file)), line, 1)


def _vector(at: Position) -> dict[str, int]:
    return dict(zip("xyz", at, strict=True))


def _position(vector: Mapping[str, int]) -> Position:
    return vector["x"], vector["y"], vector["z"]


def _pose(result: Mapping[str, Any]) -> Pose:
    pose = result["pose"]
    return Pose(_position(pose["pos"]), pose["pitch"], pose["yaw"])


def _front_of(at: Position) -> tuple[Position, Position]:
    return at, (at[0], at[1], at[2] - 1)


def _located(location: str, context: str) -> str:
    return {"current_player": f"player:{PLAYER}", "context": context}.get(location, location)
