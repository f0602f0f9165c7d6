"""The rules' manual, as Markdown."""

import json
from textwrap import indent

from formspec_anim.base.diagnostics import visible
from formspec_anim.lint.catalog import RULES
from formspec_anim.lint.rule import CATEGORIES, Rule


def ordered() -> list[Rule]:
    return sorted(RULES.values(), key=lambda each: (CATEGORIES.index(each.category), each.code))


def _command(rule: Rule) -> str:
    given = dict(rule.given)
    words = [given.pop("command", "check"), f"FILE{rule.ending}"]
    for name, value in given.items():
        shown = f"'{json.dumps(value)}'" if isinstance(value, list | dict) else value
        words += [f"--{name.replace('_', '-')}", *[shown] * (value is not True)]
    return " ".join(words)


def _block(example: str) -> str:
    return indent("\n".join(map(visible, example.split("\n"))), "    ")


def section(rule: Rule) -> str:
    reported = f", from `{_command(rule)}`" if rule.given or rule.ending else ""
    paragraphs = (
        f"## {rule.code}",
        rule.summary,
        rule.explanation,
        f"Category: {rule.category}. Severity: {rule.severity}.",
        f"Reported{reported}:",
        _block(rule.bad),
        "Fixed:",
        _block(rule.good),
    )
    return "\n\n".join(paragraphs) + "\n"
