"""Buttons that one loop makes and another handles, where the two loops do not agree."""

import re
from collections import defaultdict
from functools import partial

from formspec_anim.base.source import Place
from formspec_anim.playing.probes.outcome import Outcome, Trial, Verdict
from formspec_anim.playing.probes.prober import Prober
from formspec_anim.playing.probes.site import Site

_FEWEST = 2  # buttons of a series that the handler must look for


def find_dead_buttons(prober: Prober, site: Site) -> None:
    series = defaultdict[str, list[str]](list)
    for name in dict.fromkeys(site.buttons):
        if start := re.match(r"[^\W\d_]{2,}(?:_|(?=\d))", name):
            series[start[0]].append(name)
    groups = [it for it in series.values() if it[_FEWEST:] and prober.is_new("dead", site, *it)]
    if not groups:
        return
    # With no field to act on, the handler looks for each name that it knows.
    for _, idle in prober.bench.scout(
        site.setup, [Trial(site.setup, (site.send({}),))], watched=True
    ):
        trials = [
            Trial(
                site.setup,
                (site.send({name: ""}),),
                partial(_judge, name, idle.read[known[0]]),
                needed=len(site.setup),
            )
            for names in groups
            if len(known := [name for name in names if name in idle.read]) >= _FEWEST
            for name in names
            if name not in known and "=" not in name
        ]
        prober.scout(site, trials[:8])


def _judge(name: str, place: Place | None, outcome: Outcome) -> Verdict | None:
    if outcome.has_effect:
        return None
    message = f"this handles the buttons beside `{name}`, but a click on that one does nothing"
    advice = "make the buttons and handle them from the same list"
    return Verdict("unhandled-button", "warning", (place,), message, advice)
