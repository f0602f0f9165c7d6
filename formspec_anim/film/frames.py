"""From a film to pixels and files."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from PIL import Image

from formspec_anim.base import guard, limits
from formspec_anim.base.color import CLEAR, Color, parse_color
from formspec_anim.base.errors import FormspecError
from formspec_anim.base.geometry import Rect
from formspec_anim.film.film import Cut, Film, Ops, Reel
from formspec_anim.inputs.options import Options
from formspec_anim.paint.canvas import Canvas
from formspec_anim.paint.export.output import Kind, encode, output_kind, save
from formspec_anim.paint.export.stream import Frame, Progress
from formspec_anim.paint.painter import Painter
from formspec_anim.schedule.plan import STILL_DURATION


def area_of(film: Film, options: Options) -> Rect:
    """The part of the window that is saved."""
    return film.client.window if options.full_window or film.bounds.empty else film.bounds


def backdrop_of(options: Options) -> Color:
    if options.backdrop == "none":
        return CLEAR
    if (color := parse_color(options.backdrop)) is None:
        raise FormspecError(
            f"the backdrop must be a colour such as #4a6a8a or navy, or `none`, "
            f"not `{options.backdrop}`"
        )
    return color


def reel_of(film: Film, options: Options, *, still: bool = False) -> Reel:
    if not options.client_support:
        return Reel([Cut(STILL_DURATION, film.fallback)], loop=False)
    if not still:
        return film.play(options.playback)
    return Reel([Cut(STILL_DURATION, partial(film.at, options.time))], loop=False)


def frames_of(film: Film, reel: Reel, options: Options) -> Iterator[Frame]:
    """Each frame has the same image, painted over."""
    painter, first = Painter(film.client.textures, film.client.window.size), reel.cuts[0]
    canvas = Canvas(painter, first.ops(), area_of(film, options), backdrop_of(options))
    yield Frame(canvas.image, first.duration)
    for cut in reel.cuts[1:]:
        yield Frame(canvas.image, cut.duration, canvas.show(cut.ops()))


def still_of(film: Film, options: Options) -> Image.Image:
    return next(frames_of(film, reel_of(film, options, still=True), options)).image


def enlarged(image: Image.Image, options: Options) -> Image.Image:
    """A copy at the options' scale."""
    scale = options.scale
    limits.OUTPUT_PIXELS.enforce(image.width * image.height * scale**2, "the picture")
    return image.resize((image.width * scale, image.height * scale), Image.Resampling.NEAREST)


def save_film(
    film: Film, target: Path, options: Options, progress: Progress | None = None
) -> list[str]:
    """Returns notes for the user."""
    backdrop_of(options)  # a bad option is the first thing to say
    reel = reel_of(film, options, still=output_kind(target) == "png")
    media, language = film.client.media, film.client.language
    with guard.run(media.used):
        notes = save(
            target,
            partial(frames_of, film, reel, options),
            loop=reel.loop,
            scale=options.scale,
            total=len(reel.cuts),
            progress=progress,
            keep_repeats=options.fps is not None,
        )
    if language and not media.locale_files(language):
        notes.append(f"the media has no translation file for the language `{language}`")
    return [*reel.notes, *notes]


def snapshots_of(film: Film) -> list[tuple[Path, Film]]:
    """The stills that a story asks for, each as a film for `save_film`."""

    def still(ops: Ops) -> Film:
        return film._replace(at=lambda _: ops(), fallback=ops, snapshots=())

    return [(path, still(ops)) for path, ops in film.snapshots]


def encode_film(film: Film, kind: Kind, options: Options) -> bytes:
    reel = reel_of(film, options, still=kind == "png")
    frames, keep_repeats = partial(frames_of, film, reel, options), options.fps is not None
    return encode(kind, frames, loop=reel.loop, scale=options.scale, keep_repeats=keep_repeats)
