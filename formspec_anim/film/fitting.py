"""--max-size: giving up frames, and then pixels, until a file is small enough."""

from collections.abc import Callable
from math import sqrt

from formspec_anim.base.byte_sizes import in_words
from formspec_anim.base.errors import FormspecError
from formspec_anim.film.film import Cut, Reel
from formspec_anim.film.sizing import Sizing, scaled
from formspec_anim.paint.export.output import Encoded

_SHORTEST_FRAMES = (50, 100)  # milliseconds; longer ones would look jerky
_LEAST_SIDE = 64  # pixels
_NEAR_ENOUGH = 1.1  # between a scale that fits and one that does not


def fitted(
    encode: Callable[[Reel, Sizing], Encoded], reel: Reel, sizing: Sizing, most: int, *, thin: bool
) -> Encoded:
    """Without `thin`, all frames stay."""
    best = encode(reel, sizing)
    if (full := len(best.data)) <= most:
        return best
    kept, losses = reel, []
    for shortest in _SHORTEST_FRAMES if thin else ():
        if len(best.data) > most and len((fewer := _thinned(reel, shortest)).cuts) < len(kept.cuts):
            kept, best = fewer, encode(fewer, sizing)
            losses = [
                f"it has {len(kept.cuts):,} of its {len(reel.cuts):,} frames, "
                f"about {1000 // shortest} a second at most"
            ]
    if len(best.data) > most:
        (width, height), best = _shrunk(lambda size: encode(kept, size), sizing, best, most)
        losses.append("it is {}x{} pixels, not {}x{}".format(width, height, *sizing.saved))
    note = f"to fit in {in_words(most)}, {', and '.join(losses)}; in full it takes {in_words(full)}"
    return Encoded(best.data, [note, *best.notes])


def _thinned(reel: Reel, shortest: int) -> Reel:
    """The length stays, and so do the last frame and each frame that is long enough."""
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
