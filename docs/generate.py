"""Fills the manual's reference tables from the code: python docs/generate.py"""

import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import click

from formspec_anim.base import limits
from formspec_anim.cli import cli
from formspec_anim.form.elements.registry import SHAPES, usage
from formspec_anim.form.layout.element import BaseElement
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
    def line(name: str, shape: type[BaseElement]) -> str:
        marks = [("", shape.since), *((f"`{p.name}` ", p.since) for p in shape.parameters)]
        since = ", ".join(f"{what}5.{mark.minor}" for what, mark in marks if mark.minor)
        return f"- `{usage(name, shape)}`{f' ({since})' * bool(since)}\n"

    return "".join(line(name, shape) for name in sorted(SHAPES) for shape in SHAPES[name])


def _limits() -> str:
    bounds = (value for value in vars(limits).values() if isinstance(value, limits.Limit))
    return _table(("At most", "Of"), ((f"{limit.most:,}", limit.of) for limit in bounds))


def commands() -> str:
    listed: set[tuple[str, str]] = set()

    def new_options(command: click.Command, context: click.Context) -> Iterator[str]:
        options = (each for each in command.params if isinstance(each, click.Option))
        for flags, text in filter(None, (each.get_help_record(context) for each in options)):
            if (flags, text) not in listed:
                listed.add((flags, text))
                yield f"- `{flags}`: {' '.join(text.split())}\n"

    def sections(group: click.Group, parent: click.Context) -> Iterator[str]:
        for name in group.list_commands(parent):
            command = group.get_command(parent, name)
            context = click.Context(command, parent, name)
            title = context.command_path.removeprefix("formspec-anim ")
            call = " ".join([title, *command.collect_usage_pieces(context)[1:]])
            heading = f"## {name}\n\n" * (group is cli)
            yield f"{heading}`{call}`: {command.get_short_help_str(200)}\n"
            if options := "".join(new_options(command, context)):
                yield options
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
