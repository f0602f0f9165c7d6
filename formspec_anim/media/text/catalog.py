"""The translations in mods' locale folders."""

import gettext
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from formspec_anim.base.files import read_bytes
from formspec_anim.base.findings import Problem
from formspec_anim.media.text.locale_files import Translation, Warn, read_mo, read_po, read_tr

_READERS = {".tr": read_tr, ".po": read_po, ".mo": read_mo}
_PLURAL_FORMS = re.compile(r"Plural-Forms: nplurals=\s*(\d{1,9}).*?plural=(.*);")
_EXAMPLE = "Plural-Forms: nplurals=2; plural=n != 1;"
_MOST_PROBLEMS = 5  # of one file


class _Plurals(NamedTuple):
    forms: int
    choose: Callable[[int], int]


class Catalog:
    """One language's translations. Of two for one text the first counts, as in the client."""

    def __init__(self, files: Iterable[Path]) -> None:
        self._singular: dict[tuple[str, str], str] = {}
        self._plural: dict[tuple[str, str], tuple[_Plurals, list[str]]] = {}
        self.problems: list[Problem] = []
        for file in files:
            self._load(file)

    def lookup(self, domain: str, template: str, number: int | None) -> str:
        if number is None:
            return self._singular.get((domain, template), template)
        if found := self._plural.get((domain, template)):
            plurals, forms = found
            try:
                return forms[plurals.choose(number)] or template
            except (IndexError, ZeroDivisionError):
                pass
        return template

    def _load(self, file: Path) -> None:
        lines: dict[str, int] = {}  # the first of each kind of fault

        def warn(line: int, message: str) -> None:
            lines.setdefault(message, line)

        plurals, headed = None, False
        for entry in _READERS[file.suffix](read_bytes(file), warn):
            domain = file.name.partition(".")[0] if entry.domain is None else entry.domain
            if not entry.originals[0]:
                if not headed and "Plural-Forms:" in "".join(entry.translations):
                    plurals, headed = _plurals(entry, warn), True
            elif len(entry.originals) == 1:
                if translation := entry.translations[0]:
                    self._singular.setdefault((domain, entry.originals[0]), translation)
            elif plurals and plurals.forms == len(entry.translations):
                for template in entry.originals:
                    self._plural.setdefault((domain, template), (plurals, entry.translations))
            elif plurals:
                warn(entry.line, f"the header asks for {plurals.forms} plurals, so this is skipped")
            elif not headed and any(entry.translations):
                warn(entry.line, "plurals need a header with Plural-Forms that is not marked fuzzy")
        for message, line in list(lines.items())[:_MOST_PROBLEMS]:
            place = f"{file}:{line}" if line else file
            self.problems.append(Problem("bad-translation", "warning", f"{place}: {message}"))


def _plurals(header: Translation, warn: Warn) -> _Plurals | None:
    for line in "".join(header.translations).split("\n"):
        if (match := _PLURAL_FORMS.fullmatch(line[:1000])) and int(match[1]):
            try:
                return _Plurals(int(match[1]), gettext.c2py(match[2]))
            except (ValueError, SyntaxError):
                break
    warn(header.line, f"plurals stay untranslated until the header has a line like `{_EXAMPLE}`")
    return None
