"""The public Python API. docs/reference/python.md is its manual.

What paints is imported where it is used, so that `check` and `parse` start without Pillow.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from formspec_anim.base.diagnostics import Diagnostic as Diagnostic
from formspec_anim.base.errors import FormspecError as FormspecError
from formspec_anim.base.filetypes import ENDINGS, kind_of, may_be_mod
from formspec_anim.film.film import Film
from formspec_anim.film.pipeline import load_film, write_film
from formspec_anim.form.elements import registry
from formspec_anim.form.elements.describe import parameters_of
from formspec_anim.lint.checks import check_input
from formspec_anim.lint.run import LintOptions
from formspec_anim.load import load
from formspec_anim.project.config import options_for, settings_for
from formspec_anim.project.forms import Forms
from formspec_anim.project.options import Options, PathName
from formspec_anim.syntax.form_files import read_source

if TYPE_CHECKING:
    from PIL.Image import Image


@dataclass(frozen=True)
class Element:
    """One element of a form. `start` and `end` are character offsets into the form's text."""

    name: str
    # By name, as JSON values. None if the client drops the element.
    parameters: Mapping[str, Any] | None
    text: str
    start: int
    end: int


@dataclass(frozen=True)
class Frame:
    """One picture of an animation. The times are in milliseconds."""

    image: Image
    start: int
    duration: int

    def _repr_png_(self) -> bytes | None:
        return self.image._repr_png_()


class Animation:
    """A form over time. Iterating paints one frame after another. Made by `animate`."""

    def __init__(self, film: Film, options: Options) -> None:
        from formspec_anim.film import frames

        self._film, self._options = film, options
        self._reel = frames.reel_of(film, options)

    @property
    def duration(self) -> int:
        """The length in milliseconds."""
        return sum(cut.duration for cut in self._reel.cuts)

    @property
    def loop(self) -> bool:
        return self._reel.loop

    @property
    def diagnostics(self) -> list[Diagnostic]:
        """What `formspec-anim render` would print about the form."""
        return list(self._film.diagnostics)

    @property
    def notes(self) -> list[str]:
        """What it would print about the timing, such as that loops were retimed."""
        return list(self._reel.notes)

    def __len__(self) -> int:
        return len(self._reel.cuts)

    def __iter__(self) -> Iterator[Frame]:
        from formspec_anim.film import frames

        start = 0
        for frame in frames.frames_of(self._film, self._reel, self._options):
            yield Frame(frames.enlarged(frame.image, self._options), start, frame.duration)
            start += frame.duration

    def save(self, path: PathName) -> None:
        """Write a file whose name picks the format, as `render -o` does."""
        write_film(self._film, Path(path), self._options)

    def _repr_html_(self) -> str:
        from base64 import b64encode

        from formspec_anim.film import frames

        data = b64encode(frames.encode_film(self._film, "apng", self._options)).decode()
        return f'<img src="data:image/png;base64,{data}" alt="formspec">'


def _given(form: PathName) -> str | Path:
    if not isinstance(form, str | PathLike):
        raise TypeError(f"a form is a str or a path, not {type(form).__name__}")
    if not isinstance(form, str):
        return Path(form)
    if "[" not in form and form.lower().endswith((*ENDINGS, ".txt")):
        raise FormspecError(f"a str is a formspec itself; for the file, pass Path({form!r})")
    return form


def _file(given: str | Path) -> Path | None:
    return given if isinstance(given, Path) else None


def _options(form: PathName, options: Mapping[str, Any]) -> Options:
    return options_for(_file(_given(form)), options)


def text_of(form: PathName, **options: Any) -> str:
    """The formspec that a file holds or makes. If it shows several, this is the last."""
    given = _given(form)
    if kind_of(given).is_form:
        options_for(None, options)  # refuses those that do not exist
        return given if isinstance(given, str) else read_source(given).text
    loaded = load(given, chosen := _options(form, options))
    if isinstance(loaded, Forms):
        return loaded.forms[-1].source.text
    loaded.require_playable(chosen)
    if not (shown := [shot for shot in loaded.shots if shot.showing]):
        raise FormspecError(f"{given} opens no form")
    return shown[-1].sent.source.text


def parse(form: PathName, **options: Any) -> list[Element]:
    """The elements of a formspec string, or of the file at a `Path`. No fault makes it raise.

    Of a file that shows several forms, this is the last.
    """
    elements = registry.read(text_of(form, **options))
    return [
        Element(each.node.name, parameters_of(each), each.node.text, *each.node.span)
        for each in elements
        if each.node.body is not None
    ]


def check(
    form: PathName,
    *,
    select: str | Sequence[str] = (),
    ignore: str | Sequence[str] = (),
    client: str | None = None,
    **options: Any,
) -> list[Diagnostic]:
    """The faults of a formspec string, or of the file or mod at a `Path`, in the text's order.

    `select` and `ignore` take codes and categories; `client` is the oldest to support, as "5.4".
    """
    given = _given(form)
    own = {"select": select, "ignore": ignore, "client": client}
    chosen = {name: value for name, value in own.items() if value not in (None, ())}
    if isinstance(given, Path) and may_be_mod(given):
        from formspec_anim.lint.batch import Batch

        return Batch(options, chosen).diagnostics_of(given)
    drawing, lint = settings_for(_file(given), options)
    return check_input(given, drawing, LintOptions(**{**lint, **chosen}))


def render(form: PathName, **options: Any) -> Image:
    """A still of a formspec string, or of the file at a `Path`, as an RGBA image."""
    from formspec_anim.film import frames

    chosen = _options(form, options)
    return frames.enlarged(frames.still_of(load_film(_given(form), chosen), chosen), chosen)


def animate(form: PathName, **options: Any) -> Animation:
    """The timed frames of a formspec string, or of the file at a `Path`."""
    chosen = _options(form, options)
    return Animation(load_film(_given(form), chosen), chosen)


def save(form: PathName, path: PathName, **options: Any) -> list[Diagnostic]:
    """Do what `formspec-anim render FORM -o PATH` does, and return what it would print."""
    from formspec_anim.paint.export.output import output_kind

    chosen = _options(form, options)
    output_kind(Path(path))
    film = load_film(_given(form), chosen)
    write_film(film, Path(path), chosen)
    return list(film.diagnostics)


def register_element(name: str, expand: Callable[[list[str]], str]) -> None:
    """Add a custom element that stands for plain ones.

    `expand` gets the parameters as they were written, with their escapes, and returns a formspec.
    """
    registry.register(name, expand)
