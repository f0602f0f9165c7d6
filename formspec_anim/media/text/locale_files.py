"""Reads .tr, .po and .mo files. Like the client, it skips what is wrong and reads on."""

import re
import struct
from collections.abc import Callable, Iterator
from typing import NamedTuple

Warn = Callable[[int, str], None]  # takes the line, or 0

_TR_TEXT = r"(?:[^@=\n]++|@[\s\S]?+)*+"
_TR_LINE = re.compile(rf"#[^\n]*+|({_TR_TEXT})=((?:[^@\n]++|@[\s\S]?+)*+)|{_TR_TEXT}")
_TR_ESCAPES = {"=": "=", "n": "\n", "\n": "\n", "": "\n"}
_PO_STRING = r'"((?:[^"\\]++|\\.)*+)"\s*+'
_PO_LINE = re.compile(rf'([^"]*+)((?:{_PO_STRING})++)')
_C_ESCAPE = re.compile(r"\\(?:([0-7]{1,3})|(x[\da-fA-F]+|u[\da-fA-F]{4}|U[\da-fA-F]{8})|(.))")
_C_LETTERS = dict(zip("abefnrtv\\'\"?", "\a\b\x1b\f\n\r\t\v\\'\"?", strict=True))
_MO_ORDERS = {b"\xde\x12\x04\x95": "<", b"\x95\x04\x12\xde": ">"}
_BOM = "\ufeff"


class Translation(NamedTuple):
    line: int
    domain: str | None  # None: that of the file's name
    originals: list[str]  # two for plurals, and an empty one for the header
    translations: list[str]


def _lines(data: bytes, warn: Warn) -> list[str]:
    lines = []
    for number, line in enumerate(data.split(b"\n"), 1):
        try:
            lines.append(line.removesuffix(b"\r").decode())
        except UnicodeError:
            lines.append("#" * line.startswith(b"#"))
            if not line.startswith(b"#"):
                warn(number, "this line is not UTF-8, so it is skipped; save the file as UTF-8")
    if lines[0].startswith(_BOM):
        warn(1, "a byte order mark hides this line; save the file as UTF-8 without BOM")
    return lines


def read_tr(data: bytes, warn: Warn) -> Iterator[Translation]:
    text, domain = "\n".join(_lines(data, warn)), ""
    number, counted = 1, 0
    for line in _TR_LINE.finditer(text):
        number, counted = number + text.count("\n", counted, line.start()), line.start()
        if line[0].startswith("# textdomain:"):
            domain = line[0].split(":")[1].strip()
        elif line[1]:
            yield Translation(number, domain, [_unescape_tr(line[1])], [_unescape_tr(line[2])])
        elif line[0].strip() and not line[0].startswith(("#", "=", _BOM)):
            warn(number, "this line has no `=`, so it is skipped")


def _unescape_tr(text: str) -> str:
    return re.sub(r"@([\s\S]?)", lambda match: _TR_ESCAPES.get(match[1], match[0]), text)


def _unescape_c(escape: re.Match[str]) -> str:
    octal, hexadecimal, letter = escape.groups()
    if letter:
        return _C_LETTERS.get(letter, "")
    code = int(octal, 8) if octal else int(hexadecimal[1:], 16)
    most = 0xFF if octal else 0xFFFF if hexadecimal[0] == "x" else 0x10FFFF
    return chr(code) if code <= most and not 0xD800 <= code < 0xE000 else ""


def _po_blocks(data: bytes, warn: Warn) -> Iterator[tuple[int, dict[str, str], bool]]:
    """Each entry's first line, its fields, and whether it is marked fuzzy."""
    fields: dict[str, list[str]] = {}
    start, last, fuzzy, marked = 1, list[str](), False, False
    for number, line in enumerate([*_lines(data, warn), 'msgctxt ""'], 1):
        if line.startswith("#,") and "fuzzy" in line:
            marked = " fuzzy " in f"{line} "
            if not marked:
                warn(number, "Luanti sees `fuzzy` only as the last flag, so it uses this entry")
        if not line.strip() or line.startswith("#"):
            continue
        if not (match := _PO_LINE.fullmatch(line)):
            if not line.startswith(_BOM):
                warn(number, "this is not a line of a .po file, so it is skipped")
            continue
        key = match[1].strip()
        text = "".join(_C_ESCAPE.sub(_unescape_c, s) for s in re.findall(_PO_STRING, match[2]))
        if not fields or key == "msgctxt" or (key == "msgid" and key in fields):
            if "msgid" in fields:
                yield start, {name: "".join(parts) for name, parts in fields.items()}, fuzzy
            fields, start, fuzzy = {}, number, marked
        marked = False
        if not key:
            last.append(text)
        elif key in fields:
            warn(number, f"the entry has {key} twice, so this one is skipped")
        else:
            last = fields[key] = [text]


def read_po(data: bytes, warn: Warn) -> Iterator[Translation]:
    for line, fields, fuzzy in _po_blocks(data, warn):
        originals = [fields[key] for key in ("msgid", "msgid_plural") if key in fields]
        forms = [fields.get("msgstr", "")] if len(originals) == 1 else []
        while originals[1:] and (key := f"msgstr[{len(forms)}]") in fields:
            forms.append(fields[key])
        if not fuzzy:
            yield Translation(line, fields.get("msgctxt"), originals, forms)


def read_mo(data: bytes, warn: Warn) -> Iterator[Translation]:
    order = _MO_ORDERS.get(data[:4])
    if not order or len(data) < 20 or data[4:8] != bytes(4):
        warn(0, "this is not a .mo file that Luanti can read, so it is skipped")
        return
    count, *tables = struct.unpack_from(f"{order}3I", data, 8)
    if max(tables) + 8 * count > len(data):
        warn(0, "the file is incomplete, so it is skipped")
        return
    left = 4 * len(data)  # entries may share their bytes, but not without end
    for index in range(count):
        spans = [struct.unpack_from(f"{order}2I", data, table + 8 * index) for table in tables]
        if (left := left - spans[0][0] - spans[1][0]) < 0:
            warn(0, "the file is damaged")
            return
        try:
            original, translated = (data[at : at + size + 1].decode() for size, at in spans)
        except UnicodeError:
            original = translated = ""
        if not (original.endswith("\0") and translated.endswith("\0")):
            warn(0, f"entry {index + 1} is damaged or not UTF-8, so it is skipped")
            continue
        domain, has_domain, original = original[:-1].rpartition("\4")
        forms = translated[:-1].split("\0")
        yield Translation(0, domain if has_domain else None, original.split("\0", 1), forms)
