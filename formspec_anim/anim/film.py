"""A form with one reference playing on it, ready to render."""

from functools import lru_cache

from formspec_anim import limits
from formspec_anim.anim.lowering import lowered, spot_named, spots_of
from formspec_anim.anim.performance import Performance, files_of
from formspec_anim.anim.player import Blend, Player
from formspec_anim.findings import Finding, Span
from formspec_anim.geometry import union
from formspec_anim.layout.display import Display
from formspec_anim.lint.drawing import drawing_diagnostics
from formspec_anim.media.library import Media
from formspec_anim.paint.ops import Instant, Op, resolve
from formspec_anim.pipeline.diagnostics import locate
from formspec_anim.pipeline.film import Film, film_of_tracks
from formspec_anim.pipeline.form import lay_out, show, state_for
from formspec_anim.pipeline.options import Options
from formspec_anim.pipeline.setting import setting_for
from formspec_anim.pipeline.source import Source
from formspec_anim.schedule.track import Track
from formspec_anim.textures.syntax import missing_file

# A form for an animation on its own, and the name of its one element.
BARE_FORM = "formspec_version[6]size[3,3]no_prepend[]animated_image[0.5,0.5;2,2;it;blank.png;1;0]"
BARE_ELEMENT = "it"
_REST = 500  # milliseconds that the element is shown for after an animation has ended


def missing_findings(performance: Performance, media: Media, span: Span) -> list[Finding]:
    """A warning if a frame or a prop is not in the media."""
    missing = [file for file in files_of(performance, media) if not file.found]
    if not missing:
        return []
    problem = missing_file(media, missing[0].name)
    more = f"; {len(missing) - 1} more of its files are missing" if missing[1:] else ""
    message = f"{missing[0].role}: {problem.message}{more}"
    return [Finding("missing-frame", "warning", message, span, problem.help)]


def film_playing(source: Source, element: str, performance: Performance, options: Options) -> Film:
    """The form of `source` with `performance` playing on the element of that name.

    `spots_of(layout)` has the names to choose from. Render the result with pipeline/frames.py.
    """
    setting = setting_for(source.file, options)
    form = lay_out(source, setting)
    spot, state = spot_named(spots_of(form.layout), element), state_for(form.layout, options)
    blends, track = _timeline(performance)

    @lru_cache(maxsize=32)
    def shown(blend: Blend) -> Display:
        text = lowered(source.text, [(spot, blend)])
        return show(lay_out(source._replace(text=text), setting).layout, state, options)

    plain = show(form.layout, state, options)

    def ops(instant: Instant) -> list[Op]:
        return resolve(shown(blends[instant[track]]).ops, instant)

    # Only props make one frame reach further than another.
    reaches = {tuple(layer.props for layer in blend.layers): blend for blend in blends}
    missing = missing_findings(performance, setting.client.media, spot.element.node.span)
    return film_of_tracks(
        (track, *plain.tracks),
        ops,
        setting.client,
        union([plain.bounds, *(shown(blend).bounds for blend in reaches.values())]),
        [*drawing_diagnostics(form, plain), *locate(missing, source)],
    )


def _timeline(performance: Performance) -> tuple[list[Blend], Track]:
    """Each look from the start to the end, or to where a loop closes after its blend."""
    (player := Player()).play(performance, 0)
    if performance.length is None:
        start, period = performance.main_start, performance.main.period
        end = start + period * max(-((start - performance.blend_in) // period), 1)
    else:
        end = performance.length + _REST * (player.blend_at(performance.length).own == 1)
    blends, durations, time = [], [], 0
    while time < end:
        blends.append(player.blend_at(time))
        limits.FRAMES.enforce(len(blends), "the animation")
        durations.append(min(player.next_change(time) or end, end) - time)
        time += durations[-1]
    return blends, Track(len(blends), tuple(durations), oneshot=performance.length is not None)
