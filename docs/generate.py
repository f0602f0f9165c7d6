"""Fills the manual's reference tables from the code: python docs/generate.py"""

import inspect
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import click

from formspec_anim.base import limits
from formspec_anim.form.elements.registry import SHAPES, usage
from formspec_anim.form.layout.window import PRESETS
from formspec_anim.lint.manual import ordered, section
from formspec_anim.tools.cli import cli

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
    # An option that an earlier command has is described there only.
    described: set[tuple[str, str]] = set()

    def sections(group: click.Group, parent: click.Context) -> Iterator[str]:
        for name in group.list_commands(parent):
            command = group.get_command(parent, name)
            context = click.Context(command, parent, name)
            title = context.command_path.removeprefix("formspec-anim ")
            call = " ".join([context.command_path, *command.collect_usage_pieces(context)])
            text = inspect.cleandoc(command.help or "").replace("\b\n", "")
            yield f"## {title}\n\n`{call}`\n\n{text}\n"
            options = (each for each in command.params if isinstance(each, click.Option))
            records = [record for each in options if (record := each.get_help_record(context))]
            if own := [record for record in records if record not in described]:
                yield _table(("Option", "Means"), ((f"`{flags}`", text) for flags, text in own))
            if shared := [record for record in records if record in described]:
                names = ", ".join(f"`{flags.split()[0].rstrip(',')}`" for flags, _ in shared)
                yield f"{'Also' if own else 'Options'}, as above: {names}.\n"
            described.update(own)
            if isinstance(command, click.Group):
                yield from sections(command, context)

    return "\n".join(sections(cli, click.Context(cli, info_name="formspec-anim")))


def rules() -> str:
    rows = ((f"[{r.code}](#{r.code})", r.category, r.severity, r.summary) for r in ordered())
    index = _table(("Code", "Category", "Severity", "Fault"), rows)
    return "\n".join([index, *map(section, ordered())])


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
    for file in DOCS.glob("*.md"):
        file.write_text(filled(file.read_text(encoding="utf-8")), encoding="utf-8")
