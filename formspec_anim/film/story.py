"""A story as a film."""

from functools import lru_cache, partial

from formspec_anim.base import limits
from formspec_anim.base.diagnostics import Diagnostic
from formspec_anim.base.geometry import union
from formspec_anim.film.film import Cut, Film, Keeper, film_of_cuts, ops_at
from formspec_anim.film.showing import show
from formspec_anim.form.layout.display import Display
from formspec_anim.lint.drawing import drawing_diagnostics
from formspec_anim.paint.export.stream import Progress
from formspec_anim.paint.ops import Op
from formspec_anim.playing.story.pointer import pointer_op
from formspec_anim.playing.story.screen import Shot
from formspec_anim.playing.story.story_run import StoryRun
from formspec_anim.project.options import Options
from formspec_anim.schedule.changes import periods


def display_of(shot: Shot, options: Options) -> Display:
    sent = shot.sent
    plain = show(sent.form_with(shot.blends).layout, shot.state, options, sent.drawings)
    if not (shot.pointer_shown and (tip := shot.state.pointer)):
        return plain
    # Near the form's edge the pointer is cut off; beyond it, the picture grows.
    pointer = pointer_op(plain.layout.client, tip)
    bounds = plain.bounds if plain.bounds.holds(tip) else union([plain.bounds, pointer.bounds])
    return plain._replace(ops=(*plain.ops, pointer), bounds=bounds)


def story_film(run: StoryRun, options: Options, progress: Progress | None = None) -> Film:
    run.require_playable(options)
    _, client, filmed, snapshots, _, own = run
    shots = [*filmed, *snapshots.values()]
    keeper = Keeper()

    @lru_cache(maxsize=1)
    def shown(index: int) -> Display:
        return display_of(shots[index], options)

    def ops(index: int, time: int) -> list[Op]:
        return ops_at(shown(index), time)

    cuts: list[Cut] = []
    bounds, last, sent = set(), None, None
    diagnostics: dict[tuple[object, ...], Diagnostic] = {}
    checked: set[object] = set()
    for index, shot in enumerate(shots):
        if shot.showing:
            bounds.add(shown(index).bounds)
        # What plays is checked by the story.
        if shot.sent is not sent or not shot.blends:
            sent = shot.sent
            plain = show(sent.form.layout, shot.state, options) if shot.blends else shown(index)
            sheet = plain.sheet
            if (
                needs := (sent, *sheet.textures, *sheet.problems, *sheet.missing_glyphs)
            ) not in checked:
                checked.add(needs)
                for each in drawing_diagnostics(sent.form, plain):
                    diagnostics.setdefault((sent.source.file, each.code, each.message), each)
        for time, duration in periods(shown(index).tracks, shot.age, shot.duration):
            if (now := ops(index, time)) == last:
                cuts[-1] = cuts[-1]._replace(duration=cuts[-1].duration + duration)
            else:
                cuts.append(Cut(duration, keeper.kept(now.copy, partial(ops, index, time))))
            last = now
        limits.FRAMES.enforce(len(cuts), "the story")
        if progress:
            progress(index + 1, len(shots))
    stills = [
        (file, partial(ops, index, shot.age))
        for index, (file, shot) in enumerate(snapshots.items(), len(filmed))
    ]
    whole = union(bounds) if bounds else client.window
    film = film_of_cuts(cuts, client, whole, [*own, *diagnostics.values()])
    return film._replace(fallback=lambda: ops_at(shown(0), None), snapshots=stills, story=run.path)
