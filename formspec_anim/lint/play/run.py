"""One run of `check --play`: a search, and then a replay of each fault."""

import os
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from formspec_anim.base.diagnostics import Diagnostic
from formspec_anim.base.errors import FormspecError
from formspec_anim.base.words import counted
from formspec_anim.lint.play.fault_finder import FaultFinder
from formspec_anim.lint.play.faults import on_line
from formspec_anim.lint.play.replay import Case, Replayer, guesses_for
from formspec_anim.lint.repeats import same_in_play, same_line
from formspec_anim.lint.run import LintOptions
from formspec_anim.lua.reader.survey import has_elements
from formspec_anim.playing.explore.entrances import Registered
from formspec_anim.playing.explore.explorer import Explorer
from formspec_anim.playing.explore.scope import scope_at, with_mods_at
from formspec_anim.playing.explore.search import Coverage, Search
from formspec_anim.playing.probes.bench import Bench
from formspec_anim.playing.probes.prober import Prober, Suspicion
from formspec_anim.playing.probes.run import Probed, probe
from formspec_anim.playing.probes.sources import Sources
from formspec_anim.playing.server.world import World
from formspec_anim.playing.story.step import Step
from formspec_anim.playing.story.trace import write_trace
from formspec_anim.project.options import Options

# A further share of the budget.
_FOR_REPLAYS = 0.5
_LATER_WAYS = 3


class Played(NamedTuple):
    found: list[Diagnostic]
    summary: str


def play_mod(
    path: Path, options: Options, lint: LintOptions, steps: int, progress: Callable[[int], None]
) -> Played:
    """`path` is a mod, a modpack or a game, or a file in one. `progress` gets the steps so far."""
    untraced, worlds = with_mods_at(path, options._replace(trace=None)), list[World]()
    with ExitStack() as stack:
        stack.callback(lambda: write_trace(options, _events_of(worlds)))
        explorer = Explorer(untraced, lambda world: scope_at(path, world.mods))
        stack.callback(explorer.close)
        registered, _ = explorer.registered()
        search, cases, is_spent = _searched(explorer, registered, lint, steps, progress, worlds)
        explorer.stop_server()
        found = [
            replace(case.fault, story=_story(action.step for action in case.story))
            for case in cases
            if case.story
        ]
        known = set(map(same_line, found))

        def is_wanted(it: Suspicion) -> bool:
            return it.verdict.code in lint.codes and same_line(_probed(it)) not in known

        bench = Bench(explorer.new_worlds, explorer.scope, worlds)
        prober = Prober(bench, registered, Sources(explorer.written.readings))
        probed = probe(prober, search.navigator.pages.values(), steps, is_wanted)
    found += map(_probed, probed.found)
    for text in bench.forms:
        explorer.written.see(text)
    if not (found or search.coverage.forms):
        _require_no_forms(path, prober.sources, is_spent=search.coverage.entrances_left > 0)
    known = set(map(same_line, found))
    unshown = [*(case.fault for case in cases if not case.story), *map(_probed, probed.unproven)]
    left_out = [_spelled(each, path) for each in unshown if same_line(each) not in known]
    summary = _summary(path, search.coverage, is_spent, probed, left_out)
    summary = f"{summary} {explorer.written.summary()}".strip()
    return Played([_spelled(each, path) for each in found], summary)


