"""Any input to a film. With pipeline/frames.py, this is the whole pipeline."""

from collections.abc import Callable
from functools import lru_cache, partial
from pathlib import Path

from formspec_anim.endings import STORY, WITH_TAKES, ending_of
from formspec_anim.geometry import union
from formspec_anim.layout.display import Display
from formspec_anim.lint.drawing import drawing_diagnostics
from formspec_anim.lint.origins import at_origin
from formspec_anim.paint.ops import Instant, Op, resolve
from formspec_anim.pipeline.diagnostics import Diagnostic
from formspec_anim.pipeline.film import Cut, Film, film_of, film_of_cuts
from formspec_anim.pipeline.form import Form, lay_out, show, state_for
from formspec_anim.pipeline.options import Options
from formspec_anim.pipeline.setting import Setting, setting_for
from formspec_anim.pipeline.source import Source, read_source
from formspec_anim.schedule.plan import Playback, plan


def load_film(given: str | Path, options: Options) -> Film:
    """A string is a formspec, and a path is a file whose ending says what it holds."""
    if isinstance(given, Path) and ending_of(given) == STORY:
        from formspec_anim.story.film import story_film

        return story_film(given, options)
    if isinstance(given, Path) and ending_of(given) in WITH_TAKES:
        return _film_of_takes(given, options)
    source = read_source(given) if isinstance(given, Path) else Source(given)
    return _film_of_form(source, setting_for(source.file, options), options)


def write_film(
    film: Film, target: Path, options: Options, progress: Callable[[int, int], None] | None = None
) -> list[str]:
    """Saves it with the snapshots that a story asks for. Returns notes for the user."""
    from formspec_anim.pipeline.frames import save_film, snapshots_of

    notes = [*film.notes, *save_film(film, target, options, progress)]
    for path, snapshot in snapshots_of(film):
        save_film(snapshot, path, options)
    return notes


def _stage(source: Source, setting: Setting, options: Options) -> tuple[Form, Display]:
    form = lay_out(source, setting)
    return form, show(form.layout, state_for(form.layout, options), options)


def _film_of_form(source: Source, setting: Setting, options: Options) -> Film:
    form, shown = _stage(source, setting, options)
    return film_of(shown, at_origin(drawing_diagnostics(form, shown), source))


def _film_of_takes(path: Path, options: Options) -> Film:
    from formspec_anim.pipeline.shots import takes_of

    takes, animated, _ = takes_of(path, options)
    if not animated:  # the form that was shown last is the one that the player sees
        film = _film_of_form(takes[-1].source, takes[-1].setting, options)
        note = f"{path} shows {len(takes)} forms, and this is the last; --call can choose another"
        return film._replace(notes=[note] * (len(takes) > 1))

    @lru_cache(maxsize=1)
    def staged(index: int) -> tuple[Form, Display]:
        return _stage(takes[index].source, takes[index].setting, options)

    def ops(index: int, instant: Instant) -> list[Op]:
        return resolve(staged(index)[1].ops, instant)

    cuts, bounds = [], []
    diagnostics: dict[tuple[str, str], Diagnostic] = {}
    for index, take in enumerate(takes):
        if take.duration < 1 and index < len(takes) - 1:
            continue
        form, shown = staged(index)
        bounds.append(shown.bounds)
        for each in at_origin(drawing_diagnostics(form, shown), take.source):
            diagnostics.setdefault((each.code, each.message), each)
        # A form that is sent again starts its own animations again.
        steps = plan(shown.tracks, Playback(max(take.duration, 1), loop=False)).steps
        cuts += [Cut(step.duration, partial(ops, index, step.frames)) for step in steps]
    return film_of_cuts(cuts, takes[0].setting.client, union(bounds), list(diagnostics.values()))
