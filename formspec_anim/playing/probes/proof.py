"""Showing a suspected fault with a real client, in as few steps as will do."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from formspec_anim.playing.probes.outcome import Trial
from formspec_anim.playing.probes.prober import CRASH, Prober, Suspicion
from formspec_anim.playing.story.player_steps import JoinStep, LeaveStep, SendStep
from formspec_anim.playing.story.steps import WaitStep

_MOST_CUTS = {"error": 24, "warning": 24, "note": 8}


def prove(prober: Prober, suspicions: list[Suspicion], until: float) -> Suspicion | None:
    """Stories are shortened only until the bench has made `until` steps.

    The mods' own Lua tables cannot be put back, so a crash must also show on a new server.
    """
    for suspicion in suspicions:
        shown = _shown(prober, suspicion, suspicion.trial)
        shortest = _shortened(prober, shown, until) if shown else None
        if suspicion.verdict.code != CRASH:
            if shortest:
                return shortest
            continue
        for trial in dict.fromkeys([(shortest or suspicion).trial, suspicion.trial]):
            prober.bench.close()
            if proven := _shown(prober, shown or suspicion, trial):
                return proven
        if prober.bench.steps >= until:
            break
    return None


def _shown(prober: Prober, suspicion: Suspicion, trial: Trial) -> Suspicion | None:
    outcome = prober.bench.attempt(trial.setup, trial.acts)
    again = outcome and prober.suspect(trial, outcome)
    # A scout's line is a guess, so the first real try need only give the same code.
    size = 1 if trial is suspicion.trial else None
    return again if again and again.cause[:size] == suspicion.cause[:size] else None


def _shortened(prober: Prober, best: Suspicion, until: float) -> Suspicion:
    def cuts() -> Iterator[Trial]:
        """From the end, so that the places of those still to come stay the same."""
        trial = best.trial
        clicks = tuple(it for act in trial.acts for it in prober.bench.clicks.get(act, (act,)))
        if clicks != trial.acts:
            yield trial._replace(acts=clicks)
        if len(best.trial.setup) - trial.needed > 3:
            yield best.trial._replace(
                setup=trial.setup[:1] + trial.setup[len(trial.setup) - trial.needed :]
            )
        for at in reversed(range(len(best.trial.acts) if best.trial.acts[1:] else 0)):
            acts = best.trial.acts
            if acts[1:] and not isinstance(acts[at], LeaveStep | WaitStep):
                yield best.trial._replace(acts=acts[:at] + acts[at + 1 :])
        for at in reversed(range(1, len(best.trial.setup) - trial.needed)):
            setup = best.trial.setup
            if not isinstance(setup[at], JoinStep):
                yield best.trial._replace(setup=setup[:at] + setup[at + 1 :])
        for at, act in enumerate(best.trial.acts):
            for text in act.texts if isinstance(act, SendStep) and act.texts[1:] else ():
                now = best.trial.acts[at]
                assert isinstance(now, SendStep)
                fewer = replace(now, texts=tuple(each for each in now.texts if each != text))
                yield best.trial._replace(
                    acts=(*best.trial.acts[:at], fewer, *best.trial.acts[at + 1 :])
                )

    for trial in islice(cuts(), _MOST_CUTS[best.verdict.severity]):
        if prober.bench.steps >= until:
            break
        best = _shown(prober, best, trial) or best
    return best
