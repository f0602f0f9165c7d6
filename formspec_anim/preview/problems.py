"""The page's list of problems. It is what `check` says, and comes from the same code."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path, PurePath
from typing import Any

from formspec_anim.base.diagnostics import Diagnostic, locate, visible
from formspec_anim.base.errors import FormspecError
from formspec_anim.base.guard import real_path
from formspec_anim.form.form import LaidOutForm
from formspec_anim.form.layout.display import Display, media_findings
from formspec_anim.lint.batch import Batch
from formspec_anim.lint.checks import check_loaded
from formspec_anim.lint.repeats import same_line
from formspec_anim.lint.run import LintOptions, diagnose
from formspec_anim.lint.silencing import without_silenced
from formspec_anim.playing.story.story_run import StoryRun
from formspec_anim.preview.editor.structure import listed
from formspec_anim.preview.message import Json
from formspec_anim.project.config import lint_settings_for
from formspec_anim.project.forms import Forms

_MOST_DIAGNOSTICS = 500
_WORST_FIRST = ("error", "warning", "note")


class Problems:
    """Those of a file or a mod. What only the picture at hand shows is listed apart, as `seen`."""

    def __init__(
        self, path: Path, given: Mapping[str, Any], loaded: Forms | StoryRun | None = None
    ) -> None:
        """`given` holds the options that `check` would be given.

        A file that is not Lua needs no reading, so it can be given as it is `loaded` already.
        """
        given = {name: value for name, value in given.items() if name != "trace"}
        client = given.pop("client", None)
        rules = {"client": client} if client else {}
        self._lint = LintOptions(
            **{**lint_settings_for(path / "init.lua" if path.is_dir() else path), **rules},
            fixes=False,
        )
        self._failures: Iterable[FormspecError] = ()
        if loaded:
            found = check_loaded(loaded, self._lint)
            self._found = found if isinstance(loaded, Forms) else without_silenced(found)
        else:
            batch = Batch(given, rules)
            batch.check(batch.files_of([path]), [path])
            self._found, self._failures = batch.found, batch.failures.values()

    def parts(self, form: LaidOutForm | None = None, takes: Sequence[str] = ()) -> Json:
        """Each entry leads to an element of `form`, or to one of the file's other forms."""
        element = _element_finder(form) if form else lambda _: None
        numbers = {text: take for take, text in enumerate(takes)}
        entries = [{"severity": "error", "message": visible(str(each))} for each in self._failures]
        for each in _worst_first(self._found):
            entries.append(entry := _entry(each, element(each)))
            if form and each._text != form.source.text and each._text in numbers:
                entry |= {"take": numbers[each._text], "element": None}
        return {"diagnostics": entries, "seen": []}

    def of_drawn(self, form: LaidOutForm, shown: Display, takes: Sequence[str]) -> Json:
        """Adds what only drawing finds, such as an unreadable texture."""
        return self._with(self.parts(form, takes), form, self._drawing_faults(form, shown))

    def of_played(self, form: LaidOutForm, shown: Display) -> Json:
        """Adds the faults of a form that a server has sent, which reading may not foresee."""
        known, found = set(map(same_line, self._found)), diagnose(form, self._lint)
        found = [each for each in found if same_line(each) not in known]
        return self._with(self.parts(form), form, found + self._drawing_faults(form, shown))

    def _drawing_faults(self, form: LaidOutForm, shown: Display) -> list[Diagnostic]:
        found = locate(media_findings(shown), form.source)
        codes = {code for code in self._lint.codes if not code.startswith("missing-")}
        return [each for each in found if each.code in codes]

    def _with(self, parts: Json, form: LaidOutForm, more: list[Diagnostic]) -> Json:
        element, entries = _element_finder(form), parts["diagnostics"]
        reported = {(each.get("code"), each.get("element")) for each in entries}
        faulty = {each.get("element") for each in entries if each["severity"] == "error"} - {None}
        for each in _worst_first(without_silenced(more)):
            if (key := (each.code, element(each))) not in reported and key[1] not in faulty:
                reported.add(key)
                parts["seen"].append(_entry(each, key[1]))
        return parts


def _element_finder(form: LaidOutForm) -> Callable[[Diagnostic], int | None]:
    source, starts = form.source, [element.node.start for element in listed(form)]
    real = cache(lambda file: real_path(Path(file)))

    @cache
    def lines() -> dict[tuple[Path, int], list[tuple[int, int]]]:
        """The column and the number of each element that starts on a line of Lua."""
        found: dict[tuple[Path, int], list[tuple[int, int]]] = {}
        for number, each in enumerate(listed(form) if source.origin else ()):
            if source.origin and (at := source.origin(each.node.span.start)).is_exact:
                found.setdefault((real(at.file), at.line), []).append((at.column, number))
        return found

    def element(each: Diagnostic) -> int | None:
        if each._text != source.text:
            on_line = lines().get((real(each.file), each.line), ())
            before = (at for at in on_line if at[0] <= each.column)
            return max(before, default=(0, None))[1]
        in_prepend = each._finding is not None and each._finding.span.end == 0
        return max(bisect_right(starts, each.offset) - 1, 0) if starts and not in_prepend else None

    return element


def _worst_first(found: Iterable[Diagnostic]) -> list[Diagnostic]:
    return sorted(found, key=lambda each: _WORST_FIRST.index(each.severity))[:_MOST_DIAGNOSTICS]


def _entry(each: Diagnostic, element: int | None) -> Json:
    return {
        "severity": each.severity,
        "code": each.code,
        "message": visible(each.message),
        "help": visible(each.help),
        "file": PurePath(each.file).name,
        "line": each.line,
        "column": each.column,
        "element": element,
    }
