"""Parsers, with their tables kept between runs."""

import sys
import zlib
from contextlib import suppress
from io import BytesIO
from pathlib import Path

from lark import Lark
from lark import __version__ as lark_version

from formspec_anim.base import files, guard
from formspec_anim.base.data import data_path
from formspec_anim.base.disk import private_folder
from formspec_anim.base.errors import FormspecError


def tables_file(name: str = "formspec") -> Path | None:
    """A file in the user's own cache folder, or None where there is no safe one.

    The tables are a pickle, so nobody else may be able to write them. Inside the package they
    would outlive an uninstall, and that folder would then hide a later editable install.
    """
    if (folder := private_folder()) is None:
        return None
    return folder / f"{name}-{lark_version}.{sys.implementation.cache_tag}.tables"


def _seal(grammar: str, tables: bytes) -> bytes:
    """A checksum that detects tables that are damaged, or another grammar's."""
    return zlib.crc32(tables, zlib.crc32(grammar.encode())).to_bytes(4)


def parser_for(name: str, transformer: object = None) -> Lark:
    """The parser for grammar/NAME.lark. Reading a grammar takes as long as drawing a form."""
    grammar = data_path("grammar", f"{name}.lark").read_text(encoding="utf-8")
    if path := tables_file(name):
        # The tables name the transformer's class, which another release may not have.
        with suppress(OSError, ImportError, AttributeError):
            if (data := path.read_bytes())[-4:] == _seal(grammar, data[:-4]):
                return Lark.load(BytesIO(data))
    parser = Lark(grammar, parser="lalr", transformer=transformer)
    if path:
        parser.save(tables := BytesIO())
        with suppress(FormspecError), files.replacing(path, guard.ANY) as file:
            file.write(tables.getvalue() + _seal(grammar, tables.getvalue()))
    return parser
