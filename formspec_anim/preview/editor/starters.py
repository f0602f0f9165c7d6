"""Creates a form from a starter, and exports a form as Lua."""

import os
import re
from pathlib import Path

from formspec_anim.base import disk
from formspec_anim.base.data import data_path
from formspec_anim.base.errors import FormspecError
from formspec_anim.base.files import read_text, write_text
from formspec_anim.base.filetypes import FORMSPEC
from formspec_anim.form.form import LaidOutForm
from formspec_anim.preview.editor.structure import Structure
from formspec_anim.preview.message import BadRequestError
from formspec_anim.syntax.lua_strings import quoted

STARTERS = ("dialog", "chest", "machine", "empty")
_DEVICES = r"(?i)con|prn|aux|nul|com\d|lpt\d"  # Windows has no files of these names


def starter(name: str) -> str:
    if name not in STARTERS:
        raise BadRequestError(f"`{name}` is not a starter")
    return read_text(data_path("assets", "preview", "starters", name + FORMSPEC))


def create(folder: Path, name: str, ending: str, text: str) -> Path:
    """Write a new file with a checked name. An existing file is never replaced."""
    stem = name.strip().removesuffix(ending)
    if not re.fullmatch(r"\w[\w -]{0,59}", stem) or re.fullmatch(_DEVICES, stem):
        raise FormspecError("give it a short name of letters, digits, `_` and `-`")
    with disk.locked(path := folder / f"{stem}{ending}"):
        if os.path.lexists(path):
            raise FormspecError(f"there is a `{path.name}` already; choose another name")
        write_text(path, text)
    return path


def as_lua(form: LaidOutForm) -> str:
    """Write the form as a Lua table, one element to a line, indented in its containers."""
    structure, lines = Structure(form), []
    depths: dict[int | None, int] = {None: 0}
    for number, element in enumerate(structure.elements):
        depths[number] = depths[structure.parents[number]] + 1
        lines.append("\t" * depths[number] + f"{quoted(element.node.text)},\n")
    return f"local formspec = table.concat({{\n{''.join(lines)}}})\n"
