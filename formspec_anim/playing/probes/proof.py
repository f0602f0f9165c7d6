"""Showing a suspected fault with a real client, in as few steps as will do."""

from dataclasses import replace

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
    def has_budget() -> bool:
        return prober.bench.steps < until and len(tried) < _MOST_CUTS[best.verdict.severity]

    def keep(trial: Trial) -> None:
        nonlocal best
        if trial != best.trial and trial not in tried and has_budget():
            tried.add(trial)
            best = _shown(prober, best, trial) or best

    tried, clicks = set[Trial](), prober.bench.clicks
    keep(
        best.trial._replace(
            acts=tuple(it for act in best.trial.acts for it in clicks.get(act, (act,)))
        )
    )
    setup, needed = best.trial.setup, best.trial.needed
    if len(setup) - needed > 3:
        keep(best.trial._replace(setup=setup[:1] + setup[len(setup) - needed :]))
    for _ in range(2):  # a step may be needless only once an earlier one is gone
        for at in reversed(range(1, len(best.trial.setup + best.trial.acts))):
            keep(_without_step(best.trial, at))
    for at, act in enumerate(best.trial.acts):
        for text in act.texts if isinstance(act, SendStep) and act.texts[1:] else ():
            keep(_without_field(best.trial, at, text))
    return best


def _without_step(trial: Trial, at: int) -> Trial:
    """The trial itself if it cannot do without. The bench would not miss a `join`."""
    setup, acts = trial.setup, trial.acts
    if isinstance((setup + acts)[at], JoinStep | LeaveStep | WaitStep):
        return trial
    if at < len(setup) - trial.needed:
        return trial._replace(setup=setup[:at] + setup[at + 1 :])
    if (at := at - len(setup)) >= 0 and acts[1:]:
        return trial._replace(acts=acts[:at] + acts[at + 1 :])
    return trial


def _without_field(trial: Trial, at: int, text: str) -> Trial:
    act = trial.acts[at]
    assert isinstance(act, SendStep)
    fewer = replace(act, texts=tuple(each for each in act.texts if each != text))
    return trial._replace(acts=(*trial.acts[:at], fewer, *trial.acts[at + 1 :]))
