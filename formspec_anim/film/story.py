"""A story as a film."""

from collections.abc import Collection
from functools import lru_cache, partial
from typing import TYPE_CHECKING

from formspec_anim.base import limits
from formspec_anim.base.diagnostics import Diagnostic
from formspec_anim.base.geometry import Rect, union
from formspec_anim.film.film import Cut, Film, Keeper, Ops, film_of_cuts, ops_at
from formspec_anim.film.showing import show
from formspec_anim.form.layout.display import Display
from formspec_anim.lint.drawing import drawing_diagnostics
from formspec_anim.paint.export.stream import Progress
from formspec_anim.paint.ops import Op
from formspec_anim.playing.story.camera import Cues
from formspec_anim.playing.story.pointer import pointer_op
from formspec_anim.playing.story.screen import Shot
from formspec_anim.playing.story.story_run import StoryRun
from formspec_anim.project.options import Options
from formspec_anim.schedule.changes import periods

if TYPE_CHECKING:
    from formspec_anim.film.stage import StoryStage

Extent = tuple[Rect, Rect]  # all that a shot draws, and the form's own box


def display_of(shot: Shot, options: Options) -> Display:
    sent = shot.sent
    plain = show(sent.form_with(shot.blends).layout, shot.state, options, sent.drawings)
    if shot.cues.highlight:
        plain = _highlighted(plain, shot.cues.highlight)
    if not (shot.pointer_shown and (tip := shot.state.pointer)):
        return plain
    # Near the form's edge the pointer is cut off; beyond it, the picture grows.
    pointer = pointer_op(plain.layout.client, tip)
    bounds = plain.bounds if plain.bounds.holds(tip) else union([plain.bounds, pointer.bounds])
    return plain._replace(ops=(*plain.ops, pointer), bounds=bounds)


def _highlighted(shown: Display, box: Rect) -> Display:
    from formspec_anim.film.overlays import ring

    around, at = ring(shown.layout.client, box), shown.tips_from
    bounds = union([shown.bounds, *(op.bounds for op in around)])
    return shown._replace(ops=(*shown.ops[:at], *around, *shown.ops[at:]), bounds=bounds)


def has_stage(run: StoryRun) -> bool:
    """Whether the picture is more than the forms as they are."""
    cues = _cues_of(run)
    several = len({each.player for each in cues}) > 1
    return several or any(each.caption or each.zoom or each.chat for each in cues)


def extent_of(shown: Display) -> Extent:
    return shown.bounds, shown.layout.pane.clipped(shown.bounds)


def bounds_of(run: StoryRun, extents: Collection[Extent]) -> Rect:
    return union(bounds for bounds, _ in extents) if extents else run.client.window


def stage_of(run: StoryRun, extents: Collection[Extent], options: Options) -> "StoryStage":
    from formspec_anim.film.stage import StoryStage

    panes = union(pane for _, pane in extents)
    return StoryStage(run.client, bounds_of(run, extents), panes, _cues_of(run), options)


def _cues_of(run: StoryRun) -> list[Cues]:
    return [shot.cues for shot in (*run.shots, *run.snapshots.values())]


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
    cues: list[Cues] = []  # of each cut
    extents, last, sent = set[Extent](), None, None
    diagnostics: dict[tuple[object, ...], Diagnostic] = {}
    checked: set[object] = set()
    for index, shot in enumerate(shots):
        if shot.showing:
            extents.add(extent_of(shown(index)))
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
            if (now := ops(index, time)) == last and shot.cues == cues[-1]:
                cuts[-1] = cuts[-1]._replace(duration=cuts[-1].duration + duration)
            else:
                cuts.append(Cut(duration, keeper.kept(now.copy, partial(ops, index, time))))
                cues.append(shot.cues)
            last = now
        limits.FRAMES.enforce(len(cuts), "the story")
        if progress:
            progress(index + 1, len(shots))
    stage = stage_of(run, extents, options) if has_stage(run) else None

    def staged(form: Ops, cues: Cues) -> Ops:
        return (lambda: stage.around(form(), cues)) if stage else form

    stills = [
        (file, staged(partial(ops, index, shot.age), shot.cues))
        for index, (file, shot) in enumerate(snapshots.items(), len(filmed))
    ]
    cuts = [Cut(cut.duration, staged(cut.ops, each)) for cut, each in zip(cuts, cues, strict=True)]
    film = film_of_cuts(cuts, client, bounds_of(run, extents), [*own, *diagnostics.values()])
    fallback = staged(lambda: ops_at(shown(0), None), shots[0].cues)
    area = stage.area if stage else None
    return film._replace(fallback=fallback, snapshots=stills, story=run.path, area=area)
