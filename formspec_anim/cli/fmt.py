"""`formspec-anim fmt`."""

from collections.abc import Iterator
from pathlib import Path

import click

from formspec_anim.cli.options import PATH
from formspec_anim.cli.plain import print_text, read_form
from formspec_anim.errors import FormspecError
from formspec_anim.pipeline.source import STDIN, Source, write_source


@click.command("fmt", short_help="Put one element on each line.")
@click.argument("paths", metavar="PATH...", type=PATH, nargs=-1, required=True)
@click.option("--write", is_flag=True, help="Change the files, and print nothing of them.")
@click.option("--check", is_flag=True, help="Exit 1 if a file would change.")
@click.option("--minify", is_flag=True, help="Put all elements on one line.")
def command(paths: tuple[Path, ...], write: bool, check: bool, minify: bool) -> None:
    """Print a form with one element on each line, indented by container.

    The picture never changes. PATH is a file, - for standard input, or a folder of .formspec
    files; more than one file needs --write or --check.
    """
    from formspec_anim.rewrite.tidy import tidy

    if write and check:
        raise click.UsageError("give --write or --check, not both")
    if write and STDIN in paths:
        raise click.UsageError("--write needs a file, not standard input")
    files = [file for path in paths for file in _files_at(path)]
    if not (write or check):
        if len(files) > 1:
            raise click.UsageError("more than one file needs --write or --check")
        print_text(tidy(read_form(files[0]).text, minify=minify))
        return
    status = 0
    for file in files:
        try:
            source = read_form(file)
            if (text := tidy(source.text, minify=minify)) == source.text:
                continue
            if write:
                _require_form(source)
                write_source(source, text)
            click.echo(f"{'reformatted' if write else 'would reformat'} {file}", err=True)
            status = max(status, int(check))
        except FormspecError as error:
            click.echo(f"formspec-anim: error: {error}", err=True)
            status = 2
    raise SystemExit(status)


def _files_at(path: Path) -> Iterator[Path]:
    if path == STDIN or not path.is_dir():
        yield path
        return
    found = sorted(file for file in path.rglob("*.formspec") if file.is_file())
    found = [f for f in found if not any(p.startswith(".") for p in f.relative_to(path).parts)]
    if not found:
        raise FormspecError(f"{path} holds no .formspec file")
    yield from found


def _require_form(source: Source) -> None:
    """A slip of the shell's `*` must not rewrite a README."""
    from formspec_anim.elements.registry import SHAPES
    from formspec_anim.syntax.parser import parse_nodes

    named = source.file is not None and source.file.suffix.lower() == ".formspec"
    if not named and not any(node.name in SHAPES for node in parse_nodes(source.text)[:1]):
        raise FormspecError(f"{source.name} is left as it is: it does not start as a formspec does")
