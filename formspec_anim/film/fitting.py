"""--max-size: giving up frames, colours and then pixels, until a file is small enough."""

from collections.abc import Callable
from functools import partial
from math import sqrt

from formspec_anim.base.byte_sizes import in_words
from formspec_anim.base.errors import FormspecError
from formspec_anim.film.film import Cut, Reel
from formspec_anim.film.sizing import Sizing, scaled
from formspec_anim.paint.export.output import Encoded

_ALL_COLORS = 256
# The milliseconds of the shortest frame and a GIF's colours, from the least loss to the greatest.
# Shrinking comes after these: it blends pixels, and so saves few bytes until text is unreadable.
_STEPS = ((50, _ALL_COLORS), (100, _ALL_COLORS), (100, 64), (200, 64))
_LEAST_SIDE = 64  # pixels
_NEAR_ENOUGH = 1.1  # between a scale that fits and one that does not


def fitted(
    encode: Callable[[Reel, int, Sizing], Encoded],
    reel: Reel,
    sizing: Sizing,
    most: int,
    *,
    thin: bool,
    gif: bool,
) -> Encoded:
    """Encodes the reel in at most `most` bytes. It drops frames only if `thin` allows it."""
    best = encode(reel, _ALL_COLORS, sizing)
    if (full := len(best.data)) <= most:
        return best
    kept, colors = reel, _ALL_COLORS
    for shortest, fewer_colors in _STEPS:
        fewer = _thinned(reel, shortest) if thin else reel
        if len(best.data) > most and len(fewer.cuts) < len(kept.cuts):
            kept, best = fewer, encode(fewer, colors, sizing)
        if len(best.data) > most and gif and fewer_colors < colors:
            plainer = encode(kept, fewer_colors, sizing)
            if len(plainer.data) < len(best.data):
                colors, best = fewer_colors, plainer
    size = sizing.saved
    if len(best.data) > most:
        size, best = _shrunk(partial(encode, kept, colors), sizing, best, most)
    losses = [
        *[f"{len(kept.cuts):,} of its {len(reel.cuts):,} frames"] * (kept is not reel),
        *[f"only {colors} colours"] * (colors < _ALL_COLORS),
        *["{}x{} pixels, not {}x{}".format(*size, *sizing.saved)] * (size != sizing.saved),
    ]
    note = f"to fit in {in_words(most)}, it has {' and '.join(losses)}"
    return Encoded(best.data, [f"{note}; in full it takes {in_words(full)}", *best.notes])


def _thinned(reel: Reel, shortest: int) -> Reel:
    """Merges frames shorter than `shortest`. The whole length and the last frame stay."""
    cuts: list[Cut] = []
    for index, cut in enumerate(reel.cuts, 1):
        if cuts and max(cuts[-1].duration, cut.duration) < shortest:
            ops = cut.ops if index == len(reel.cuts) and len(cuts) > 1 else cuts[-1].ops
            cuts[-1] = Cut(cuts[-1].duration + cut.duration, ops)
        else:
            cuts.append(cut)
    return reel._replace(cuts=cuts)


def _shrunk(
    encode: Callable[[Sizing], Encoded], sizing: Sizing, tried: Encoded, most: int
) -> tuple[tuple[int, int], Encoded]:
    scale = too_large = sizing.saved[0] / sizing.drawn[0]
    least = min(_LEAST_SIDE / max(sizing.drawn), scale)
    while len(tried.data) > most:
        if scale <= least:
            width, height = scaled(sizing.drawn, scale).saved
            raise FormspecError(
                f"it cannot fit in {in_words(most)}: even at {width}x{height} pixels it takes "
                f"{in_words(len(tried.data))}. Give a larger --max-size, or a shorter --duration"
            )
        too_large, scale = scale, max(scale * min(sqrt(most / len(tried.data)), 0.9), least)
        # A whole scale blends no colours, and so takes far fewer bytes.
        scale = max(int(scale), 1) if too_large > 1 else scale
        tried = encode(scaled(sizing.drawn, scale))
    while scale < 1 and too_large / scale > _NEAR_ENOUGH:
        between = sqrt(scale * too_large)
        if len((larger := encode(scaled(sizing.drawn, between))).data) <= most:
            scale, tried = between, larger
        else:
            too_large = between
    return scaled(sizing.drawn, scale).saved, tried
