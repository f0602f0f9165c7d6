"""What plays on an element, as plain formspec text."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from formspec_anim.base.errors import FormspecError, did_you_mean
from formspec_anim.form.elements.animated import AnimatedImage, ModAnimation
from formspec_anim.form.elements.buttons import ImageButton
from formspec_anim.form.elements.images import Image, UnscaledImage
from formspec_anim.form.form import LaidOutForm, with_texts
from formspec_anim.form.layout.arrange import Layout
from formspec_anim.form.layout.element import BaseElement
from formspec_anim.form.layout.grid import Grid
from formspec_anim.form.layout.views import views_of
from formspec_anim.form.layout.widget import LAST_LAYER, Widget
from formspec_anim.playing.animations.animator import Blend
from formspec_anim.playing.animations.performance import Performance, Prop
from formspec_anim.syntax.escapes import escape
from formspec_anim.syntax.kinds import Pair
from formspec_anim.syntax.signature import Typed

_PICTURES = (AnimatedImage, ModAnimation, Image, UnscaledImage)


class AnimationTarget(NamedTuple):
    """An element that an animation can play on, with the box that an image[] needs there."""

    element: BaseElement
    widget: Widget
    pos: Pair
    size: Pair


def spots_of(layout: Layout) -> dict[str, AnimationTarget]:
    """By name. A picture that has no name goes by its texture, as it does in style[]."""
    grids = {id(each.element): each for each in layout.placements}
    spots = {}
    for widget, *_ in views_of(layout, layout.state):
        if widget.layer != LAST_LAYER and (placed := grids.get(id(widget.element))):
            element = placed.element
            if name := widget.name or texture_of(element):
                spots[name] = AnimationTarget(element, widget, *_box(element, widget, placed.grid))
    return spots


def spot_named(spots: Mapping[str, AnimationTarget], name: str) -> AnimationTarget:
    if name not in spots:
        raise FormspecError(f"the form has no element named `{name}`{did_you_mean(name, spots)}")
    return spots[name]


def lowered(form: LaidOutForm, blends: Iterable[tuple[AnimationTarget, Blend]]) -> LaidOutForm:
    """The form with each of its spots looking as its blend says."""
    playing = ((spot, blend) for spot, blend in blends if blend.layers)
    return with_texts(
        form, {spot.element: "".join(_elements(spot, blend)) for spot, blend in playing}
    )


def rewritten(element: BaseElement, changes: Mapping[int, str]) -> str:
    """An element's text with other parameters, by their index."""
    raws = dict(enumerate(element.raws)) | dict(changes)
    return f"{element.node.name}[{';'.join(raws.values())}]"


def emit(
    performance: Performance, pos: Pair = (0, 0), size: Pair = (1, 1)
) -> tuple[str, list[str]]:
    """Text to paste into a form, in the mod dialect, and notes on what it cannot say."""
    (texture, frames, durations), clock, props = performance.main
    timing = ",".join(str(max(round(each * clock.taken / clock.played), 1)) for each in durations)
    oneshot = ";true" * clock.track.oneshot
    box = f"{_pair(pos)};{_pair(size)}"
    text = f"animated_image[{box};{escape(texture)}:{frames},{timing}{oneshot}]"
    lost = [
        key for key in ("intro", "duration", "blend_in", "blend_out") if getattr(performance, key)
    ]
    note = (
        f"one element cannot hold the {', '.join(lost)}; to keep all of it, "
        "play the animation in a story and use `convert --to lua`"
    )
    return text + "".join(_prop(pos, size, prop, 1) for prop in props), [note] if lost else []


def texture_of(element: Typed) -> str:
    if isinstance(element, ModAnimation):
        return element.clip.texture
    return element.texture if isinstance(element, AnimatedImage | Image | UnscaledImage) else ""


def _box(element: BaseElement, widget: Widget, grid: Grid) -> tuple[Pair, Pair]:
    pos: Sequence[float] = getattr(element, "pos", ())
    size: Sequence[float] = getattr(element, "size", ())
    if len(pos) == len(size) == 2:
        written = (pos[0], pos[1]), (size[0], size[1])
        if isinstance(element, _PICTURES) or grid.image(*written) == widget.rect:
            return written
    # The client truncates, so aim at the middle of each pixel.
    slot, spacing, padding, _ = grid.units
    steps, margin = ((slot, slot), 0) if grid.real else (spacing, padding)
    x, y = (
        (pixel + (0.5 if pixel >= 0 else -0.5) - margin) / step - offset
        for pixel, step, offset in zip(widget.rect.corner, steps, grid.offset, strict=True)
    )
    return (x, y), ((widget.rect.width + 0.5) / slot, (widget.rect.height + 0.5) / slot)


def _elements(spot: AnimationTarget, blend: Blend) -> Iterator[str]:
    element, _, pos, size = spot
    layers = list(blend.layers)
    if isinstance(element, ImageButton):
        # In the button's own texture, so that its label stays on top.
        textures = [_faded(layer.texture, layer.opacity) for layer in layers]
        changes = {}
        for index, own in (2, element.texture), (7, element.pressed_texture):
            if own or index == 2:
                first, *others = [_faded(own, blend.own)] * bool(own and blend.own) + textures
                changes[index] = escape(first + "".join(f"^({other})" for other in others))
        yield rewritten(element, changes)
    else:
        yield _own(element, blend.own)
        middle = element.raws[-1] if _sliced(element) else ""
        for layer in layers:
            yield _image(pos, size, _faded(layer.texture, layer.opacity), middle)
    for layer in layers:
        yield from (_prop(pos, size, prop, layer.opacity) for prop in layer.props)


def _sliced(element: BaseElement) -> bool:
    return any(each.parameter.name == "middle" for each in element.arguments())


def _own(element: BaseElement, opacity: float) -> str:
    """A picture gives way to what plays on it. Any other element stays below."""
    if not isinstance(element, _PICTURES) or opacity == 1:
        return rewritten(element, {})
    if not opacity:
        return ""
    if isinstance(element, ModAnimation):
        texture, frames, durations = element.clip
        pattern = texture if texture.count("%s") == 1 else f"{texture}_%s.png"
        timing = ",".join(map(str, (frames, *durations)))
        return rewritten(element, {2: f"{escape(_faded(pattern, opacity))}:{timing}"})
    index = [parameter.name for parameter in element.parameters].index("texture")
    return rewritten(element, {index: escape(_faded(element.texture, opacity))})


def _faded(texture: str, opacity: float) -> str:
    return texture if opacity == 1 else f"{texture}^[opacity:{round(opacity * 255)}"


def _prop(pos: Pair, size: Pair, prop: Prop, opacity: float) -> str:
    return _image((pos[0] + prop.x, pos[1] + prop.y), size, _faded(prop.turned, opacity))


def _image(pos: Pair, size: Pair, texture: str, middle: str = "") -> str:
    return f"image[{_pair(pos)};{_pair(size)};{escape(texture)}{middle and ';'}{middle}]"


def _pair(pair: Pair) -> str:
    return ",".join(f"{round(value, 5) + 0:g}" for value in pair)
