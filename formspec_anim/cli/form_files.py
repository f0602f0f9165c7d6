"""The files that a command is given: finding them, and reading a form's own text."""

import glob
import os
import sys
from pathlib import Path

import click

from formspec_anim.base.errors import FormspecError
from formspec_anim.base.filetypes import ending_of, files_under, kind_of
from formspec_anim.base.source import Source
from formspec_anim.syntax.form_files import STDIN, read_source


def expanded(path: Path) -> list[Path]:
    """The paths that match a pattern. Windows' shells leave `*` and `?` to us."""
    if sys.platform == "win32" and {"*", "?"} & set(pattern := str(path)):
        if names := glob.glob(pattern.replace("[", "[[]"), recursive=True):  # noqa: PTH207
            return list(map(Path, sorted(names)))
        raise FormspecError(f"no file matches {path}")
    return [path]


def files_at(path: Path, *endings: str) -> list[Path]:
    """The file itself, or those in a folder."""
    if (matches := expanded(path)) != [path]:
        return [file for match in matches for file in files_at(match, *endings)]
    if path == STDIN or not os.path.isdir(path):  # noqa: PTH112  # never raises
        return [path]
    if not (found := files_under(path, endings)):
        raise FormspecError(f"{path} holds no {' or '.join(endings)} file")
    return found


def read_form(file: Path) -> Source:
    if not kind_of(file).is_form or ending_of(file) in (".json", ".toml"):
        command = click.get_current_context().info_name
        raise FormspecError(
            f"`{command}` takes a formspec's text, and {file} is a {file.suffix} file"
        )
    return read_source(file)
