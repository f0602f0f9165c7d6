"""A changed client: it leaves fields out, makes them up, and sends them in any order."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from formspec_anim.playing.probes.outcome import Outcome, Trial, Verdict
from formspec_anim.playing.probes.prober import Prober
from formspec_anim.playing.probes.site import HonestUse, Site
from formspec_anim.playing.story.player_steps import LONG_TEXT

_ADVICE = "a changed client can send any fields, or none: check each one before you use it"
_TWICE_ADVICE = "fields may come twice, or from a form that is out of date: check the state first"
_ODD = ("", "x", "0", "-1", "9999", "1.5", "nan")
_ODD_EVENTS = ("", "x", "{0}:9999{1}", "{0}:0{1}", "{0}:-1{1}", "{0}:x")
_ENGINES = ("quit", "try_quit", "key_enter", "key_enter_field", "key_up", "key_down")
_CHOICES = ("tab", "row", "choice", "scroll", "tick")
_MOST_UNSHOWN, _MOST_PAIRS, _MOST_ALONE = 12, 120, 3
Fields = Mapping[str, str]


def with_unshown_uses(prober: Prober, site: Site) -> Site:
    """Adds a use for each name that the handler looks for, and this form does not send."""
    sent = {name for use in site.uses for name in use.fields}
    texts = {k: v for use in site.uses for k, v in use.fields.items() if k in site.boxes}
    read = _names_read(prober, site, [{}, *(use.fields for use in site.uses[:2])])
    names = sorted(set().union(*read) - sent - set(_ENGINES))
    names = [name for name in names if "=" not in name and prober.is_new("unshown", site, name)]
    starts = [
        (name, value) for name in names[:_MOST_UNSHOWN] for value in prober.sources.values_of(name)
    ]
    tries = [{**texts, name: value} for name, value in starts]
    uses = [
        HonestUse(
            name,
            name,
            "unshown",
            dict.fromkeys(sorted(more - read[0] - {*_ENGINES}), "hello") | fields,
        )
        for (name, _), fields, more in zip(
            starts, tries, _names_read(prober, site, tries), strict=False
        )
    ]
    return site._replace(uses=[*site.uses, *uses])


def _names_read(prober: Prober, site: Site, sendings: Sequence[Fields]) -> list[frozenset[str]]:
    trials = [Trial(site.setup, (site.send(fields),)) for fields in sendings]
    read = [
        frozenset(outcome.read)
        for _, outcome in prober.bench.scout(site.setup, trials, watched=True)
    ]
    return read + [frozenset()] * (len(sendings) - len(read))


def forge(prober: Prober, site: Site) -> None:
    uses = [use for use in site.uses if prober.is_new("forged", site, use.control)]
    if not uses:
        return

    def trial(*sendings: Fields, advice: str = _ADVICE) -> Trial:
        acts = (site.send(each, is_open=not index) for index, each in enumerate(sendings))
        return Trial(site.setup, tuple(acts), crash_advice=advice)

    honest = prober.scout(site, [trial(use.fields) for use in uses])
    read = _names_read(prober, site, [use.fields for use in uses])
    forged: list[Fields] = [{}]
    for use, names in zip(uses, read, strict=True):
        # A handler that lists the fields looks for none by name.
        is_listed = use.name not in names and use.kind not in ("enter", "close")
        forged += _forgeries(prober, use, [n for n in use.fields if is_listed or n in names])
    trials = [trial(dict(each)) for each in dict.fromkeys(tuple(it.items()) for it in forged)]
    # Only a form that trades can be cheated, and not one that gives items away anyway.
    if any(it.gains for it in honest) and not any(map(_judge_gift, honest)):
        trials = [each._replace(judge=_judge_gift) for each in trials]
    prober.scout(site, trials)

    # Only a use that has done something can spoil the next.
    firsts = [
        use
        for use, outcome in zip(uses, honest, strict=False)
        if not (use.closes and site.form.name)
        and not outcome.has_failed
        and (outcome.changes or outcome.gains or use.kind in _CHOICES)
    ]
    buttons = [use for use in site.uses if use.kind not in (*_CHOICES, "unshown")]
    pairs = [trial(use.fields, use.fields, advice=_TWICE_ADVICE) for use in firsts]
    for use in {use.control: use for use in firsts if use.kind in _CHOICES}.values():
        odd = {**use.fields, use.name: _odd_values(use.fields.get(use.name, ""))[2]}
        pairs += (trial(odd, second.fields) for second in buttons)
    pairs += (
        trial(first.fields, second.fields, advice=_TWICE_ADVICE)
        for first in firsts
        for second in buttons
        if first.kind not in _CHOICES and first is not second
    )
    prober.scout(site, pairs[:_MOST_PAIRS])
    _send_long_texts(
        prober, site, [use for use, it in zip(uses, honest, strict=False) if it.changes or it.gains]
    )


def _judge_gift(outcome: Outcome) -> Verdict | None:
    totals = outcome.totals()
    carried = outcome.totals(lambda gain: gain.location.startswith("player:"))
    if not totals or min(totals.values()) < 0 or carried.get(min(totals), 0) <= 0:
        return None
    message = f"fields that no honest client sends give the player `{min(totals)}` for nothing"
    advice = "check that each number is whole and in its range"
    return Verdict("copied-items", "warning", (outcome.items_at,), message, advice)


def _odd_values(value: str) -> list[str]:
    """The third is out of range."""
    if event := re.fullmatch(r"(CHG|DCL|VAL):-?\d+(:\d+)?", value):
        return [each.format(event[1], event[2] or "") for each in _ODD_EVENTS]
    return ["", "x", "9999", *(each for each in _ODD[2:] if each != "9999")]


def _forgeries(prober: Prober, use: HonestUse, read: Sequence[str]) -> Iterator[Fields]:
    fields = use.fields
    data = [
        n
        for n in read
        if n not in _ENGINES and (n != use.name or use.kind not in ("button", "toggle"))
    ]
    yield {name: value for name, value in fields.items() if name in (use.name, *_ENGINES)}
    for name in data:
        yield {other: value for other, value in fields.items() if other != name}
    alone = sorted(data, key=lambda name: name != use.name)[:_MOST_ALONE]
    for name in alone:
        for value in (*_odd_values(fields[name]), *prober.sources.values_of(name)):
            yield {**fields, name: value}
    for value in _ODD if data[_MOST_ALONE:] else ():
        yield {**fields, **dict.fromkeys(set(data) - set(alone), value)}
    if number := re.search(r"\d+(?=\D*$)", use.name):  # as in `delete_3`
        for odd in "0", "9999", "x", "":
            name = use.name[: number.start()] + odd + use.name[number.end() :]
            yield {name if each == use.name else each: value for each, value in fields.items()}


def _send_long_texts(prober: Prober, site: Site, saving: Sequence[HonestUse]) -> None:
    judge = partial(_judge_length, site)
    trials = [
        Trial(site.setup, (site.send(use.fields, long=name),), partial(judge, name), _ADVICE)
        for use in saving[:2]
        for name in use.fields
        if name in site.boxes and prober.is_new("long", site, use.control, name)
    ]
    prober.scout(site, trials)


def _judge_length(site: Site, name: str, outcome: Outcome) -> Verdict | None:
    advice = (
        f"refuse the text if `#fields.{name}` is above a limit, or cut it with `:sub(1, limit)`"
    )
    stored = [each for each in outcome.changes if each.length >= len(LONG_TEXT)]
    for change in sorted(
        stored, key=lambda each: (each.holder != "node", each.key in ("formspec", "infotext"))
    ):
        is_public = change.holder == "node" and not change.is_private
        where = (
            "the node's metadata, which every client nearby gets"
            if is_public
            else f"`{change.key}`"
        )
        message = f"a text of any length in `{name}` is stored in {where}"
        return Verdict("unlimited-text", "note", (change.place, site.form.sender), message, advice)
    if any(gain.amount > 0 and gain.data_length >= len(LONG_TEXT) for gain in outcome.gains):
        message = f"a text of any length in `{name}` is stored in an item"
        return Verdict(
            "unlimited-text", "note", (outcome.items_at, site.form.sender), message, advice
        )
    return None
