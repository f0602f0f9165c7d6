"""The mod dialect rewritten as the engine's animated_image[], with the picture unchanged."""

import re
from collections.abc import Iterator, Mapping
from itertools import count
from typing import NamedTuple

from PIL import Image

from formspec_anim.base.errors import FormspecError
from formspec_anim.base.source import Source
from formspec_anim.film.film import film_of
from formspec_anim.film.frames import still_of
from formspec_anim.film.rewrite.pieces import pieces_of
from formspec_anim.film.rewrite.strips import Strip, strips_of
from formspec_anim.form.elements.animated import ModAnimation
from formspec_anim.form.form import Environment, lay_out
from formspec_anim.form.layout.arrange import Layout
from formspec_anim.form.layout.display import display
from formspec_anim.form.layout.views import views_of
from formspec_anim.form.layout.widget import View
from formspec_anim.form.one_shot import for_old_clients
from formspec_anim.project.options import Options
from formspec_anim.syntax.escapes import escape


class Converted(NamedTuple):
    formspec: str
    strips: Mapping[str, Image.Image]  # the textures that it needs, by file name
    notes: tuple[str, ...] = ()


class _Stand(NamedTuple):
    """What stands in for one animation."""

    name: str
    strips: list[Strip]  # several for a one-shot, the lowest first


def to_engine(source: Source, environment: Environment, *, strip_files: bool = False) -> Converted:
    """Rewrites the form. Raises where the engine's element cannot give the same picture."""
    _, elements, before = lay_out(source, environment)
    pieces = list(pieces_of(elements))
    names = (name for n in count(1) if (name := f"animation_{n}") not in source.text)
    stands = {
        piece: _Stand(next(names), _strips(piece, source, environment))
        for piece in pieces
        if isinstance(piece, ModAnimation)
    }
    if not stands:
        return Converted("".join(map(str, pieces)), {})
    styles: dict[ModAnimation, str] = {}

    def written(files: Mapping[str, str]) -> str:
        return "".join(
            piece
            if isinstance(piece, str)
            else styles.get(piece, "") + _element(piece, stands[piece], files)
            for piece in pieces
        )

    def laid_out() -> Layout:
        return lay_out(source._replace(text=written({})), environment).layout

    styles.update(_clipping_styles(stands, before, laid_out()))
    _require_same_order(stands, before, laid_out(), source)
    files = _file_names(stands) if strip_files else {}
    images = {
        name: environment.client.textures.get(texture).image for texture, name in files.items()
    }
    strips = {name: image for name, image in images.items() if image}
    notes = (
        f"{_place(animation, source)}: {note}"
        for animation, stand in stands.items()
        for note in stand.strips[0].notes
    )
    return Converted(written(files), strips, tuple(notes))


def _place(animation: ModAnimation, source: Source) -> str:
    at = source.own_place(animation.node.span.start)
    return f"{at.file}:{at.line}:{at.column}"


def _refusal(animation: ModAnimation, source: Source, reason: str) -> FormspecError:
    return FormspecError(
        f"{_place(animation, source)}: cannot convert this to the engine dialect: {reason}"
    )


def _strips(animation: ModAnimation, source: Source, environment: Environment) -> list[Strip]:
    try:
        return strips_of(animation, environment.client.textures)
    except FormspecError as error:
        raise _refusal(animation, source, f"{error}; --to lua can play it") from None


def _element(animation: ModAnimation, stand: _Stand, files: Mapping[str, str]) -> str:
    place, clip = ";".join(animation.raws[:2]), animation.clip
    still = for_old_clients(place, escape(clip.texture_of(clip.frames - 1)))
    return still * (len(stand.strips) > 1) + "".join(
        f"animated_image[{place};{stand.name};{escape(files.get(strip, strip))};{frames};{step}]"
        for strip, frames, step, _ in stand.strips
    )


def _file_names(stands: Mapping[ModAnimation, _Stand]) -> dict[str, str]:
    files: dict[str, str] = {}
    for animation, stand in stands.items():
        first_file = re.split(r"\.(?:png|jpg|tga)", animation.clip.texture)[0].replace("%s", "")
        stem = re.sub(r"[^A-Za-z0-9-]+", "_", first_file).strip("_")[:100]
        for strip in stand.strips:
            names = (f"{stem}_strip{n if n > 1 else ''}.png" for n in count(1))
            files.setdefault(strip.texture, next(n for n in names if n not in files.values()))
    return files


def _pairs(
    stands: Mapping[ModAnimation, _Stand], before: list[View], after: list[View]
) -> Iterator[tuple[ModAnimation, int, int]]:
    """Each animation with its place in the drawing order, before and after."""
    was = {id(view.widget.element): index for index, view in enumerate(before)}
    now = {view.widget.name: index for index, view in reversed([*enumerate(after)])}
    for animation, stand in stands.items():
        yield animation, was[id(animation)], now[stand.name]


def _clipping_styles(
    stands: Mapping[ModAnimation, _Stand], before: Layout, after: Layout
) -> Iterator[tuple[ModAnimation, str]]:
    """The styles that make each new element clip as its image[] did: their defaults differ."""
    old, new = views_of(before, before.state), views_of(after, after.state)
    outermost = set(before.widgets)
    for animation, was, now in _pairs(stands, old, new):
        widget, rect = old[was].widget, old[was].rect
        never_cut = widget in outermost and rect.clipped(before.rect) == rect
        if widget.noclip != new[now].widget.noclip and not never_cut:
            yield animation, f"style[{stands[animation].name};noclip={str(widget.noclip).lower()}]"


def _require_same_order(
    stands: Mapping[ModAnimation, _Stand], before: Layout, after: Layout, source: Source
) -> None:
    """Raises if the drawing order changed. Below version 3 the client draws by element type."""
    old, new = views_of(before, before.state), views_of(after, after.state)

    def beneath(views: list[View], index: int) -> set[tuple[object, ...]]:
        rect = views[index].rect
        return {
            (view.rect, type(view.widget)) for view in views[:index] if view.rect.overlaps(rect)
        }

    def pixels(layout: Layout, time: int) -> bytes:
        film = film_of(display(layout, layout.state), ())
        return still_of(film, Options(time=time, full_window=True)).tobytes()

    for animation, was, now in _pairs(stands, old, new):
        times = map(animation.track.time_to, range(animation.clip.frames))
        if beneath(old, was) != beneath(new, now) and any(
            pixels(before, time) != pixels(after, time) for time in times
        ):
            raise _refusal(
                animation,
                source,
                "below formspec version 3 the client draws the engine's element under every "
                "image[] and among the buttons, which changes what covers what here. Declare "
                "formspec_version[3], with real_coordinates[false] after size[] to keep the "
                "layout; or use --to lua",
            )
