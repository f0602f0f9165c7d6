"""A form with one reference playing on it, ready to render."""

from functools import lru_cache

from formspec_anim.base.diagnostics import locate
from formspec_anim.base.geometry import union
from formspec_anim.base.source import Source
from formspec_anim.film.film import Film, film_of_tracks
from formspec_anim.film.showing import show, state_for
from formspec_anim.form.form import lay_out
from formspec_anim.form.layout.display import Display
from formspec_anim.lint.drawing import drawing_diagnostics
from formspec_anim.paint.ops import Instant, Op, resolve
from formspec_anim.playing.animations.animator import Animator, Blend
from formspec_anim.playing.animations.performance import Performance, missing_findings
from formspec_anim.playing.animations.plain_text import lowered, spot_named, spots_of
from formspec_anim.project.environment import environment_for
from formspec_anim.project.options import Options
from formspec_anim.schedule.changes import periods
from formspec_anim.schedule.track import Track

# A form for an animation on its own, and the name of its one element.
BARE_FORM = "formspec_version[6]size[3,3]no_prepend[]animated_image[0.5,0.5;2,2;it;blank.png;1;0]"
BARE_ELEMENT = "it"
_REST = 500  # milliseconds that the element is shown for after an animation has ended


def film_playing(source: Source, element: str, performance: Performance, options: Options) -> Film:
    """The form of `source` with `performance` playing on the element of that name.

    `spots_of(layout)` has the names to choose from. Render the result with frames.py.
    """
    environment = environment_for(source.file, options)
    form = lay_out(source, environment)
    spot, state = spot_named(spots_of(form.layout), element), state_for(form.layout, options)
    blends, track = _timeline(performance)

    @lru_cache(maxsize=32)
    def shown(blend: Blend) -> Display:
        return show(lowered(form, [(spot, blend)]).layout, state, options)

    plain = show(form.layout, state, options)

    def ops(instant: Instant) -> list[Op]:
        return resolve(shown(blends[instant[track]]).ops, instant)

    # Only props make one frame reach further than another.
    reaches = {tuple(layer.props for layer in blend.layers): blend for blend in blends}
    missing = missing_findings(performance, environment.client.media, spot.element.node.span)
    return film_of_tracks(
        (track, *plain.tracks),
        ops,
        environment.client,
        union([plain.bounds, *(shown(blend).bounds for blend in reaches.values())]),
        [*drawing_diagnostics(form, plain), *locate(missing, source)],
    )


def _timeline(performance: Performance) -> tuple[list[Blend], Track]:
    """Each look from the start to the end, or to where a loop closes after its blend."""
    (animator := Animator()).play(performance, 0)
    if performance.length is None:
        start, period = performance.main_start, performance.main.period
        end = start + period * max(-((start - performance.blend_in) // period), 1)
    else:
        end = performance.length + _REST * (animator.blend_at(performance.length).own == 1)
    starts, durations = zip(*periods([animator], 0, end), strict=True)
    blends = [animator.blend_at(start) for start in starts]
    return blends, Track(len(blends), tuple(durations), oneshot=performance.length is not None)
