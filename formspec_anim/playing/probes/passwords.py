"""Passwords in a node's metadata, all of which every client nearby is sent."""

import re
from functools import partial

from formspec_anim.base.source import Place
from formspec_anim.playing.probes.outcome import Outcome, Trial, Verdict
from formspec_anim.playing.probes.prober import Prober
from formspec_anim.playing.probes.site import PASSWORD, Site

_SECRET = re.compile(r"(?i)(?:^|_)(?:pass_?(?:word|wd|code|phrase)|pwd?|secret|pin_?code)$")
_ADVICE = 'call meta:mark_as_private("{}") after you store it, each time'


def find_passwords(prober: Prober, site: Site) -> None:
    if not site.is_at_node:
        return
    if any(box.secret for box in site.boxes.values()):
        trials = (Trial(site.setup, (site.send(use.fields),), _judge_typed) for use in site.uses)
        prober.scout(site, list(trials))
    # A password may be set in a way that no search finds, but the node has its key from the start.
    for key in filter(_SECRET.search, site.public_keys):
        if prober.is_new("password", None, key) and (place := _stored_at(prober, key)):
            prober.attempt(
                Trial(site.setup, (), partial(_verdict, key, place), needed=len(site.setup))
            )


def _judge_typed(outcome: Outcome) -> Verdict | None:
    stored = (each for each in outcome.changes if each.holder == "node" and PASSWORD in each.new)
    change = next((each for each in stored if not each.is_private), None)
    return change and _verdict(change.key, change.place, outcome)


def _verdict(key: str, place: Place | None, _: Outcome) -> Verdict:
    message = f"the password is kept in the node's metadata as `{key}`, which every client is sent"
    return Verdict("public-password", "warning", (place,), message, _ADVICE.format(key))


def _stored_at(prober: Prober, key: str) -> Place | None:
    """The last line that stores more than a constant or a hash there, unless the key is private."""
    quoted = rf"""["']{re.escape(key)}["']"""
    if any(
        re.search(rf"mark_as_private\b[^)]*{quoted}", file.text) for file in prober.sources.files
    ):
        return None
    storing = re.compile(rf"""(?m)^(?:(?!--).)*?(:set_string\s*\(\s*{quoted}\s*,\s*[^\s"'].*)""")
    places = [
        file.place(match.start(1))
        for file in prober.sources.files
        for match in storing.finditer(file.text)
        if not re.search(r"hash|sha\d", match[1])
    ]
    return places[-1] if places else None
