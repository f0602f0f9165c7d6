"""The rules' manual. `python -m formspec_anim.lint.manual` rewrites docs/rules.md."""

import json
from pathlib import Path

from formspec_anim.files import write_text
from formspec_anim.lint.catalog import RULES
from formspec_anim.lint.rule import CATEGORIES, Rule
from formspec_anim.pipeline.diagnostics import visible

_INTRODUCTION = """\
# Rules

Each diagnostic of [`check`](check.md) and `render` has one of these codes. The severity is the
worst that a rule reports. `formspec-anim rule CODE` prints a rule's section, and
`python -m formspec_anim.lint.manual` writes this page from the rules themselves.
"""


def ordered() -> list[Rule]:
    return sorted(RULES.values(), key=lambda each: (CATEGORIES.index(each.category), each.code))


def _command(rule: Rule) -> str:
    given = dict(rule.given)
    words = [given.pop("command", "check"), "FILE.lua" if given.pop("lua", False) else "FILE"]
    for name, value in given.items():
        shown = f"'{json.dumps(value)}'" if isinstance(value, list) else value
        words += [f"--{name.replace('_', '-')}", *[shown] * (value is not True)]
    return " ".join(words)


def section(rule: Rule) -> str:
    reported = f", from `{_command(rule)}`" if rule.given else ""
    paragraphs = (
        f"## {rule.code}",
        rule.summary,
        rule.explanation,
        f"Category: {rule.category}. Severity: {rule.severity}.",
        f"Reported{reported}:",
        f"    {visible(rule.bad)}",
        "Mended:",
        f"    {visible(rule.good)}",
    )
    return "\n\n".join(paragraphs) + "\n"


def page() -> str:
    rows = (
        f"| [{each.code}](#{each.code}) | {each.category} | {each.severity} | {each.summary} |\n"
        for each in ordered()
    )
    table = "| Code | Category | Severity | Fault |\n|---|---|---|---|\n" + "".join(rows)
    return "\n".join([_INTRODUCTION, table, *map(section, ordered())])


if __name__ == "__main__":
    write_text(Path("docs/rules.md"), page())
