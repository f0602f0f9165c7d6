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


def words_in(given: str | Iterable[str]) -> list[str]:
    """The codes and categories that a user has given. One string may hold several, with commas."""
    listed = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    words = [word for each in listed for word in map(str.strip, str(each).split(",")) if word]
    for word in words:
        if word not in RULES and word not in CATEGORIES:
            raise FormspecError(_unknown(word, [*RULES, *CATEGORIES]))
    return words


def _unknown(word: str, choices: Iterable[str]) -> str:
    hint = did_you_mean(word, choices) or "; `formspec-anim rule` lists them"
    return f"there is no rule `{word}`{hint}"
