"""Fills the manual's reference tables from the code: python docs/generate.py"""

import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import click

from formspec_anim.base import limits
from formspec_anim.cli import cli
from formspec_anim.form.elements.registry import SHAPES, usage
from formspec_anim.form.layout.window import PRESETS
from formspec_anim.lint.manual import ordered
from formspec_anim.lint.rule import CATEGORIES

DOCS = Path(__file__).parent
_BLOCK = re.compile(r"(<!-- generated: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)


def _table(head: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> str:
    lines = [head, ("---",) * len(head), *rows]
    cells = ([" ".join(cell.split()).replace("|", r"\|") for cell in line] for line in lines)
    return "".join(f"| {' | '.join(line)} |\n" for line in cells)


def windows() -> str:
    rows = ((f"`{name}`", f"{w}x{h}", f"{96 * scale:g}") for name, (w, h, scale) in PRESETS.items())
    return _table(("Preset", "Pixels", "Dots per inch"), rows)


def elements() -> str:
    def rows() -> Iterator[tuple[str, ...]]:
        for name in sorted(SHAPES):
            for shape in SHAPES[name]:
                marks = [("", shape.since), *((f"`{p.name}` ", p.since) for p in shape.parameters)]
                since = ", ".join(f"{what}5.{mark.minor}" for what, mark in marks if mark.minor)
                yield f"`{usage(name, shape)}`", since, shape.__doc__ or ""

    return _table(("Element", "Since", "Is"), rows())


def _limits() -> str:
    bounds = (value for value in vars(limits).values() if isinstance(value, limits.Limit))
    return _table(("At most", "Of"), ((f"{limit.most:,}", limit.of) for limit in bounds))


def commands() -> str:
    listed: set[tuple[str, str]] = set()

    def sections(group: click.Group, parent: click.Context) -> Iterator[str]:
        for name in group.list_commands(parent):
            command = group.get_command(parent, name)
            context = click.Context(command, parent, name)
            title = context.command_path.removeprefix("formspec-anim ")
            arguments = command.collect_usage_pieces(context)[1:]
            call = " ".join([title, *arguments])
            yield f"## {title}\n\n`{call}`: {command.get_short_help_str(200)}\n"
            options = (each for each in command.params if isinstance(each, click.Option))
            records = (record for each in options if (record := each.get_help_record(context)))
            if new := [record for record in records if record not in listed]:
                yield "".join(f"- `{flags}`: {' '.join(text.split())}\n" for flags, text in new)
            listed.update(new)
            if isinstance(command, click.Group):
                yield from sections(command, context)

    return "\n".join(sections(cli, click.Context(cli, info_name="formspec-anim")))


def rules() -> str:
    def section(category: str) -> str:
        chosen = (each for each in ordered() if each.category == category)
        lines = (f"- `{each.code}` ({each.severity}): {each.summary}\n" for each in chosen)
        return f"## {category}\n\n{''.join(lines)}"

    return "\n".join(map(section, CATEGORIES))


_TABLES: dict[str, Callable[[], str]] = {
    "windows": windows,
    "elements": elements,
    "limits": _limits,
    "commands": commands,
    "rules": rules,
}


def filled(page: str) -> str:
    return _BLOCK.sub(lambda block: f"{block[1]}{_TABLES[block[2]]()}{block[3]}", page)


if __name__ == "__main__":
    for file in DOCS.glob("reference/*.md"):
        file.write_text(filled(file.read_text(encoding="utf-8")), "utf-8", newline="\n")
