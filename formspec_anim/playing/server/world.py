"""A running world: the server's process, the clock and our helper mod."""

import json
import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from queue import Empty
from subprocess import TimeoutExpired
from threading import Event
from typing import Any

from formspec_anim.base import files, limits
from formspec_anim.base.errors import FormspecError, did_you_mean
from formspec_anim.base.paths import shortest
from formspec_anim.base.source import Place
from formspec_anim.form.layout.client import Client
from formspec_anim.form.layout.header import preferred_slot
from formspec_anim.form.layout.window import PHONE_HUD_SCALING
from formspec_anim.media.scene.recording import split_origin
from formspec_anim.playing.server import failures, process, protocol
from formspec_anim.playing.server.connection import Connection
from formspec_anim.playing.server.failures import PlayError, ServerError
from formspec_anim.playing.server.joined_player import JoinedPlayer
from formspec_anim.playing.server.printed import PrintedLines
from formspec_anim.playing.server.setup import Setup
from formspec_anim.playing.server.world_folder import WorldFolder, forced_settings
from formspec_anim.syntax.releases import WINDOW_SINCE

ADMIN = "player"  # the name of the first player, unless another is given
_TICK = 50  # milliseconds of the story's time in one step of the server
_LONGEST_ADVANCE = 5000  # milliseconds, so that a long wait is not taken for a stuck server

