"""A running server with our helper mod in it, and our player's connection to it."""

import json
import secrets
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from queue import Empty
from subprocess import TimeoutExpired
from typing import Any

from formspec_anim.base import files
from formspec_anim.base.data import with_shared_lua
from formspec_anim.form.layout.client import Client
from formspec_anim.form.layout.header import preferred_slot
from formspec_anim.playing.server import failures, process, protocol
from formspec_anim.playing.server.connection import Connection
from formspec_anim.playing.server.failures import ServerError
from formspec_anim.playing.server.setup import EMPTY_GAME, Setup
from formspec_anim.playing.server.world import copy_files, create_world
from formspec_anim.syntax.releases import WINDOW_SINCE

PLAYER = "player"
TICK = 50  # milliseconds of the story's time in one step of the server

# Of the mods that depend on nothing, the engine loads the last in the alphabet first.
_HELPER = "zzz_formspec_anim"
# The helper ends an endless loop after `timeout` of work. A busy machine takes longer than that.
_PATIENCE = 4
_SETTINGS = {
    "name": PLAYER,
    "default_password": "",
    "enable_mod_channels": "true",
    "static_spawnpoint": "8,7.5,5",
    "abm_interval": "1000000",
    "dedicated_server_step": "0.005",  # building the floor takes several steps
    "disable_anticheat": "true",
    "anticheat_flags": "nodigging,nointeraction,nomovement",
    "chat_message_limit_per_10sec": "0",  # any limit allows only five lines in the first second
    "max_simultaneous_block_sends_per_client": "0",
    "active_block_range": "1",
    "server_unload_unused_data_timeout": "1000000",
    "strict_protocol_version_checking": "false",
}


def _warm_up(client: Client) -> None:
    """While the server loads, we list the media and load what draws."""
    client.media.languages()
    _ = client.font, client.textures


class JoinedServer:
    def __init__(self, setup: Setup, client: Client) -> None:
        self.chat: list[str] = []  # the lines that the player has been sent
        self._timeout, self._channel = setup.timeout, secrets.token_hex(16)
        self._stopped: ServerError | None = None
        with ExitStack() as stack:
            self._world = stack.enter_context(process.temporary_world())
            self.sources = create_world(self._world, setup.game, setup.mods)
            self._install_helper()
            self._process, port = stack.enter_context(
                process.running(setup.program, self._world, setup.settings, _SETTINGS)
            )
            _warm_up(client)
            has_game = setup.game != EMPTY_GAME
            self._wait(self._is_ready, " while loading" + ("" if has_game else " with no --game"))
            failures.require_dependencies(self._world)
            self._connection = Connection(port)
            stack.callback(self._connection.close)
            self._join(client)
            self._stack = stack.pop_all()

    def close(self) -> None:
        self._stopped = self._stopped or ServerError("the server has been closed")
        self._stack.close()

    def send(self, message: bytes) -> None:
        if self._stopped:
            raise self._stopped
        self._connection.send(message)

    def tell(self, kind: str, **details: Any) -> None:
        """A request to the helper that gets no answer."""
        self._request({"kind": kind, "quiet": True, **details})

    def ask(self, kind: str, **details: Any) -> dict[str, Any]:
        """By the time of the answer, the server has dealt with all that was sent before."""
        self._request({"kind": kind, **details})
        try:
            while protocol.read_channel(self._next(protocol.CHANNEL_MESSAGE)) != self._channel:
                pass
        except BaseException as error:  # after Ctrl+C too, answers would be out of step
            self._stopped = ServerError(str(error) or "the server was interrupted")
            self.close()
            raise
        # Lua strings are bytes, and a mod may cut a character in two.
        text = (self._world / "answer.json").read_bytes().decode(errors="replace")
        answer: dict[str, Any] = json.loads(text)
        return answer

    def _request(self, request: dict[str, Any]) -> None:
        self.send(protocol.channel_message(self._channel, json.dumps(request, ensure_ascii=False)))

    def _install_helper(self) -> None:
        copy_files(with_shared_lua("play_mod"), self._world / "worldmods" / _HELPER)
        plan = {"channel": self._channel, "player": PLAYER, "tick": TICK, "timeout": self._timeout}
        files.write_text(self._world / "plan.json", json.dumps(plan))

    def _is_ready(self) -> bool:
        time.sleep(0.004)
        return (self._world / "ready").exists()

    def _wait(self, done: Callable[[], object], when: str = "") -> None:
        """`done` takes a moment each time that it is asked."""
        patience = max(self._timeout * _PATIENCE, 120 if when else 10)
        deadline = time.monotonic() + patience
        while not done():
            if self._process.poll() is not None:
                raise self._crash(when)
            if time.monotonic() > deadline:
                raise ServerError(
                    f"the server did not answer for {patience:g} s{when}; --timeout allows more"
                )

    def _crash(self, when: str) -> ServerError:
        failures.require_dependencies(self._world)
        cause = failures.one_line(failures.cause_of_stop(self._world), self.sources)
        return ServerError(f"the server stopped{when}: {cause}")

    def _next(self, kind: int, meanwhile: Callable[[], None] = lambda: None) -> bytes:
        found: list[bytes] = []

        def arrived() -> bool:
            try:
                message = self._connection.received.get(timeout=0.02)
            except Empty:
                meanwhile()
                return False
            if (got := protocol.kind_of(message)) == protocol.CHAT:
                self.chat.append(protocol.read_chat(message))
            elif got == protocol.DENIED:
                with suppress(TimeoutExpired):  # a crash also sends the player away
                    self._process.wait(1)
                    raise self._crash("")
                reason = failures.one_line(protocol.read_denial(message), self.sources)
                raise ServerError(f"the server disconnected the player: {reason}")
            found[:] = [message]
            return got == kind

        self._wait(arrived)
        return found[0]

    def _join(self, client: Client) -> None:
        def introduce() -> None:  # again and again, since the server may not be ready for it
            self._connection.send(protocol.introduce(PLAYER, client.release), reliable=False)

        self._wait(lambda: self._connection.greeted.wait(0.02))
        introduce()
        self._next(protocol.HELLO, introduce)
        self.send(protocol.register())
        self._next(protocol.ACCEPTED)
        self.send(protocol.ask_for_definitions(client.language or "en"))
        self._next(protocol.MEDIA_LIST)
        self.send(protocol.ready(client.release))
        size = client.window.width, client.window.height
        slot = preferred_slot(size, client.gui_scaling, client.scale, client.release)
        if client.release >= WINDOW_SINCE:
            self.send(protocol.window(size, client.scale, client.scale / client.gui_scaling, slot))
        self.send(protocol.join_channel(self._channel))
