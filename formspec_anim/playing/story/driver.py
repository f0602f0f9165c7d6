"""Does a player's steps, one at a time. Stories, tests, the preview and capture all use this."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from formspec_anim.base.errors import FormspecError, did_you_mean
from formspec_anim.base.geometry import Point
from formspec_anim.form import targets
from formspec_anim.form.elements.edit_box import EditBox
from formspec_anim.form.elements.row_list import RowList
from formspec_anim.form.layout.client import Client
from formspec_anim.form.layout.widget import Chooser, Widget
from formspec_anim.form.slots import slot_named
from formspec_anim.media.scene.scene import Scene
from formspec_anim.playing.story.hand import GLIDE, KEY_DELAY, Hand
from formspec_anim.playing.story.script import SERVED, Step, StepError, Word, blaming, read_steps
from formspec_anim.playing.story.stage import Stage
from formspec_anim.playing.story.trace import write_trace
from formspec_anim.project.environment import environment_for
from formspec_anim.project.options import Options

if TYPE_CHECKING:
    from formspec_anim.playing.server.session import Session
    from formspec_anim.playing.story.served import ServedStage

T = TypeVar("T")
W = TypeVar("W", bound=Widget)
_PATIENCE = 2000  # milliseconds to wait for a form
_MOST_NAMES = 40
_FORMLESS = ("wait", "pointer", "hover", "release")


@contextmanager
def playing(
    file: Path | None, options: Options, *, filmed: bool = False, media: tuple[Path, ...] = ()
) -> Iterator[Driver]:
    """A player on a new server, with the mod that holds `file` and those of the options.

    Unless it is `filmed`, no shots are kept, and the hand moves and types in no time.
    """
    from formspec_anim.playing.server.session import Session
    from formspec_anim.playing.server.setup import setup_for
    from formspec_anim.playing.story.served import ServedStage

    setup = setup_for(file, options)
    scene = Scene(media=(*media, *setup.media))
    client = environment_for(None, options._replace(scene=None), scene).client
    with closing(Session(setup, client)) as session:
        try:
            yield Driver(ServedStage(session, client, options, filmed=filmed))
        finally:
            write_trace(options, session.events)


class Driver:
    def __init__(self, stage: Stage) -> None:
        self.stage = stage
        self.history: list[str] = []  # the lines that `run` has been given

    @property
    def client(self) -> Client:
        return self.stage.open.layout.client

    @property
    def session(self) -> Session:
        """For requests that are not steps: the list of nodes and commands, or the form's name."""
        return self.served.session

    @property
    def served(self) -> ServedStage:
        from formspec_anim.playing.story.served import ServedStage

        if not isinstance(self.stage, ServedStage):
            raise FormspecError("this step needs a server, and none is running")
        return self.stage

    def run(self, line: str) -> Any:
        """One line of a story. `script.quoted` makes a word for it. `lua` gives its value."""
        self.history.append(line)
        steps, faults = read_steps(line)
        if faults or len(steps) != 1:
            raise FormspecError(faults[0].message if faults else "give one step at a time")
        try:
            return self.do(steps[0])
        except StepError as error:
            raise FormspecError(error.finding.message) from None

    def do(self, step: Step) -> Any:
        if step.verb in SERVED:
            return self._in_world(step)
        if step.verb not in _FORMLESS:
            self._patiently(self._require_form)
        return self._on_form(step)

    def _require_form(self) -> None:
        if not self.stage.showing:
            raise FormspecError(self.stage.why_no_form())

    def _patiently(self, look: Callable[[], T]) -> T:
        """A mod may take a moment to show what a step needs, and a player would wait for it."""
        stage = self.stage
        end = stage.time + (_PATIENCE if stage.has_server else 0)
        while True:
            try:
                return look()
            except FormspecError:
                if stage.time >= end:
                    raise
            self._until_change(end)

    def _until_change(self, end: int) -> None:
        session, before = self.session, self.session.form
        self.stage.wait(end - self.stage.time, until=lambda: session.form is not before)

    def names_hint(self) -> str:
        """For a failed step: what there is to choose from."""
        form = self.stage.open
        names = targets.names(form.layout, form.state) if self.stage.showing else []
        more = f" and {len(names) - _MOST_NAMES} more" if names[_MOST_NAMES:] else ""
        listed = ", ".join(names[:_MOST_NAMES])
        return listed and f"{form.form.source.title or 'the form'} has {listed}{more}"

    def _in_world(self, step: Step) -> Any:
        from formspec_anim.playing.server.session import SPOT

        stage, session = self.served, self.session
        at = step.options.get("at")
        if step.verb in ("inventory", "open", "use") and stage.showing:
            stage.send(stage.open.key("escape"))
            session.leave_form()
            stage.close()
        try:
            match step.verb:
                case "chat":
                    self._until_form(lambda: session.chat(step.value))
                case "inventory":
                    session.open_inventory()
                case "place":
                    session.place(step.value, at or SPOT)
                case "open":
                    if step.words:
                        session.place(step.value, at or SPOT, keep=True)
                        session.leave_form()
                    self._until_form(lambda: session.open(at or SPOT))
                    if not session.form:  # the node may have got its form meanwhile
                        session.open(at or SPOT, click=False)
                case "use":
                    button = step.options.get("button", "left")
                    self._until_form(lambda: session.use(step.value, button, at))
                case "give":
                    session.give(step.value)
                case "lua":
                    return session.lua(step.value)
        finally:
            stage.follow()
        return None

    def _until_form(self, action: Callable[[], None]) -> None:
        stage, shown = self.served, self.session.forms_shown
        action()
        stage.follow()
        stage.wait(_PATIENCE, until=lambda: self.session.forms_shown != shown)

    def _on_form(self, step: Step) -> None:
        stage, words, options = self.stage, step.words, step.options
        hand = Hand(stage, options.get("in", GLIDE if stage.filmed else 0))
        delay = options.get("delay", KEY_DELAY if stage.filmed else 0)
        clicks = {name: options[name] for name in ("button", "shift", "double") if name in options}
        match step.verb:
            case "wait":
                stage.wait(step.value)
            case "pointer":
                stage.pointer_shown = step.value
            case "hover":
                hand.glide(self._point(words[0]))
            case "click":
                hand.click(self._point(words[0]) if words else None, **clicks)
            case "press":
                for word in words:
                    hand.glide(self._point(word))
                hand.press(**clicks)
            case "release":
                hand.release()
            case "type":
                box = self._widget(step, EditBox)
                hand.type(box, step.value, delay, clear=options.get("clear", False))
            case "write":
                hand.write(step.value, delay)
            case "key":
                hand.key(step.value)
            case "wheel":
                hand.wheel(self._point(words[0]), step.value)
            case "select":
                chooser = self._widget(step, Chooser)
                hand.select(chooser, self._entry(chooser, words[1]), **clicks)
            case "toggle":
                table = self._widget(step, RowList)
                hand.toggle(table, self._entry(table, words[1]))
            case "scroll":
                hand.scroll(self._widget(step, Widget), step.value)
            case "put":
                slot = slot_named(stage.open.layout, stage.open.state, words[0].text)
                stage.put(slot.address, step.value)
            case "expect":
                self._patiently(lambda: self._expect(step.value))
            case _:
                raise FormspecError(f"`{step.verb}` works only in a story's file")

    def _expect(self, text: str) -> None:
        self._require_form()
        texts = self.stage.open.texts()
        if not any(" ".join(text.split()) in " ".join(each.split()) for each in texts):
            shown = ", ".join(f"`{each[:60]}`" for each in list(dict.fromkeys(texts))[:20])
            hint = did_you_mean(text, texts) or f"; it shows {shown or 'no text'}"
            raise FormspecError(f"the form does not show `{text}`{hint}")

    def _widget(self, step: Step, kind: type[W]) -> W:
        widget = self._patiently(lambda: self.stage.open.find(step.words[0].text, kind)).widget
        self._require_form()
        if not isinstance(widget, kind):
            element = widget.element.node.name
            raise FormspecError(f"`{step.verb}` does not work on `{widget.name}`, a {element}[]")
        return widget

    def _point(self, word: Word) -> Point:
        return self._patiently(lambda: self._point_now(word))

    def _point_now(self, word: Word) -> Point:
        layout, state = self.stage.open.layout, self.stage.open.state
        if word.kind != "PIXEL":
            self._require_form()
        if word.kind == "SLOT":
            if (rect := slot_named(layout, state, word.text).rect).empty:
                raise FormspecError(f"`{word.text}` is not visible, so nothing can point at it")
            return rect.center
        if word.kind in ("WORD", "STRING"):
            return self.stage.open.point_at(word.text)
        across, down = map(float, word.text.replace("px", "").split(","))
        x, y = int(across), int(down)
        if word.kind == "PLACE":
            x, y = layout.grid.point((across, down))
            x, y = x + layout.rect.left, y + layout.rect.top
        if not layout.client.window.holds((x, y)):
            raise FormspecError(f"`{word.text}` is outside the window")
        return x, y

    def _entry(self, chooser: Chooser, word: Word) -> int:
        is_number = word.kind == "WORD" and word.text.isascii() and word.text.isdigit()
        with blaming(word.span):
            return self.stage.open.entry(chooser, int(word.text[:10]) if is_number else word.text)
