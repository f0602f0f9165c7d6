"""Checking for several players: each window with each language."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

from formspec_anim.base.diagnostics import Diagnostic
from formspec_anim.base.errors import FormspecError, did_you_mean
from formspec_anim.project.options import Options

ALL = "all"
_SOURCE = "en"  # what the texts are taken to be in when nothing translates them
# Those that Luanti 5.17 can be set to.
_LANGUAGES = (
    "ar az bar be bg br ca cs cy da de dv el en eo es es_US et eu fa fi fil fr ga gd gl he hi hu "
    "id io isv it ja jbo jv ka kab kk kmr kn ko kv kw ky lt lv lzh mi mn mr ms ms_Arab my nb nl nn "
    "oc pl pt pt_BR ro ru sk sl sr sr_Cyrl sr_Latn sv sw ta th tok tr tt uk vi zh_CN zh_TW"
)


def languages_of(given: Sequence[str], translated: Sequence[str]) -> list[str]:
    """The languages to check. `all` stands for `translated`, which the media has files for."""
    known = [*_LANGUAGES.split(), *translated]
    for code in given:
        if code != ALL and code not in known:
            there = f"; the media has {', '.join(translated)}" if translated else ""
            raise FormspecError(
                f"there is no language `{code}`{did_you_mean(code, known) or there}"
            )
    codes = ([_SOURCE, *translated] if code == ALL else [code] for code in given)
    return list(dict.fromkeys(code for each in codes for code in each))


def for_each_player(
    check: Callable[[Options], list[Diagnostic]],
    options: Options,
    windows: Sequence[str],
    languages: Sequence[str],
) -> list[Diagnostic]:
    """Checks for each player, and gives each fault once. It says who sees it, unless all do."""
    sizes: Sequence[Any] = list(dict.fromkeys(windows)) or [options.window]
    codes: Sequence[str | None] = languages or [options.language]
    players = list(product(sizes, codes))
    first: dict[Hashable, Diagnostic] = {}
    seen_by: dict[Hashable, list[tuple[object, object]]] = {}
    for window, language in players:
        counts: dict[Hashable, int] = {}
        for each in check(options._replace(window=window, language=language)):
            place = each.file, each.line, each.column, each.offset, each.code
            counts[place] = counts.get(place, 0) + 1
            first.setdefault(key := (place, counts[place]), each)
            seen_by.setdefault(key, []).append((window, language))
    files = {file: at for at, file in enumerate(dict.fromkeys(d.file for d in first.values()))}
    found = [_with_players(first[key], seen_by[key], players) for key in first]
    if len(players) > 1:
        found.sort(key=lambda each: (files[each.file], each.line, each.column))
    return found


def _with_players(
    diagnostic: Diagnostic,
    some: Sequence[tuple[object, object]],
    everyone: Sequence[tuple[object, object]],
) -> Diagnostic:
    if len(some) == len(everyone):
        return diagnostic
    windows, languages = ([*dict.fromkeys(map(str, each))] for each in zip(*some, strict=True))
    all_windows, all_languages = (set(each) for each in zip(*everyone, strict=True))
    if len(some) < len(windows) * len(languages):
        where = "; ".join(f"window {window} in {language}" for window, language in some)
    else:
        parts = ("window", windows, all_windows), ("language", languages, all_languages)
        where = "; ".join(
            f"{w} {', '.join(own)}" for w, own, every in parts if len(own) < len(every)
        )
    return replace(diagnostic, message=f"{diagnostic.message} ({where})")
