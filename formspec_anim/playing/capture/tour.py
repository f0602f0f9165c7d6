"""`capture`: a player opens the forms of a game and clicks through them, in a temporary world."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from formspec_anim.base import limits
from formspec_anim.base.errors import FormspecError, did_you_mean
from formspec_anim.playing.capture.export import Folder
from formspec_anim.playing.capture.kept_forms import KeptForms
from formspec_anim.playing.explore import STEPS
from formspec_anim.playing.explore.attempts import CLICKS, WORDS, Attempt
from formspec_anim.playing.explore.entrances import (
    Entrance,
    Registered,
    entrances_of,
    opening_of,
)
from formspec_anim.playing.explore.scope import Scope, scope_at
from formspec_anim.playing.explore.search import Search
from formspec_anim.playing.explore.story_lines import Line
from formspec_anim.playing.explore.visitor import Visitor, is_hang
from formspec_anim.playing.server.failures import ModError, ServerError
from formspec_anim.playing.server.session import Session
from formspec_anim.playing.story.script import as_word
from formspec_anim.project.options import Options


class Plan(NamedTuple):
    """What the player does. With no `only` and no `nodes`, it opens everything."""

    only: Sequence[str] = ()
    nodes: Sequence[str] = ()
    give: Sequence[str] = ()
    put: Sequence[tuple[str, str]] = ()
    duration: int = 0  # milliseconds
    steps: int = STEPS  # for clicking through the forms, once all have been opened
    folder: Path | None = None  # in place of `only`: the mods at this place


class Miss(NamedTuple):
    name: str
    reason: str


class Captured(NamedTuple):
    written: list[Path]
    missed: list[Miss]
    failure: str = ""  # a mod has hung or stopped the server; the other forms are written


def capture(out: Path, options: Options, plan: Plan, *, is_portable: bool = True) -> Captured:
    """Unless it `is_portable`, the scenes name the media and the Lua where they are."""
    if out.exists() and not out.is_dir():
        raise FormspecError(f"cannot write into {out}: it is not a folder")
    with closing(Visitor(options, lambda session: _scope(session, plan), plan.give)) as visitor:
        tour = visitor.watcher = _Tour(visitor, plan)
        try:
            tour.run()
        except ServerError as error:  # a new one could not be started
            tour.failure = str(error)
    folder = Folder(out, visitor.session.setup.media, visitor.scope.loaded, is_portable)
    written = []
    for name, shots in sorted(tour.kept.forms.items()):
        written += folder.save(name, shots, timed=plan.duration > 0)
        if plan.duration and len(shots) == 1:
            reason = f"the form never changed in {plan.duration / 1000:g} s"
            tour.missed[written[-1].name] = f"{reason}; --put can give a machine work to do"
    return Captured(written, [Miss(*each) for each in tour.missed.items()], tour.failure)


def _scope(session: Session, plan: Plan) -> Scope:
    if plan.folder:
        return scope_at(plan.folder, session.mods)
    for mod in plan.only:
        if mod not in session.mods:
            raise FormspecError(f"the game has no mod `{mod}`{did_you_mean(mod, session.mods)}")
    return Scope(session.mods, plan.only if plan.only or plan.nodes else None)


def _is_plain(attempt: Attempt) -> bool:
    """Some pages open only once a form has been filled in."""
    return attempt.level == CLICKS or (attempt.level == WORDS and attempt.variant.endswith("names"))


class _Tour:
    def __init__(self, visitor: Visitor, plan: Plan) -> None:
        self.kept, self.missed, self.failure = KeptForms(visitor), dict[str, str](), ""
        self._visitor, self._plan = visitor, plan
        self._named: set[str] = set()  # by --node, and with no `*`
        self._search = Search(visitor, on_form=self._on_form)

    def before(self, line: Line) -> None:
        pass

    def after(self, line: Line, error: ModError | ServerError | None) -> None:
        name = self._visitor.entrance.name
        if error and (isinstance(error, ServerError) or is_hang(error)):
            self.failure = self.failure or f"at {name}: {error}"
        elif error and not (self._visitor.entrance.hidden and name not in self._named):
            self.missed.setdefault(
                name if line.kind == "open" else f"{name}, {line.text}", str(error)
            )

    def run(self) -> None:
        visitor, plan, search = self._visitor, self._plan, self._search
        registered, aliases = visitor.registered()
        by_node = {each.name: each for each in self._matching(registered, aliases)}
        chosen = [each for each in registered if each.name in by_node or self._is_in_scope(each)]
        entrances = [each for each in entrances_of(chosen, visitor.scope) if not each.is_odd]
        if visitor.scope.names:
            search.enter_start()
        if plan.put or plan.duration:
            for each in chosen:
                if each.kind == "node":
                    self._record(opening_of(each))
            for entrance in entrances:
                if entrance.name in by_node and by_node[entrance.name].kind != "node":
                    self._record(entrance)
        else:
            search.enter_all(e._replace(family="") if e.name in by_node else e for e in entrances)
            self._note_silent(chosen)
            search.explore(visitor.steps + plan.steps, wanted=_is_plain)

    def _is_in_scope(self, each: Registered) -> bool:
        names = self._visitor.scope.names
        return each.mod in names or (each.kind != "command" and each.name.split(":")[0] in names)

    def _matching(
        self, registered: Sequence[Registered], aliases: Mapping[str, str]
    ) -> Iterator[Registered]:
        items = {each.name: each for each in registered if each.kind != "command"}
        for glob in self._plan.nodes:
            pattern = re.escape(aliases.get(glob, glob)).replace(r"\*", ".*")
            if not (found := [name for name in items if re.fullmatch(pattern, name)]):
                hint = did_you_mean(glob, items)
                raise FormspecError(f"the game has no node or item `{glob}`{hint}")
            self._named.update(found if "*" not in glob else ())
            yield from map(items.__getitem__, found)

    def _on_form(self, attempt: Attempt | None) -> None:
        entrance = self._visitor.entrance
        is_named = entrance.name in self._named and entrance.name not in self._search.opened
        self.kept.consider(attempt, always=is_named)

    def _note_silent(self, chosen: Sequence[Registered]) -> None:
        for each in chosen:
            if each.name not in self._search.opened:
                if "on_receive_fields" in each.functions and not each.hidden:
                    reason = "it takes fields, but showed no form when placed and right-clicked"
                    self.missed.setdefault(each.name, reason)
                elif each.name in self._named:
                    self.missed.setdefault(each.name, "it showed no form")

    def _record(self, entrance: Entrance) -> None:
        visitor = self._visitor
        visitor.begin(entrance)
        if entrance.kind == "node" and visitor.run(Line(f"place {as_word(entrance.name)}", "open")):
            for name, item in self._plan.put:
                try:
                    if refusal := visitor.session.ask("stock", list=name, item=item):
                        self.missed.setdefault(entrance.name, refusal)
                except ModError as error:
                    self.missed.setdefault(entrance.name, str(error))
        visitor.play(entrance.again)
        start = visitor.session.time
        shots, end = [self.kept.shot()] if visitor.served else [], start + self._plan.duration
        while visitor.session.time < end and visitor.wait_for_change(end):
            if not (visitor.served or shots) and entrance.kind == "node":
                visitor.play(entrance.again)  # it may have got its form by now
            if visitor.served:
                shot = self.kept.shot(visitor.session.time - start)
                shots += [shot] * (not shots or shot[1:3] != shots[-1][1:3])
                limits.FRAMES.enforce(len(shots), f"the recording of {entrance.name}")
        if shots:
            self.kept.add(entrance.name, [s._replace(time=s.time - shots[0].time) for s in shots])
        elif entrance.name in self._named:
            self.missed.setdefault(entrance.name, "it showed no form")
