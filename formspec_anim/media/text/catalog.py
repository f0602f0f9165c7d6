"""The translations in mods' locale folders: .tr and .po files."""

import ast
import gettext
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from formspec_anim.base.errors import FormspecError
from formspec_anim.base.files import read_text

_TR_TEXT = r"(?:[^@=\n]++|@[\s\S]?+)*+"
_TR_LINE = re.compile(rf"#[^\n]*+|({_TR_TEXT})=((?:[^@\n]++|@[\s\S]?+)*+)|{_TR_TEXT}")
_TR_ESCAPES = {"=": "=", "n": "\n", "\n": "\n", "": "\n"}
_PO_LINE = re.compile(r'(msg[\w\[\]]+)?\s*(".*")\s*')

_PluralRule = Callable[[int], int]


class Catalog:
    """Of two translations for one text, the first loaded counts, as in the client."""

    def __init__(self, files: Iterable[Path]) -> None:
        self._singular: dict[tuple[str, str], str] = {}
        self._plural: dict[tuple[str, str], tuple[_PluralRule, list[str]]] = {}
        for file in files:
            (self._load_po if file.suffix == ".po" else self._load_tr)(file)

    def lookup(self, domain: str, template: str, number: int | None) -> str:
        if number is None:
            return self._singular.get((domain, template), template)
        if found := self._plural.get((domain, template)):
            rule, forms = found
            try:
                return forms[rule(number)] or template
            except (IndexError, ZeroDivisionError):
                pass
        return template

    def _add(self, domain: str, template: str, translation: str) -> None:
        if translation:
            self._singular.setdefault((domain, template), translation)

    def _load_tr(self, file: Path) -> None:
        domain = ""
        for line in _TR_LINE.finditer(read_text(file)):
            if line[0].startswith("# textdomain:"):
                domain = line[0].split(":")[1].strip()
            elif line[1] is not None:
                self._add(domain, _unescape_tr(line[1]), _unescape_tr(line[2]))

    def _load_po(self, file: Path) -> None:
        rule: _PluralRule | None = None
        for entry in _po_entries(file):
            domain = entry.get("msgctxt", file.name.rsplit(".", 2)[0])
            if not entry.get("msgid"):
                rule = _plural_rule(entry.get("msgstr", ""), file) or rule
            elif "msgid_plural" not in entry:
                self._add(domain, entry["msgid"], entry.get("msgstr", ""))
            elif rule:
                forms = [text for key, text in entry.items() if key.startswith("msgstr[")]
                for template in entry["msgid"], entry["msgid_plural"]:
                    self._plural.setdefault((domain, template), (rule, forms))


def _unescape_tr(text: str) -> str:
    return re.sub(r"@([\s\S]?)", lambda match: _TR_ESCAPES.get(match[1], match[0]), text)


def _plural_rule(header: str, file: Path) -> _PluralRule | None:
    if not (match := re.search(r"Plural-Forms:.*?plural=([^;\n]+)", header)):
        return None
    try:
        rule: _PluralRule = gettext.c2py(match[1])
    except ValueError as error:
        raise FormspecError(f"{file}: bad Plural-Forms: {error}") from None
    return rule


def _po_entries(file: Path) -> Iterator[dict[str, str]]:
    """The entries that are not marked fuzzy."""
    entry: dict[str, str] = {}
    key, fuzzy = "", False
    for number, line in enumerate([*read_text(file).split("\n"), "#"], 1):
        line = line.strip()
        if key.startswith("msgstr") and line.startswith(("#", "msgctxt", "msgid")):
            if not fuzzy or not entry.get("msgid"):
                yield entry
            entry, key, fuzzy = {}, "", False
        if not line or line.startswith("#"):
            fuzzy = fuzzy or (line.startswith("#,") and "fuzzy" in line)
            continue
        try:
            match = _PO_LINE.fullmatch(line)
            key = (match and match[1]) or key
            entry[key] = entry.get(key, "") + ast.literal_eval(match[2] if match else "")
        except (SyntaxError, ValueError, TypeError):
            raise FormspecError(f"{file}:{number}: this is not a line of a .po file") from None
