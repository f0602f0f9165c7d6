"""The public API for playing a mod. docs/reference/python.md is its manual."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from formspec_anim.api import Diagnostic, Element, FormspecError, parse
from formspec_anim.film import frames
from formspec_anim.film.film import Film
from formspec_anim.film.pipeline import write_film
from formspec_anim.film.story import story_film
from formspec_anim.lint.run import LintOptions, diagnose
from formspec_anim.playing.story.director import Acted
from formspec_anim.playing.story.driver import playing
from formspec_anim.playing.story.script import quoted, target
from formspec_anim.project.config import settings_for
from formspec_anim.project.options import PathName

if TYPE_CHECKING:
    from PIL.Image import Image

_LAST_STEPS = 5
Position = tuple[int, int, int]


@dataclass(frozen=True)
class Form:
    """The form that a player had open when it was asked for."""

    name: str  # "" for the inventory and for a node's form
    formspec: str
    texts: list[str]  # all that can be read on it, translated and without colours

    @property
    def elements(self) -> list[Element]:
        return parse(self.formspec)


class Player:
    """A player on a temporary server, with a method for each step. Made by `play`."""

    def __init__(self, file: Path | None, options: Mapping[str, Any]) -> None:
        self._options, self._lint = settings_for(file, options)
        self._stack = ExitStack()
        self._driver = self._stack.enter_context(playing(file, self._options))
        self._driver.stage.pointer_shown = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Ends the server, and deletes its world."""
        self._stack.close()

    @property
    def form(self) -> Form | None:
        if (served := self._driver.served.served) is None:
            return None
        return Form(served.name, served.text, self._driver.stage.open.texts())

    @property
    def inventories(self) -> dict[str, dict[str, list[str]]]:
        """Item strings by location and list: all of `current_player`, and those of the form."""
        served = self._driver.served.served
        shown = served.scene["inventories"] if served else {}
        return {**shown, "current_player": self._driver.session.lists()}

    @property
    def messages(self) -> list[str]:
        """The chat lines that the player has been sent."""
        return list(map(self._driver.client.plain, self._driver.session.chat_lines))

    def render(self) -> Image:
        """What the player sees now."""
        return frames.enlarged(frames.still_of(self._film(), self._options), self._options)

    def snapshot(self, path: PathName) -> None:
        write_film(self._film(), Path(path), self._options)

    def check(self) -> list[Diagnostic]:
        """The faults of the open form."""
        if not (stage := self._driver.stage).showing:
            raise FormspecError(stage.why_no_form())
        return diagnose(stage.open.form, LintOptions(**self._lint, fixes=False))

    def chat(self, text: str) -> None:
        self._do("chat", quoted(text))

    def inventory(self) -> None:
        self._do("inventory")

    def place(self, node: str, *, at: Position | None = None) -> None:
        self._do("place", quoted(node), at=at)

    def open(self, node: str | None = None, *, at: Position | None = None) -> None:
        self._do("open", node and quoted(node), at=at)

    def use(self, item: str, *, button: str | None = None, at: Position | None = None) -> None:
        self._do("use", quoted(item), button=button, at=at)

    def give(self, item: str) -> None:
        self._do("give", quoted(item))

    def lua(self, code: str) -> Any:
        """Returns the code's value, as far as JSON can hold it."""
        return self._do("lua", quoted(code))

    def wait(self, milliseconds: int) -> None:
        self._do("wait", f"{milliseconds}ms")

    def pointer(self, shown: bool) -> None:
        self._do("pointer", "show" if shown else "hide")

    def hover(self, name: str) -> None:
        self._do("hover", target(name))

    def click(
        self,
        name: str | None = None,
        *,
        button: str | None = None,
        shift: bool = False,
        double: bool = False,
    ) -> None:
        self._do("click", name and target(name), button=button, shift=shift, double=double)

    def press(
        self, name: str | None = None, *, button: str | None = None, shift: bool = False
    ) -> None:
        self._do("press", name and target(name), button=button, shift=shift)

    def release(self) -> None:
        self._do("release")

    def type(self, name: str, text: str, *, clear: bool = False) -> None:
        self._do("type", quoted(name), quoted(text), clear=clear)

    def write(self, text: str) -> None:
        self._do("write", quoted(text))

    def key(self, name: str) -> None:
        self._do("key", quoted(name))

    def wheel(self, name: str, notches: int) -> None:
        self._do("wheel", target(name), str(notches))

    def select(self, name: str, entry: int | str, *, double: bool = False) -> None:
        self._do("select", quoted(name), _entry(entry), double=double)

    def toggle(self, name: str, row: int | str) -> None:
        self._do("toggle", quoted(name), _entry(row))

    def scroll(self, name: str, position: int | str) -> None:
        self._do("scroll", quoted(name), str(position))

    def put(self, slot: str, item: str) -> None:
        self._do("put", slot, quoted(item))

    def expect(self, text: str) -> None:
        self._do("expect", quoted(text))

    def _do(self, *words: str | None, **options: str | bool | Sequence[int] | None) -> Any:
        """As a line of a story, so that both are read and checked in one way."""
        __tracebackhide__ = True
        given = (f"{name}={_spelled(value)}" for name, value in options.items() if value)
        try:
            return self._driver.run(" ".join([*filter(None, words), *given]))
        except FormspecError as error:
            raise FormspecError(f"{error}\n{self._situation()}") from None

    def _situation(self) -> str:
        lines = ["The last steps:", *(f"  {line}" for line in self._driver.history[-_LAST_STEPS:])]
        return "\n".join([*lines, self._driver.names_hint()]).strip()

    def _film(self) -> Film:
        shot = self._driver.stage.shot()._replace(duration=1)
        return story_film(Acted(Path(), self._driver.client, [shot], {}, [], []), self._options)


def _entry(entry: int | str) -> str:
    return quoted(entry) if isinstance(entry, str) else str(entry)


def _spelled(value: str | bool | Sequence[int]) -> str:
    if isinstance(value, str):
        return quoted(value)
    return "true" if isinstance(value, int) else ",".join(map(str, value))


def play(**options: Any) -> Player:
    """Starts a server with `game` and `mods`, and joins it. Use it in a `with` statement."""
    return Player(None, options)