def _searched(
    explorer: Explorer,
    registered: Sequence[Registered],
    lint: LintOptions,
    steps: int,
    progress: Callable[[int], None],
    worlds: list[World],
) -> tuple[Search, list[Case], bool]:
    """Plays as one honest admin, and then finds a story for each fault.

    Also returns whether the budget ran out.
    """
    cases: dict[Hashable, Case] = {}

    def note(fault: Diagnostic) -> None:
        trail = tuple(explorer.trail)
        if not (case := cases.get(identity := same_in_play(fault))):
            guesses = guesses_for(fault, explorer, search.episodes, finder.savings)
            cases[identity] = Case(fault, explorer.entrance, search.navigator.shortcuts(), guesses)
        elif case.entrance == explorer.entrance and trail not in (*case.ways, *case.later):
            case.later = [*case.later, trail][-_LATER_WAYS:]

    ours = [each for each in registered if each.mod in explorer.scope.names]
    items = (each for each in (*ours, *registered) if each.kind != "command")
    item = next((each.name for each in items if not each.hidden), "")
    search = Search(explorer, item, lambda _: progress(min(explorer.steps, steps - 1)))
    finder: FaultFinder = FaultFinder(explorer, lint, note, worlds)
    explorer.observer = finder
    search.search_all(ours, steps)
    is_spent = explorer.steps >= steps or search.coverage.attempts_left > 0
    Replayer(explorer, finder, cases).confirm(int(steps * _FOR_REPLAYS))
    return search, [*cases.values()], is_spent


def _story(steps: Iterable[Step]) -> str:
    return "".join(f"{step}\n" for step in steps)


def _events_of(worlds: Sequence[World]) -> Iterator[Mapping[str, Any]]:
    for number, world in enumerate(worlds):
        if number:
            yield {"time": 0, "event": "restarted"}
        yield from world.events


def _require_no_forms(path: Path, sources: Sources, *, is_spent: bool) -> None:
    """Playing has checked nothing. That is right only for a mod with no forms."""
    if any(map(has_elements, sources.files)):
        advice = (
            "The steps ran out first: give a larger --steps"
            if is_spent
            else "If it needs a game, another mod or a setting, add --game, --mod or --setting; "
            "or write a story that opens a form, and check that"
        )
        raise FormspecError(
            f"{path} has forms, but playing it opened none, so --play has checked nothing. {advice}"
        )


def _probed(suspicion: Suspicion) -> Diagnostic:
    (code, severity, (place, *_), message, advice), trial = suspicion
    assert place is not None
    fault = on_line(place, code, message, advice)
    return replace(fault, severity=severity, story=_story((*trial.setup, *trial.acts)))


def _spelled(fault: Diagnostic, path: Path) -> Diagnostic:
    """With the file's folder spelt as the user did."""
    real, folder = Path(os.path.realpath(fault.file)), os.path.realpath(path)
    if not real.is_relative_to(folder):
        return fault
    return replace(fault, file=str(path / real.relative_to(folder)))


def _summary(
    path: Path, coverage: Coverage, is_spent: bool, probed: Probed, left_out: Sequence[Diagnostic]
) -> str:
    forms, controls = counted(coverage.forms, "form"), counted(coverage.controls, "control")
    text, pages_left = f"played {path}: {forms} and {controls}.", probed.pages_left
    left = [counted(coverage.controls_left, "control")] * bool(coverage.controls_left)
    left += [f"{counted(coverage.attempts_left, 'input')} to try"] * bool(coverage.attempts_left)
    left += [f"{coverage.entrances_left} nodes, items and commands"] * bool(coverage.entrances_left)
    left += [f"{counted(pages_left, 'form')} to try as other players"] * bool(pages_left)
    text += f" Left: {', '.join(left)}." * bool(left)
    if left and (is_spent or pages_left or coverage.entrances_left):
        text += " A larger --steps goes further."
    if probed.pages_failed:
        text += f" Could not try {counted(probed.pages_failed, 'form')} as other players."
    if left_out:
        listed = "; ".join(f"{each.code} at {each.file}:{each.line}" for each in left_out)
        text += f" Left out, since no story could show it again: {listed}."
    return text


def merged(read: Sequence[Diagnostic], played: Sequence[Diagnostic]) -> list[Diagnostic]:
    """A fault that both have found keeps what reading says of it, and gets the story."""

    stories = {same_line(each): each.story for each in played}
    reported = set(map(same_line, read))
    fresh = sorted(
        (each for each in played if same_line(each) not in reported),
        key=lambda each: (each.file, each.line, each.column),
    )
    return [
        *(replace(each, story=stories.get(same_line(each), each.story)) for each in read),
        *fresh,
    ]
