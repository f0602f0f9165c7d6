"""The whole pipeline, from any input to a file."""

from collections.abc import Callable
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from formspec_anim.base import guard
from formspec_anim.base.diagnostics import Diagnostic, merge_repeats, same_words
from formspec_anim.base.geometry import union
from formspec_anim.film.film import Cut, Film, Keeper, film_of, film_of_cuts, ops_at
from formspec_anim.film.showing import show, state_for
from formspec_anim.form.form import lay_out
from formspec_anim.form.layout.display import Display
from formspec_anim.lint.drawing import drawing_diagnostics
from formspec_anim.load import load, unused_options
from formspec_anim.paint.export.stream import Progress
from formspec_anim.project.forms import Forms, TimedForm
from formspec_anim.project.options import Options
from formspec_anim.schedule.changes import periods

if TYPE_CHECKING:
    from formspec_anim.playing.story.story_run import StoryRun

# A form's display, and how to find its faults. A frame that is laid out again needs only the first.
Displayed = tuple[Display, Callable[[], list[Diagnostic]]]


def load_film(given: str | Path, options: Options, progress: Progress | None = None) -> Film:
    """Any input to its forms, each form to a display list, and those to a film."""
    film = film_from(load(given, options), given, options, progress)
    return film._replace(notes=[*unused_options([given], options), *film.notes])


def film_from(
    loaded: "Forms | StoryRun",
    given: str | Path,
    options: Options,
    progress: Progress | None = None,
) -> Film:
    if not isinstance(loaded, Forms):
        from formspec_anim.film.story import story_film

        return story_film(loaded, options, progress)
    if loaded.animated:
        return film_of_forms(loaded.forms, options, _displayed, progress)
    # The form that was shown last is the one that the player sees.
    *others, last = loaded.forms
    note = f"{given} shows {len(others) + 1} forms, and this is the last; --call can choose another"
    shown, faults = _displayed(last, options)
    return film_of(shown, faults())._replace(notes=[note] if others else [])


def write_film(
    film: Film, target: Path, options: Options, progress: Progress | None = None
) -> list[str]:
    """Paints and saves it, with the snapshots that a story asks for. Returns notes for the user."""
    from formspec_anim.film.frames import save_film, snapshots_of

    if film.story and film.snapshots:
        from formspec_anim.project.permissions import folder_of_story, require_inside

        for path, _ in film.snapshots:
            require_inside(path, folder_of_story(film.story), options)
    with guard.run(film.client.media.used):
        for path, _ in film.snapshots:  # before anything is written
            guard.check(path)
    notes = [*film.notes, *save_film(film, target, options, progress)]
    for path, snapshot in snapshots_of(film):
        save_film(snapshot, path, options)
    for path in target, *(path for path, _ in film.snapshots):
        if guard.leads_elsewhere(path):
            notes.append(f"{path} leads through a link: wrote {guard.real_path(path)}")
    return notes


def _displayed(timed: TimedForm, options: Options) -> Displayed:
    form = lay_out(timed.source, timed.environment)
    shown = show(form.layout, state_for(form.layout, options), options)
    return shown, partial(drawing_diagnostics, form, shown)


def film_of_forms(
    forms: list[TimedForm],
    options: Options,
    displayed: Callable[[TimedForm, Options], Displayed],
    progress: Progress | None = None,
) -> Film:
    @lru_cache(maxsize=1)
    def display(index: int) -> Display:
        return displayed(forms[index], options)[0]

    def cut(index: int, shown: Display, time: int, duration: int) -> Cut:
        ops = keeper.kept(lambda: ops_at(shown, time), lambda: ops_at(display(index), time))
        return Cut(duration, ops)

    cuts, bounds, keeper = [], [], Keeper()
    found: list[Diagnostic] = []
    for index, timed in enumerate(forms):
        if timed.duration < 1 and index < len(forms) - 1:
            continue
        shown, faults = displayed(timed, options)
        bounds.append(shown.bounds)
        found += faults()
        # A form that is sent again starts its own animations again.
        times = periods(shown.tracks, 0, max(timed.duration, 1))
        cuts += [cut(index, shown, *each) for each in times]
        if progress:
            progress(index + 1, len(forms))
    client = forms[0].environment.client
    return film_of_cuts(cuts, client, union(bounds), merge_repeats(found, same_words))
