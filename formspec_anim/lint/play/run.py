"""One run of `check --play`: a search, and then a replay of each fault."""

import os
from collections.abc import Callable, Hashable, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from formspec_anim.base.diagnostics import Diagnostic
from formspec_anim.base.words import counted
from formspec_anim.lint.play.fault_finder import FaultFinder
from formspec_anim.lint.play.replay import Case, Replayer, guesses_for
from formspec_anim.lint.repeats import same_in_play, same_line
from formspec_anim.lint.run import LintOptions
from formspec_anim.playing.explore.attempts import WORDS
from formspec_anim.playing.explore.entrances import entrances_of
from formspec_anim.playing.explore.explorer import Explorer
from formspec_anim.playing.explore.scope import scope_at, with_mods_at
from formspec_anim.playing.explore.search import Coverage, Search
from formspec_anim.project.options import Options

# Shares of the budget.
_FOR_ENTRANCES, _FOR_REPLAYS = 0.5, 0.5
_LATER_WAYS = 3


class Played(NamedTuple):
    found: list[Diagnostic]
    summary: str


def play_mod(
    path: Path, options: Options, lint: LintOptions, steps: int, progress: Callable[[int], None]
) -> Played:
    """`path` is a mod, a modpack or a game, or a file in one. `progress` gets the steps so far."""
    options = with_mods_at(path, options)
    with closing(Explorer(options, lambda world: scope_at(path, world.mods))) as explorer:
        cases: dict[Hashable, Case] = {}

        def note(fault: Diagnostic) -> None:
            trail = tuple(explorer.trail)
            if not (case := cases.get(identity := same_in_play(fault))):
                guesses = guesses_for(fault, explorer, search.episodes, finder.savings)
                cases[identity] = Case(
                    fault, explorer.entrance, search.navigator.shortcuts(), guesses
                )
            elif case.entrance == explorer.entrance and trail not in (*case.ways, *case.later):
                case.later = [*case.later, trail][-_LATER_WAYS:]

        registered, _ = explorer.registered()
        ours = [each for each in registered if each.mod in explorer.scope.names]
        items = (each for each in (*ours, *registered) if each.kind != "command")
        item = next((each.name for each in items if not each.hidden), "")
        search = Search(explorer, item, lambda _: progress(min(explorer.steps, steps - 1)))
        finder: FaultFinder = FaultFinder(explorer, lint, note)
        explorer.observer = finder
        entrances = entrances_of(ours, explorer.scope)
        search.enter_start()
        search.enter_all((each for each in entrances if not each.is_odd), steps * _FOR_ENTRANCES)
        search.explore(steps, WORDS)
        search.enter_all((each for each in entrances if each.is_odd), steps)
        search.explore(steps)
        used = explorer.steps
        Replayer(explorer, finder, cases).confirm(max(used, steps) + int(steps * _FOR_REPLAYS))
    found = [
        replace(
            case.fault,
            file=_spelled(case.fault.file, path),
            story="".join(f"{action.step}\n" for action in case.story),
        )
        for case in cases.values()
        if case.story
    ]
    return Played(found, _summary(path, search.coverage, used >= steps, len(cases) - len(found)))


def _spelled(file: str, path: Path) -> str:
    """The file's path, with its folder spelt as the user did."""
    real, folder = Path(os.path.realpath(file)), os.path.realpath(path)
    return str(path / real.relative_to(folder)) if real.is_relative_to(folder) else file


def _summary(path: Path, coverage: Coverage, is_spent: bool, unconfirmed: int) -> str:
    forms, controls, controls_left, attempts_left, entrances_left = coverage
    text = f"played {path}: {counted(forms, 'form')} and {counted(controls, 'control')}."
    left = [counted(controls_left, "control")] * bool(controls_left)
    left += [f"{counted(attempts_left, 'input')} to try"] * bool(attempts_left)
    left += [f"{entrances_left} nodes, items and commands"] * bool(entrances_left)
    text += f" Left: {', '.join(left) or 'nothing'}."
    if left and (is_spent or entrances_left):
        text += " A larger --steps goes further."
    if unconfirmed:
        text += f" Left out: {counted(unconfirmed, 'fault')} that no story could show again."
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
