"""The elements that the mods' Lua spells out, and which of them a search has had on screen."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from formspec_anim.base.errors import FormspecError
from formspec_anim.base.filetypes import LUA, files_under
from formspec_anim.base.paths import shortest
from formspec_anim.base.words import counted
from formspec_anim.form.elements.registry import BUILT_IN
from formspec_anim.lua.file import LuaFile
from formspec_anim.lua.reader.elements import HOLE, ElementPattern, patterns_of
from formspec_anim.lua.reader.mod import read_mod
from formspec_anim.lua.template import Spot
from formspec_anim.syntax.parser import parse_nodes

_TESTS = re.compile(r"(?:^|[/._])(?:unit_?)?(?:test|spec)s?(?:/.*|_\w+)?\.lua$")
# What the engine or a `gsub`, which reading does not follow, may have replaced.
_REPLACED = re.compile(r"\$?\{\w+\}|\$\w+|@[\w=@]|\b(?:current_name|context)(?=;)")
_COMMON = ("formspec_version", "real_coordinates", "listring")
_MOST_NAMED = 6  # forms, and buttons


@dataclass(eq=False)
class WrittenElement:
    """One place in the Lua that makes an element."""

    mod: str
    spot: Spot
    kind: str  # such as "button"
    patterns: list[str] = field(default_factory=list)  # with HOLE for what is not known
    is_shown: bool = False

    @property
    def line(self) -> int:
        return self.spot.file.place(self.spot.start).line

    @property
    def is_telling(self) -> bool:
        """Not if any mod might have it, as `label[%f,%f;%s]` or `formspec_version[6]`."""
        return self.kind not in _COMMON and any(re.search(r"\[.*\w", it) for it in self.patterns)

    @property
    def name(self) -> str:
        """Of a button, if it is spelt out."""
        parts = self.patterns[0].split(";")
        name = "".join(parts[2 + ("image" in self.kind) :][:1]).rstrip("]")
        return "" if HOLE in name else name


class WrittenElements:
    def __init__(self, mods: Mapping[str, Path]) -> None:
        self._elements: dict[Spot, WrittenElement] = {}
        self._forms: list[list[WrittenElement]] = []
        self._in_form: dict[str, frozenset[WrittenElement]] = {}
        self._makers_of = cache(self._find_makers)
        self.readings = [read_mod([*_shipped_files(mods[name])], name) for name in mods]
        for reading in self.readings:
            for template in reading.templates:
                made = list(dict.fromkeys(self._add(reading.name, patterns_of(template))))
                self._forms += [made] * any(each.kind == "size" for each in made)
        self._by_kind = defaultdict[str, list[WrittenElement]](list)
        for element in self._elements.values():
            self._by_kind[element.kind].append(element)

    def _add(self, mod: str, patterns: Iterable[ElementPattern]) -> Iterator[WrittenElement]:
        for pattern in patterns:
            kind, bracket, _ = pattern.text.partition("[")
            if bracket and kind in BUILT_IN:
                spot = pattern.pieces[0].spot
                spot = spot._replace(end=spot.start)
                element = self._elements.setdefault(spot, WrittenElement(mod, spot, kind))
                if (text := _REPLACED.sub(HOLE, pattern.text)) not in element.patterns:
                    element.patterns.append(text)
                yield element

    @property
    def unshown(self) -> list[WrittenElement]:
        return [each for each in self._elements.values() if not each.is_shown]

    def has_unshown(self, mod: str) -> bool:
        return any(each.mod == mod for each in self.unshown)

    def distance_to_unshown(self, form: str) -> tuple[bool, int] | None:
        """From the Lua of a form: whether that is in another file, and how many characters away.

        None if its mods have nothing left to show.
        """
        makers = [self._makers_of(node.text) for node in parse_nodes(form)]
        fewest = min(map(len, filter(None, makers)), default=0)
        surest = {each for alike in makers if len(alike) == fewest for each in alike}
        distances = (
            (True, 0)
            if it.spot.file != own.spot.file
            else (False, abs(it.spot.start - own.spot.start))
            for it in self.unshown
            for own in surest
            if it.mod == own.mod
        )
        return min(distances, default=None)

    def shown_in(self, form: str) -> frozenset[WrittenElement]:
        """The elements that may have made a part of this form."""
        if form not in self._in_form:
            texts = (node.text for node in parse_nodes(form))
            self._in_form[form] = frozenset().union(*map(self._makers_of, texts))
        return self._in_form[form]

    def see(self, form: str) -> None:
        """Takes in a form that is on screen."""
        for each in self.shown_in(form):
            each.is_shown = True

    def _find_makers(self, text: str) -> list[WrittenElement]:
        alike = self._by_kind.get(text.partition("[")[0], ())
        return [it for it in alike if any(_fits(each, text) for each in it.patterns)]

    def summary(self) -> str:
        """The share that was shown, and where the rest is. It is "" if reading found nothing."""
        total, unshown = len(self._elements), self.unshown
        if not unshown:
            return f"Saw all {counted(total, 'element')} that the Lua spells out." * bool(total)
        seen, forms = total - len(unshown), self._unshown_forms()
        share = 100 * seen // total
        text = f"Saw {seen} of the {total} elements that the Lua spells out ({share}%)."
        inside = {each for form in forms.values() for each in form}
        rest = sorted((each for each in unshown if each not in inside), key=_order)
        buttons = [each for each in rest if "button" in each.kind]
        others = [each for each in rest if "button" not in each.kind]
        parts = [
            _listed("form", sorted(forms, key=_order)),
            _listed("button", buttons),
            _listed("other element" if forms or buttons else "element", others),
        ]
        return f"{text} Never shown: {'; '.join(filter(None, parts))}."

    def _unshown_forms(self) -> dict[WrittenElement, list[WrittenElement]]:
        """By their first element. One that other forms have too is no sign that a form was seen."""

        def texts(form: list[WrittenElement]) -> set[str]:
            return {text for each in form for text in each.patterns}

        uses = Counter(
            text for each in set(map(frozenset, map(texts, self._forms))) for text in each
        )
        found = {}
        for form in self._forms:
            own = [each for each in form if all(uses[text] == 1 for text in each.patterns)]
            telling = [each for each in own if each.is_telling]
            if telling and not any(each.is_shown for each in telling):
                found[next((each for each in own if each.kind == "size"), telling[0])] = form
        return found


def _fits(pattern: str, text: str) -> bool:
    first, *rest = pattern.split(HOLE)
    at = len(first)
    if not rest or not text.startswith(first):
        return pattern == text
    for known in rest[:-1]:
        if (at := text.find(known, at)) < 0:
            return False
        at += len(known)
    return text.endswith(rest[-1], at)


def _shipped_files(mod: Path) -> Iterator[LuaFile]:
    for path in files_under(mod, [LUA]):
        if not _TESTS.search(path.relative_to(mod).as_posix()):
            with suppress(FormspecError):
                yield LuaFile(path)


def _order(element: WrittenElement) -> tuple[Path, int]:
    return element.spot.file.path, element.spot.start


def _listed(noun: str, elements: list[WrittenElement]) -> str:
    def place(each: WrittenElement) -> str:
        name = f"`{each.name}` at " if noun == "button" and each.name else ""
        return f"{name}{shortest(each.spot.file.path)}:{each.line}"

    places = list(dict.fromkeys(map(place, elements)))
    more = ", ..." * bool(places[_MOST_NAMED:])
    return f"{counted(len(elements), noun)} ({', '.join(places[:_MOST_NAMED])}{more})" * bool(
        places
    )
