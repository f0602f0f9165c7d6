"""Every rule by its code, and the choosing of rules."""

from collections.abc import Iterable

from formspec_anim.base.errors import FormspecError, did_you_mean
from formspec_anim.lint.rule import CATEGORIES, Rule
from formspec_anim.lint.rules import FAMILIES, rules_of

RULES = {each.code: each for each in rules_of(FAMILIES)}
# Only notes in a mod, whose author has moved the elements until they looked right in the game.
TUNED_BY_EYE = {"legacy-height"}


def rule_named(code: str) -> Rule:
    if code not in RULES:
        raise FormspecError(_unknown(code, RULES))
    return RULES[code]


def codes_in(words: str | Iterable[str]) -> set[str]:
    """The codes that some codes and categories stand for. A word may hold several, with commas."""
    codes = set()
    for word in filter(None, map(str.strip, ",".join(_listed(words)).split(","))):
        if word not in RULES and word not in CATEGORIES:
            raise FormspecError(_unknown(word, [*RULES, *CATEGORIES]))
        codes |= {word} if word in RULES else {c for c in RULES if RULES[c].category == word}
    return codes


def _listed(words: str | Iterable[str]) -> list[str]:
    listed = list(words) if isinstance(words, Iterable) and not isinstance(words, str) else [words]
    return [str(word) for word in listed]


def _unknown(word: str, choices: Iterable[str]) -> str:
    hint = did_you_mean(word, choices) or "; `formspec-anim rule` lists them"
    return f"there is no rule `{word}`{hint}"
