"""`formspec-anim fmt`."""

from pathlib import Path

import click

from formspec_anim.base.errors import FormspecError
from formspec_anim.base.filetypes import FORMSPEC, is_captured
from formspec_anim.base.guard import require_named
from formspec_anim.base.terminal import print_data
from formspec_anim.cli import messages
from formspec_anim.cli.form_files import expanded, files_at, read_form
from formspec_anim.cli.options import PATH
from formspec_anim.syntax.form_files import STDIN


@click.command("fmt", short_help="Put one element on each line.")
@click.argument("paths", metavar="PATH...", type=PATH, nargs=-1, required=True)
@click.option("--write", is_flag=True, help="Change the files, and do not print them.")
@click.option("--check", is_flag=True, help="Exit 1 if a file would change.")
@click.option("--minify", is_flag=True, help="Put all elements on one line.")
@click.option("--skip-captured", is_flag=True, help="Do not check or change what `capture` wrote.")
def command(
    paths: tuple[Path, ...], write: bool, check: bool, minify: bool, skip_captured: bool
) -> None:
    """Print a form with one element on each line, indented by container.

    The picture never changes. PATH is a file, - for standard input, or a folder of .formspec
    files; more than one file needs --write or --check.
    """
    from formspec_anim.film.rewrite.tidy import tidy

    if write and check:
        raise click.UsageError("give --write or --check, not both")
    if write and STDIN in paths:
        raise click.UsageError("--write needs a file, not standard input")
    named = [each for path in paths for each in expanded(path)]
    files = [file for path in named for file in files_at(path, FORMSPEC)]
    if not (write or check):
        if len(files) > 1:
            raise click.UsageError("more than one file needs --write or --check")
        print_data(tidy(read_form(files[0]).text, minify=minify))
        return
    status = 0
    for file in (file for file in files if not (skip_captured and is_captured(file))):
        try:
            source = read_form(file)
            if (text := tidy(source.text, minify=minify)) == source.text:
                continue
            if write:
                from formspec_anim.lint.fixing import write_form

                require_named(file, named)
                write_form(source, text)
            click.echo(f"{'reformatted' if write else 'would reformat'} {file}", err=True)
            status = max(status, int(check))
        except FormspecError as error:
            messages.error(error)
            status = 2
    raise SystemExit(status)
