"""A story as a film."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from pathlib import Path

from formspec_anim import limits
from formspec_anim.errors import FormspecError
from formspec_anim.files import read_text
from formspec_anim.geometry import union
from formspec_anim.layout.display import Display
from formspec_anim.lint.drawing import drawing_diagnostics
from formspec_anim.paint.ops import Op
from formspec_anim.pipeline.diagnostics import Diagnostic
from formspec_anim.pipeline.film import Cut, Film, fallback_ops, film_of_cuts, ops_at
from formspec_anim.pipeline.form import show
from formspec_anim.pipeline.options import Options
from formspec_anim.schedule.track import Track
from formspec_anim.story.director import act
from formspec_anim.story.pages import inputs_of
from formspec_anim.story.pointer import pointer_op
from formspec_anim.story.script import read_steps
from formspec_anim.story.stage import Shot


def story_inputs(path: Path) -> list[Path]:
    """The story, and the forms, scenes and libraries that it reads. Its steps may be faulty."""
    return inputs_of(path, read_steps(read_text(path))[0])


def periods(shot: Shot, tracks: Sequence[Track]) -> Iterator[tuple[int, int]]:
    """A shot cut where the form's own animations change: each piece's time in them, and length."""
    time = shot.start - shot.opened
    end, count = time + shot.duration, 0
    while time < end:
        limits.FRAMES.enforce(count := count + 1, "the story")
        later = min([end, *filter(None, (track.next_change(time) for track in tracks))])
        yield time, later - time
        time = later


def display_of(shot: Shot, options: Options) -> Display:
    plain = show(shot.page.form_with(shot.blends).layout, shot.state, options)
    if not (shot.pointer_shown and (tip := shot.state.pointer)):
        return plain
    # Near the form's edge the pointer is cut off; beyond it, the picture grows.
    pointer = pointer_op(plain.layout.client, tip)
    bounds = plain.bounds if plain.bounds.holds(tip) else union([plain.bounds, pointer.bounds])
    return plain._replace(ops=(*plain.ops, pointer), bounds=bounds)


def story_film(path: Path, options: Options) -> Film:
    client, filmed, snapshots, _, own = act(path, options)
    shots = [*filmed, *snapshots.values()]

    @lru_cache(maxsize=1)
    def shown(index: int) -> Display:
        return display_of(shots[index], options)

    def ops(index: int, time: int) -> Sequence[Op]:
        return ops_at(shown(index), time)

    cuts: list[Cut] = []
    bounds, last, page = set(), None, None
    diagnostics: dict[tuple[object, ...], Diagnostic] = {}
    checked: set[object] = set()
    for index, shot in enumerate(shots):
        bounds.add(shown(index).bounds)
        # What plays is checked by the story, and would shift the places in the form's text.
        if shot.page is not page or not shot.blends:
            page = shot.page
            plain = show(page.form.layout, shot.state, options) if shot.blends else shown(index)
            sheet = plain.sheet
            if (
                needs := (page, *sheet.textures, *sheet.problems, *sheet.missing_glyphs)
            ) not in checked:
                checked.add(needs)
                for each in drawing_diagnostics(page.form, plain):
                    diagnostics.setdefault((page.source.file, each.code, each.message), each)
        for time, duration in periods(shot, shown(index).tracks):
            if (now := ops(index, time)) == last:
                cuts[-1] = cuts[-1]._replace(duration=cuts[-1].duration + duration)
            else:
                cuts.append(Cut(duration, partial(ops, index, time)))
            last = now
        limits.FRAMES.enforce(len(cuts), "the story")
    used = {file.resolve() for file in client.media.used} if snapshots else set()
    for file in snapshots:
        if file.resolve() in used:
            raise FormspecError(f"{path}: the snapshot {file} would replace a texture in use")
    stills = [
        (file, partial(ops, index, shot.start - shot.opened))
        for index, (file, shot) in enumerate(snapshots.items(), len(filmed))
    ]
    film = film_of_cuts(cuts, client, union(bounds), [*own, *diagnostics.values()])
    return film._replace(fallback=lambda: fallback_ops(shown(0)), snapshots=stills)
