"""One run of the server, with what the page lists about it."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from formspec_anim.base.diagnostics import visible
from formspec_anim.base.errors import FormspecError
from formspec_anim.base.files import read_bytes
from formspec_anim.base.guard import real_path
from formspec_anim.lua.file import LuaFile
from formspec_anim.playing.explore.entrances import Registered
from formspec_anim.playing.server.failures import ModError, PlayError, ServerError
from formspec_anim.playing.story.runner import playing
from formspec_anim.playing.story.step import Step
from formspec_anim.preview.message import Json
from formspec_anim.project.options import Options

_MOST_LOGGED = 60
_LONGEST_VALUE = 300


class Game:
    def __init__(self, folder: Path, options: Options) -> None:
        self._cleanup = ExitStack()
        self.runner = self._cleanup.enter_context(playing(folder / "init.lua", options))
        self.screen, self.world = self.runner.screen, self.runner.player.world
        self.running, self.error = True, ""
        self._log: list[Json] = []
        self._logged = len(self.world.events)
        self.things: list[Json] = []
        with self.catching():
            self.things = self._things(real_path(folder))

    def close(self) -> None:
        self.running = False
        self._cleanup.close()

    @contextmanager
    def catching(self) -> Iterator[None]:
        """A fault of the mod or of the server is something to show, and no reason to stop."""
        try:
            yield
        except PlayError as error:
            self.error = f"{error}{_source_line(error)}"
            self._log = [*self.log(), {"kind": "error", "text": visible(str(error))}]
            if isinstance(error, ServerError):
                self.close()

    def replay(self, steps: Sequence[Step]) -> int:
        """Runs steps, and returns how many could be done."""
        for done, step in enumerate(steps):
            try:
                with self.catching():
                    self.runner.run(step)
            except FormspecError as error:
                self.error = self.error or f"the replay has stopped at `{step}`: {error}"
                return done
            if not self.running:
                return done
        return len(steps)

    def log(self) -> list[Json]:
        """The latest events, as the same list until something is added."""
        events, self._logged = self.world.events[self._logged :], len(self.world.events)
        if entries := [*filter(None, map(self._entry, events))]:
            self._log = (self._log + entries)[-_MOST_LOGGED:]
        return self._log

    def _entry(self, event: Json) -> Json | None:
        match event["event"]:
            case "sent":
                fields = {name: text[:_LONGEST_VALUE] for name, text in event["fields"].items()}
                return {"kind": "sent", "text": event["form"] or "(no name)", "fields": fields}
            case "moved":
                return {"kind": "moved", "text": event["action"]}
            case "chat":
                return {"kind": "chat", "text": f"Chat: {self.runner.client.plain(event['text'])}"}
        return None

    def _things(self, folder: Path) -> list[Json]:
        """What may open a form. `own` marks those of the previewed folder."""
        own = {
            name for name, mod in self.world.mods.items() if real_path(mod).is_relative_to(folder)
        }
        found = [Registered(**each) for each in self.runner.player.ask("registered")["entries"]]
        # What has no code of its own is most likely only something to be given.
        found.sort(key=lambda it: (it.mod not in own, not it.functions, it.hidden, it.kind))
        return [{"kind": "inventory", "name": "Inventory", "params": "", "own": True}] + [
            {"kind": each.kind, "name": "/" * (each.kind == "command") + each.name}
            | {"params": each.params, "own": each.mod in own}
            for each in found
        ]


def _source_line(error: FormspecError) -> str:
    if not isinstance(error, ModError) or error.place is None:
        return ""
    try:
        file = LuaFile(path := Path(error.place.file), read_bytes(path))
    except FormspecError:
        return ""
    return f"\n{error.place.line} | {file.line(error.place.line).strip()[:_LONGEST_VALUE]}"
