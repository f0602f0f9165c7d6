"""From a film to pixels and files."""

import os
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from PIL import Image

from formspec_anim.base import files, guard
from formspec_anim.base.byte_sizes import read_byte_size
from formspec_anim.base.errors import FormspecError
from formspec_anim.base.geometry import Rect
from formspec_anim.film.backdrop import backdrop_of, shaded_to
from formspec_anim.film.film import Cut, Film, Ops, Reel
from formspec_anim.film.sizing import Sizing, padded, sizing_of
from formspec_anim.paint.canvas import Canvas
from formspec_anim.paint.export.output import VIDEOS, Encoded, Kind, encode, output_kind, save
from formspec_anim.paint.export.stream import FrameStream, PaintedFrame, Progress
from formspec_anim.paint.ops import Op, Solid
from formspec_anim.paint.painter import Painter
from formspec_anim.project.options import Options
from formspec_anim.schedule.plan import STILL_DURATION

# Pixels of models, in all frames together. Fewer are drawn before a worker has helped much.
_WORTH_A_WORKER = 10 * 2**20


def area_of(film: Film, options: Options) -> Rect:
    """The part of the window that is saved."""
    is_whole = options.full_window or film.bounds.empty
    return film.area or padded(film.client.window if is_whole else film.bounds, options)


def reel_of(film: Film, options: Options, *, still: bool = False) -> Reel:
    if not options.client_support:
        return Reel([Cut(STILL_DURATION, film.fallback)], loop=False)
    if not still:
        return film.play(options.playback)
    return Reel([Cut(STILL_DURATION, partial(film.at, options.time))], loop=False)


def frames_of(film: Film, reel: Reel, options: Options) -> Iterator[PaintedFrame]:
    """Paints the reel's frames. They all share one image, which is painted over."""
    painter, first = Painter(film.client.textures, film.client.window.size), reel.cuts[0]
    area, window = area_of(film, options), film.client.window
    ops, later = shaded_to(area, window, first.ops()), reel.cuts[1:]
    moving = sum(pose.pixels_in(len(later)) for pose in painter.lacking(ops))
    canvas = Canvas(painter, ops, area, backdrop_of(options, film.client, area))
    yield PaintedFrame(canvas.image, first.duration)
    coming: Iterator[Sequence[Op]] = (shaded_to(area, window, cut.ops()) for cut in later)
    if moving > _WORTH_A_WORKER and (os.cpu_count() or 1) > 1:
        from formspec_anim.paint.ahead import drawn_ahead

        coming = drawn_ahead(coming, painter)
    for ops, cut in zip(coming, later, strict=True):
        yield PaintedFrame(canvas.image, cut.duration, canvas.show(ops))


def still_of(film: Film, options: Options) -> Image.Image:
    return next(frames_of(film, reel_of(film, options, still=True), options)).image


def enlarged(image: Image.Image, options: Options) -> Image.Image:
    """A copy of the image at the options' scale or width."""
    return sizing_of(image.size, options).image(image)


def _stream(
    film: Film, options: Options, kind: Kind, progress: Progress | None, reel: Reel, sizing: Sizing
) -> FrameStream:
    def frames() -> Iterator[PaintedFrame]:
        drawn = frames_of(film, reel, options)
        return drawn if sizing.whole else sizing.frames(drawn)  # the writers enlarge faster

    constant = options.fps is not None
    stream = FrameStream(frames, reel.loop, sizing.whole or 1, constant, len(reel.cuts), progress)
    if kind == "gif":
        return stream._replace(has_figures=any(type(op) is Solid for op in reel.cuts[0].ops()))
    if kind not in VIDEOS:
        return stream
    from formspec_anim.paint.export.video import rate_for

    return stream._replace(rate=options.fps or rate_for([cut.duration for cut in reel.cuts]))


def _encoded(
    film: Film, reel: Reel, kind: Kind, options: Options, progress: Progress | None = None
) -> Encoded:
    def encoded(reel: Reel, colors: int, sizing: Sizing) -> Encoded:
        stream = _stream(film, options, kind, progress, reel, sizing)
        return encode(kind, stream._replace(colors=colors))

    sizing = sizing_of(area_of(film, options).size, options)
    if (most := read_byte_size(options.max_size)) is None:
        return encode(kind, _stream(film, options, kind, progress, reel, sizing))
    from formspec_anim.film.fitting import fitted

    return fitted(encoded, reel, sizing, most, thin=options.fps is None, gif=kind == "gif")


def save_film(
    film: Film, target: Path, options: Options, progress: Progress | None = None
) -> list[str]:
    """Paints the film and writes it to `target`. Returns notes for the user."""
    area = area_of(film, options)
    backdrop_of(options, film.client, area)  # a bad option is the first thing to say
    kind, sizing = output_kind(target), sizing_of(area.size, options)
    reel = reel_of(film, options, still=kind == "png")
    media, language = film.client.media, film.client.language
    with guard.run(media.used):
        if options.max_size is None:
            notes = save(target, _stream(film, options, kind, progress, reel, sizing))
        elif kind == "sequence":
            raise FormspecError("--max-size is for one file, not for a sequence")
        else:
            with files.replacing(target) as file:
                data, notes = _encoded(film, reel, kind, options, progress)
                file.write(data)
    if language and not media.locale_files(language):
        notes.append(f"the media has no translation file for the language `{language}`")
    return [*reel.notes, *notes]


def snapshots_of(film: Film) -> list[tuple[Path, Film]]:
    """The stills that a story asks for, each as a film for `save_film`."""

    def still(ops: Ops) -> Film:
        return film._replace(at=lambda _: ops(), fallback=ops, snapshots=())

    return [(path, still(ops)) for path, ops in film.snapshots]


def encode_film(film: Film, kind: Kind, options: Options) -> bytes:
    return _encoded(film, reel_of(film, options, still=kind == "png"), kind, options).data
