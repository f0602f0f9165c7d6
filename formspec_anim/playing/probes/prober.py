"""What all probes share: the bench, what has been tried, and the faults that they suspect."""

from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

from formspec_anim.base.source import Place
from formspec_anim.playing.explore.entrances import Registered
from formspec_anim.playing.probes.bench import Bench
from formspec_anim.playing.probes.outcome import Outcome, Trial, Verdict
from formspec_anim.playing.probes.site import Site
from formspec_anim.playing.probes.sources import Sources

CRASH = "handler-error"
_MOST_TRIALS = 3  # for one suspected fault
_RANKS = ("error", "warning", "note")


class Suspicion(NamedTuple):
    verdict: Verdict  # with just one place
    trial: Trial

    @property
    def cause(self) -> tuple[str, str, int]:
        """The same for all that one mistake leads to."""
        place = self.verdict.places[0]
        assert place is not None
        return self.verdict.code, place.file, place.line

    @property
    def rank(self) -> tuple[int, int]:
        return _RANKS.index(self.verdict.severity), len(self.trial.setup + self.trial.acts)


class Prober:
    def __init__(self, bench: Bench, registered: Sequence[Registered], sources: Sources) -> None:
        self.bench, self.sources = bench, sources
        self.suspicions: dict[Hashable, list[Suspicion]] = {}  # by cause, the best first
        self.guards: dict[str, bool] = {}  # by node: whether it ever asks who a player is
        self.accepted: dict[Hashable, tuple[Any, Any]] = {}  # for stock.py
        self._functions = {each.name: each.functions for each in registered}
        self._tried = set[Hashable]()

    def is_new(self, probe: str, site: Site | None, *what: Hashable) -> bool:
        """True only once for one handler."""
        key = probe, site and (site.shape.owner, site.form.sender), what
        is_new = key not in self._tried
        self._tried.add(key)
        return is_new

    def attempt(self, trial: Trial) -> None:
        if outcome := self.bench.attempt(trial.setup, trial.acts):
            self.judge(trial, outcome)

    def scout(self, site: Site, trials: Sequence[Trial]) -> list[Outcome]:
        results = self.bench.scout(site.setup, trials)
        for trial, outcome in results:
            self.judge(trial, outcome)
        return [outcome for _, outcome in results]

    def judge(self, trial: Trial, outcome: Outcome) -> None:
        if suspicion := self.suspect(trial, outcome):
            known = [*self.suspicions.get(suspicion.cause, ()), suspicion]
            self.suspicions[suspicion.cause] = sorted(known, key=lambda it: it.rank)[:_MOST_TRIALS]

    def suspect(self, trial: Trial, outcome: Outcome) -> Suspicion | None:
        if outcome.has_failed:
            message = f"the server stops: {outcome.cause}"
            verdict: Verdict | None = Verdict(
                CRASH, "error", (outcome.error_at,), message, trial.crash_advice
            )
        else:
            verdict = trial.judge(outcome)
        if verdict and (place := next(filter(self.bench.scope.holds, verdict.places), None)):
            return Suspicion(verdict._replace(places=(place,)), trial)
        return None

    def function_of(self, site: Site, *names: str) -> Place | None:
        """Where the first of these callbacks is written that the form's node has."""
        functions = self._functions.get(site.entrance.name, {})
        for at in filter(None, map(functions.get, names)):
            if self.bench.scope.holds(place := self.bench.place_of(f"{at['file']}:{at['first']}")):
                return place
        return None