# The helper ends an endless loop after `timeout` of work. A busy machine takes longer than that.
_PATIENCE = 4
_SETTINGS = {"name": ADMIN, "default_password": "", "static_spawnpoint": "8,7.5,5"}
# Mods see none of these, but what a plain server has. The helper's clock follows that.
_HIDDEN_SETTINGS = {
    "enable_mod_channels": "true",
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
_HIDDEN_DEFAULTS = {
    "time_speed": "0",
    "max_users": "1000",  # so that it is our limit which a story meets
    "active_block_mgmt_interval": "0.1",
    "deprecated_lua_api_handling": "none",
}


class World:
    """A private server that any number of players can join. Its time passes only in `advance`.

    After a ModError it can go on. After a ServerError it is closed.
    """

    def __init__(self, setup: Setup, client: Client, cancelled: Event | None = None) -> None:
        """Another thread can stop the loading with `cancelled`."""
        self.setup, self.client, self._cancelled = setup, client, cancelled
        self.players: dict[str, JoinedPlayer] = {}
        self.time = 0  # milliseconds since the first player joined
        self.events: list[dict[str, Any]] = []  # as --trace writes them
        self.mods: dict[str, Path] = {}  # the user's folder of each mod that is loaded
        self.messages_sent = 0  # while this stays the same, no mod's code has run
        self.loaded_blocks = {(0, 0, 0)}
        self._channel, self._start = secrets.token_hex(16), 0
        self._stopped: ServerError | None = None
        with ExitStack() as stack:
            self._folder = stack.enter_context(process.temporary_world())
            self.printed = PrintedLines(self._folder)
            self._ready_file = self._folder / "ready"
            self._answer_file = self._folder / "answer"
            self._timed_out_file = self._folder / "timed_out"
            self._contents = WorldFolder(self._folder, setup.game, setup.mods, client.language)
            self._contents.add_helper()
            self._sources, self.code_files = self._contents.sources, self._contents.code_files
            hidden = [*_HIDDEN_SETTINGS, *sorted(_HIDDEN_DEFAULTS.keys() - setup.settings.keys())]
            plan = {"channel": self._channel, "tick": _TICK, "timeout": setup.timeout}
            plan |= {"hidden_settings": hidden}
            files.write_text(self._folder / "plan.json", json.dumps(plan))
            settings = {**_HIDDEN_DEFAULTS, **forced_settings(setup.game), **setup.settings}
            self._process, self._port = stack.enter_context(
                process.running(setup.program, self._folder, settings, _SETTINGS | _HIDDEN_SETTINGS)
            )
            # While the server loads, we list the media and load what draws.
            _ = client.media.languages(), client.font, client.textures
            with self.starting():
                self._wait(self._is_ready, " while loading")
                failures.require_dependencies(self._folder)
            client.media.receive(self._contents.written_media())
            self._stack = stack.pop_all()

    @contextmanager
    def starting(self) -> Iterator[None]:
        """The caller gets no world if this fails, so the error takes along what was printed."""
        try:
            yield
        except PlayError as error:
            error.printed = self.printed.take()
            raise

    def close(self) -> None:
        self._stopped = self._stopped or ServerError("the server has been closed")
        self.printed.read()
        self._stack.close()

    def join(self, name: str = ADMIN) -> JoinedPlayer:
        """Connects a player, and gives the mods a second to set them up."""
        present = sum(not each.has_left for each in self.players.values())
        limits.PLAYERS.enforce(present + 1, f"`{name}`")
        files.write_text(self._folder / "invited", name)
        player = JoinedPlayer(self, name, Connection(self._port))
        self._stack.callback(player.connection.close)
        self._log_in(player)
        is_first, self.players[name] = not self.players, player
        answer = self._answer(player, {"kind": "begin"})
        if is_first:
            self._start = answer["time"]
            for mod, path in answer.get("result", {}).get("mods", {}).items():
                self.mods[mod] = Path(path)
                for copy, source in self._sources.items():
                    if Path(path).is_relative_to(copy):
                        self.mods[mod] = source / Path(path).relative_to(copy)
            self.events.clear()
        player.chat_lines.clear()
        self._read(answer)
        return player

    def advance(self, until: int) -> None:
        """Lets time pass, but stops as soon as any player's form changes."""
        until = min(until, self.time + _LONGEST_ADVANCE)
        if until // _TICK > self.time // _TICK:
            players = self.players.values()
            before = [(each, each.form, each.forms_shown) for each in players]
            next(iter(players)).ask("advance", time=self._start + until)
            if any(it.form is not form or it.forms_shown != shown for it, form, shown in before):
                return
        self.time = until

    def note(self, event: str, **details: Any) -> None:
        self.events.append({"time": self.time, "event": event, **details})

    def place_of(self, origin: str) -> Place | None:
        """The place in the user's files that the helper calls "mod/file.lua:line"."""
        mod, file, line = split_origin(origin) or ("", "", 0)
        if mod not in self.mods:
            return None
        return Place(str(shortest(self.mods[mod] / file)), line, 1)

    def send(self, player: JoinedPlayer, message: bytes) -> None:
        if self._stopped:
            raise self._stopped
        self.messages_sent += 1
        player.connection.send(message)

    def tell(self, player: JoinedPlayer, request: dict[str, Any]) -> None:
        """Sends a request to the helper. It travels in order with the player's other messages."""
        text = json.dumps(request, ensure_ascii=False)
        self.send(player, protocol.channel_message(self._channel, text))

    def ask(self, player: JoinedPlayer, request: dict[str, Any]) -> Any:
        """Returns the result of a request, and brings every player's form up to date."""
        result = self._read(self._answer(player, request))
        if isinstance(result, dict) and "unknown" in result and "choices" in result:
            hint = did_you_mean(result["unknown"], result["choices"])
            raise FormspecError(f"the game has no {result['kind']} `{result['unknown']}`{hint}")
        return result

    def _answer(self, player: JoinedPlayer, request: dict[str, Any]) -> dict[str, Any]:
        if player.has_left and not self._stopped:
            self.messages_sent += 1
            file = self._folder / "request"
            files.write_text(file, f"{player.name} {json.dumps(request, ensure_ascii=False)}")
        else:
            self.tell(player, request)
        signal = protocol.channel_signal(self._channel)
        try:
            if player.has_left:
                self._wait(lambda: self._is_served(file))
            for each in self.players.values():  # all get the signal, after their chat lines
                while not each.has_left and self._next(each, protocol.CHANNEL_MESSAGE) != signal:
                    pass
        except BaseException as error:  # after Ctrl+C too, answers would be out of step
            self._stopped = ServerError(str(error) or "the server was interrupted")
            self.close()
            raise
        # Lua strings are bytes, and a mod may cut a character in two.
        with self._answer_file.open("rb") as answers:
            return dict(json.loads(answers.readline().decode(errors="replace")))

    def _read(self, answer: dict[str, Any]) -> Any:
        self.time = max(self.time, answer["time"] - self._start)
        sent = (self._folder / "sent_media" / Path(name).name for name in answer["media"])
        self.client.media.receive(filter(Path.is_file, sent))
        for report in answer.get("views", ()):
            if player := self.players.get(report["player"]):  # a mod may make up players
                player.update_form(report)
        timed_out = self._has_timed_out()
        for error in answer["errors"][:1]:
            caller = self.place_of(error["place"])
            raise failures.mod_error(error["message"], caller, self._sources, timed_out)
        return answer.get("result")

    def _has_timed_out(self) -> bool:
        """The helper leaves a file when it ends an endless loop, since the server may stop too."""
        with suppress(OSError):
            self._timed_out_file.unlink()
            return True
        return False

    def _is_ready(self) -> bool:
        if self._cancelled and self._cancelled.is_set():
            raise ServerError("the server is no longer needed")
        time.sleep(0.004)
        return self._ready_file.exists()

    def _is_served(self, request: Path) -> bool:
        time.sleep(0.002)
        return not request.exists()

    def _wait(self, done: Callable[[], object], when: str = "") -> None:
        """`done` takes a moment each time that it is asked."""
        patience = max(self.setup.timeout * _PATIENCE, 120 if when else 10)
        deadline = time.monotonic() + patience
        while not done():
            start = time.monotonic()
            self._contents.serve()
            deadline += time.monotonic() - start  # our copying is not the server's silence
            if self._process.poll() is not None:
                raise self._crash(when)
            if time.monotonic() > deadline:
                silence = f"the server did not answer for {patience:g} s{when}"
                raise ServerError(f"{silence}; --timeout allows more", timed_out=True)

    def _crash(self, when: str) -> ServerError:
        return failures.crash(self._folder, when, self._sources, self._has_timed_out())

    def _next(
        self, player: JoinedPlayer, kind: int, meanwhile: Callable[[], None] = lambda: None
    ) -> bytes:
        """Waits for the player's next message of a kind."""
        found: list[bytes] = []

        def arrived() -> bool:
            try:
                message = player.connection.received.get(timeout=0.02)
            except Empty:
                meanwhile()
                return False
            if (got := protocol.kind_of(message)) == protocol.CHAT:
                player.chat_lines.append(line := protocol.read_chat(message))
                player.note("chat", text=line)
            elif got == protocol.DENIED:
                with suppress(TimeoutExpired):  # a crash also sends the player away
                    self._process.wait(1)
                    raise self._crash("")
                reason = failures.one_line(protocol.read_denial(message), self._sources)
                raise ServerError(f"the server disconnected the player: {reason}")
            found[:] = [message]
            return got == kind

        self._wait(arrived)
        return found[0]

    def _log_in(self, player: JoinedPlayer) -> None:
        client, connection = self.client, player.connection

        def introduce() -> None:  # again and again, since the server may not be ready for it
            connection.send(protocol.introduce(player.name, client.release), reliable=False)

        self._wait(lambda: connection.greeted.wait(0.02))
        introduce()
        self._next(player, protocol.HELLO, introduce)
        connection.send(protocol.register())
        self._next(player, protocol.ACCEPTED)
        # English is the one language that has no code.
        language = client.language or "en"
        connection.send(protocol.ask_for_definitions("" if language == "en" else language))
        self._next(player, protocol.MEDIA_LIST)
        connection.send(protocol.ready(client.release))
        size, scale = (client.window.width, client.window.height), client.scale
        slot = preferred_slot(size, client.gui_scaling, scale, client.release)
        if client.release >= WINDOW_SINCE:
            hud_scaling = scale / client.gui_scaling * (PHONE_HUD_SCALING if client.touch else 1)
            connection.send(protocol.window(size, scale, hud_scaling, slot))
        connection.send(protocol.join_channel(self._channel))
