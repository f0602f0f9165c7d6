"""`capture`: a player opens the forms of a game and clicks through them, in a temporary world."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from formspec_anim.base import limits
from formspec_anim.base.errors import FormspecError, did_you_mean
from formspec_anim.playing.capture.export import CaptureFolder
from formspec_anim.playing.capture.kept_forms import KeptForms
from formspec_anim.playing.capture.retelling import retold
from formspec_anim.playing.explore import STEPS
from formspec_anim.playing.explore.actions import Action, Story
from formspec_anim.playing.explore.attempts import Attempt, is_plain
from formspec_anim.playing.explore.entrances import Entrance, Registered, entrances_of, opening_of
from formspec_anim.playing.explore.explorer import Explorer
from formspec_anim.playing.explore.scope import ModScope, scope_at
from formspec_anim.playing.explore.search import Search
from formspec_anim.playing.explore.steering import Steering
from formspec_anim.playing.portable import COPIES
from formspec_anim.playing.server.failures import ModError, PlayError, ServerError
from formspec_anim.playing.server.world import World
from formspec_anim.playing.server.world_folder import copy_files
from formspec_anim.playing.story.steps import PlaceStep
from formspec_anim.project.dependencies import ModContext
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
    stories: int = 0  # for how many forms to find one


class Miss(NamedTuple):
    name: str
    reason: str


class Captured(NamedTuple):
    written: list[Path]
    missed: list[Miss]
    failure: str = ""  # a mod has hung or stopped the server; the other forms are written
    stories: Mapping[str, Story] = {}  # by the name of the form that each has shown again
    context: ModContext | None = None  # what was played
    coverage: str = ""  # how much of the mods' forms was seen, in a sentence or two


def capture(out: Path, options: Options, plan: Plan, *, is_portable: bool = True) -> Captured:
    """Unless it `is_portable`, the scenes name the media and the Lua where they are."""
    if out.exists() and not out.is_dir():
        raise FormspecError(f"cannot write into {out}: it is not a folder")
    with closing(Explorer(options, lambda world: _scope(world, plan), plan.give)) as explorer:
        tour = explorer.observer = _CaptureRun(explorer, plan)
        stories: dict[str, Story] = {}
        try:
            tour.run()
            explorer.observer = None
            stories |= islice(retold(explorer, tour.kept.sightings), plan.stories)
        except ServerError as error:  # a new one could not be started
            tour.failure = str(error)
    media = explorer.world.setup.media
    if tour.made_media:  # it would go with its world
        copy_files((file for each in tour.made_media for file in each.iterdir()), out / COPIES)
        media = (*media, out / COPIES)
    folder = CaptureFolder(out, media, explorer.scope.loaded, is_portable)
    written = []
    for name, shots in sorted(tour.kept.forms.items()):
        written += folder.save(name, shots, timed=plan.duration > 0)
        if plan.duration and len(shots) == 1:
            reason = f"the form never changed in {plan.duration / 1000:g} s"
            tour.missed[written[-1].name] = f"{reason}; --put can give a machine work to do"
    missed = [Miss(*each) for each in tour.missed.items()]
    context = explorer.world.setup.context
    coverage = "" if plan.nodes else explorer.written.summary()
    return Captured(written, missed, tour.failure, stories, context, coverage)


def _scope(world: World, plan: Plan) -> ModScope:
    if plan.folder:
        return scope_at(plan.folder, world.mods)
    for mod in plan.only:
        if mod not in world.mods:
            raise FormspecError(f"the game has no mod `{mod}`{did_you_mean(mod, world.mods)}")
    return ModScope(world.mods, plan.only if plan.only or plan.nodes else None)


class _CaptureRun:
    def __init__(self, explorer: Explorer, plan: Plan) -> None:
        self.kept, self.missed, self.failure = KeptForms(explorer), dict[str, str](), ""
        self.made_media: dict[Path, object] = {}  # each folder, with what keeps it there
        self._explorer, self._plan = explorer, plan
        self._named: set[str] = set()  # by --node, and with no `*`
        self._search = Search(explorer, on_form=self._on_form)

    def before(self, action: Action) -> None:
        pass

    def after(self, action: Action, error: PlayError | None) -> None:
        if (media := self._explorer.world.client.media).received:
            self.made_media[media.received] = media
        name = (entrance := self._explorer.entrance).name
        if entrance.kind == "entity" and entrance.hidden:
            return  # it lacks what its mod would have given it
        if error and (isinstance(error, ServerError) or error.timed_out):
            self.failure = self.failure or f"at {name}: {error}"
        elif error and not (entrance.hidden and name not in self._named):
            self.missed.setdefault(
                name if action.kind == "open" else f"{name}, {action.step}", str(error)
            )

    def run(self) -> None:
        explorer, plan, search = self._explorer, self._plan, self._search
        registered, aliases = explorer.registered()
        by_node = {each.name: each for each in self._matching(registered, aliases)}
        chosen = [each for each in registered if each.name in by_node or self._is_in_scope(each)]
        entrances = [each for each in entrances_of(chosen, explorer.scope) if not each.is_odd]
        if explorer.scope.names:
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
            until, steering = explorer.steps + plan.steps, Steering(search, chosen, guests=True)
            search.explore(until, wanted=is_plain)
            steering.run(until)
            steering.try_other_inputs(until)
            self._note_silent(chosen)

    def _is_in_scope(self, each: Registered) -> bool:
        names = self._explorer.scope.names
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
        entrance = self._explorer.entrance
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
        explorer = self._explorer
        explorer.begin(entrance)
        if entrance.kind == "node" and explorer.run(Action(PlaceStep(entrance.name), "open")):
            for name, item in self._plan.put:
                try:
                    if refusal := explorer.player.ask("stock", list=name, item=item):
                        self.missed.setdefault(entrance.name, refusal)
                except ModError as error:
                    self.missed.setdefault(entrance.name, str(error))
        explorer.play(entrance.again)
        start = explorer.world.time
        shots, end = [self.kept.shot()] if explorer.server_form else [], start + self._plan.duration
        while explorer.world.time < end and explorer.wait_for_change(end):
            if not (explorer.server_form or shots) and entrance.kind == "node":
                explorer.play(entrance.again)  # it may have got its form by now
            if explorer.server_form:
                shot = self.kept.shot(explorer.world.time - start)
                shots += [shot] * (not shots or shot[1:3] != shots[-1][1:3])
                limits.FRAMES.enforce(len(shots), f"the recording of {entrance.name}")
        if shots:
            self.kept.add(entrance.name, [s._replace(time=s.time - shots[0].time) for s in shots])
        elif entrance.name in self._named:
            self.missed.setdefault(entrance.name, "it showed no form")
