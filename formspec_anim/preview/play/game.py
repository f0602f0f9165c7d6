"""One run of the server, with what the page shows about it."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from formspec_anim.base.diagnostics import visible
from formspec_anim.base.errors import FormspecError
from formspec_anim.base.files import read_bytes
from formspec_anim.lua.file import LuaFile
from formspec_anim.media.text.styled import strip_escapes
from formspec_anim.playing.server.failures import ModError, PlayError, ServerError
from formspec_anim.playing.server.printed import PrintedLine
from formspec_anim.playing.server.protocol import Position
from formspec_anim.playing.story.runner import playing
from formspec_anim.playing.story.screen import Screen
from formspec_anim.preview.message import Json
from formspec_anim.preview.play.recorder import Record
from formspec_anim.preview.play.survey import survey_of, things_of
from formspec_anim.project.options import Options

_MOST_LOGGED = 100
_LONGEST_VALUE = 300


class Game:
    def __init__(self, folder: Path, options: Options) -> None:
        self._cleanup = ExitStack()
        self.runner = self._cleanup.enter_context(playing(folder / "init.lua", options))
        self.runner.timeless, self.world = True, self.runner.player.world
        self.running, self.error = True, ""
        self.stop = ""  # why the replay has not come to its end
        self._log: list[Json] = []
        self._logged = len(self.world.events)
        self.things: list[Json] = []
        self.survey: Json = {}
        with self.catching():
            self.things = things_of(self.runner.player, folder)

    @property
    def screen(self) -> Screen:
        """That of the player whose turn it is."""
        return self.runner.screen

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
            self._log = [*self.log(), _error_entry(error)]
            if isinstance(error, ServerError):
                self.close()

    def replay(self, records: Sequence[Record]) -> int:
        """Runs each step at its time, and returns how many could be done."""
        for done, (step, time, _) in enumerate(records):
            try:
                while self.running and (before := self.world.time) < time:
                    with self.catching():
                        self.screen.wait(time - before)
                    if self.world.time == before:
                        break
                with self.catching():
                    self.runner.run(step)
            except FormspecError as error:
                self.stop = f"the replay has stopped at `{step}`: {error}"
                return done
            if not self.running:
                return done
        return len(records)

    def look_around(self, places: Iterable[Position]) -> None:
        if self.running:
            with self.catching():
                self.survey = survey_of(self.runner.player, places)

    def log(self) -> list[Json]:
        """The latest events, as the same list until something is added."""
        events, self._logged = self.world.events[self._logged :], len(self.world.events)
        printed = map(_printed_entry, self.world.printed.take())
        if entries := [*filter(None, map(self._entry, events)), *printed]:
            self._log = (self._log + entries)[-_MOST_LOGGED:]
        return self._log

    def _entry(self, event: Json) -> Json | None:
        who = f"{event['player']}: " if "player" in event else ""
        match event["event"]:
            case "sent":
                fields = {name: text[:_LONGEST_VALUE] for name, text in event["fields"].items()}
                name = event["form"] or "(no name)"
                return {"kind": "sent", "text": who + name, "fields": fields}
            case "moved":
                return {"kind": "moved", "text": who + event["action"]}
            case "chat":
                to = f" to {event['player']}" if who else ""
                text = f"Chat{to}: {self.runner.client.plain(event['text'])}"
                return {"kind": "chat", "text": text}
        return None


def log_of_failure(error: FormspecError) -> list[Json]:
    """The log of a server that has not started."""
    printed = error.printed if isinstance(error, PlayError) else ()
    return [*map(_printed_entry, printed[-_MOST_LOGGED:]), _error_entry(error)]


def _printed_entry(line: PrintedLine) -> Json:
    text = visible(strip_escapes(line.text).expandtabs(2)[:_LONGEST_VALUE])
    return {"kind": line.level if line.level in ("error", "warning") else "printed", "text": text}


def _error_entry(error: FormspecError) -> Json:
    return {"kind": "error", "text": visible(str(error))}


def _source_line(error: FormspecError) -> str:
    if not isinstance(error, ModError) or error.place is None:
        return ""
    try:
        file = LuaFile(path := Path(error.place.file), read_bytes(path))
    except FormspecError:
        return ""
    return f"\n{error.place.line} | {file.line(error.place.line).strip()[:_LONGEST_VALUE]}"
