"""One run of all probes over the pages that a search has found."""

from collections.abc import Callable, Collection, Iterable
from contextlib import closing, suppress
from typing import NamedTuple

from formspec_anim.base.errors import FormspecError
from formspec_anim.playing.explore.pages import FoundPage
from formspec_anim.playing.probes.buttons import find_dead_buttons
from formspec_anim.playing.probes.changed_client import forge, with_unshown_uses
from formspec_anim.playing.probes.moving_world import move_the_world
from formspec_anim.playing.probes.passwords import find_passwords
from formspec_anim.playing.probes.prober import Prober, Suspicion
from formspec_anim.playing.probes.proof import prove
from formspec_anim.playing.probes.site import Site, look
from formspec_anim.playing.probes.stranger import visit
from formspec_anim.playing.probes.things import handle_things

_FOR_PROOFS = 0.5  # a further share of the budget


class Probed(NamedTuple):
    found: list[Suspicion]
    unproven: list[Suspicion]
    pages_left: int
    pages_failed: int


def probe(
    prober: Prober, pages: Iterable[FoundPage], steps: int, is_wanted: Callable[[Suspicion], bool]
) -> Probed:
    with closing(bench := prober.bench):
        left, failed = _try_pages(prober, _in_order(pages), steps)
        until = max(bench.steps, steps) + steps * _FOR_PROOFS
        found, unproven = dict[object, Suspicion](), list[Suspicion]()
        for suspicions in sorted(prober.suspicions.values(), key=lambda each: each[0].rank[0]):
            if not is_wanted(suspicions[0]) or suspicions[0].cause in found:
                continue
            if proven := prove(prober, suspicions, until):
                found.setdefault(proven.cause, proven)
            else:
                unproven.append(suspicions[0])
    return Probed([*filter(is_wanted, found.values())], unproven, left, failed)


def _in_order(pages: Iterable[FoundPage]) -> list[FoundPage]:
    """Near pages first. A node that only its mod places may count on what the mod has put there."""
    ours = (page for page in pages if page.is_ours and page.entrance.again)
    usable = (it for it in ours if not it.entrance.hidden or it.entrance.kind == "item")
    return sorted(usable, key=lambda page: len(page.route))


def _try_pages(prober: Prober, pages: Collection[FoundPage], steps: int) -> tuple[int, int]:
    """Returns for how many pages the budget did not last, and how many could not be tried.

    The quick probes see each page first.
    """
    bench, sites, finished = prober.bench, list[Site](), list[Site]()
    if pages and steps:
        _ = bench.runner  # a server that will not start is an error, and no page's fault
    for done, page in enumerate(pages):
        if bench.steps >= steps:  # no stranger has been to `sites` either
            return len(pages) - done + len(sites), done - len(sites)
        with suppress(FormspecError):
            site = look(bench, tuple(action.step for action in page.route), page.entrance)
            if site and site.shape.owner == page.shape.owner:
                sites.append(site := with_unshown_uses(prober, site))
                for each in find_passwords, find_dead_buttons, forge, move_the_world:
                    each(prober, site)
                finished.append(site)
    failed = len(pages) - len(finished)
    for done, site in enumerate(sites):
        if bench.steps >= steps:
            return len(sites) - done, failed
        ended_well = [_ends_well(each, prober, site) for each in (visit, handle_things)]
        failed += not all(ended_well) and site in finished
    return 0, failed


def _ends_well(attempt: Callable[[Prober, Site], object], prober: Prober, site: Site) -> bool:
    try:
        attempt(prober, site)
    except FormspecError:
        return False
    return True
