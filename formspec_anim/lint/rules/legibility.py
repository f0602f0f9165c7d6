"""Text that is hard to read, because of what is over it or behind it."""

import math
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from formspec_anim.base.color import Color
from formspec_anim.base.geometry import Rect, union
from formspec_anim.form.elements.header import BackgroundColor
from formspec_anim.form.elements.inventory import SlotGrid
from formspec_anim.form.layout.widget import Widget
from formspec_anim.lint.families import FIELDS, IMAGES
from formspec_anim.lint.overlaps import crossing
from formspec_anim.lint.pixels import ColorSampler, over
from formspec_anim.lint.placed import (
    PlacedWidget,
    is_control,
    is_solid_control,
    layer_of,
    placed_in,
    slots_in,
    titled,
)
from formspec_anim.lint.rule import HEAD, Fault, rule
from formspec_anim.lint.rules.covering import covered
from formspec_anim.lint.subject import Subject, read_value
from formspec_anim.lint.text_lines import TextLine, WidgetText, widget_texts
from formspec_anim.media.textures.pieces import shown

_NEXT = "button[3,0.6;1,0.8;next;>]"
_PAPER = "box[0,0;8,5;#f1e9d0ff]"
_FORGIVEN = 3  # pixels; a letter's advance is wider than its ink
_WORLD = Color(74, 106, 138)  # what `render` puts behind a form
_LEAST_RATIO = 1.8
_LEAST_TINT = 45  # in CIELAB; red on grey is as bright as the grey, and can be read
_MOST_JUDGED = 300  # texts
_MOST_BEHIND = 20  # widgets


class _Thing(NamedTuple):
    placed: PlacedWidget
    rect: Rect
    line: TextLine | None = None  # else it is a control or an image


def _things(subject: Subject) -> Iterator[list[_Thing]]:
    """The texts and controls of each layer, from back to front."""
    texts = {each.placed.view.widget: each for each in subject.shared(widget_texts)}
    layers: dict[Rect, list[_Thing]] = {}
    for placed in subject.shared(placed_in) if texts else ():
        things, view = layers.setdefault(layer_of(subject, placed), []), placed.view
        if is_solid_control(placed) or placed.kind in IMAGES:
            things += [_Thing(placed, view.clip)] * (min(view.clip.size) > 1)
        if view.widget in texts:
            things += (_Thing(placed, ink, line) for line, ink in texts[view.widget].seen())
    yield from layers.values()


def _meet(text: Rect, other: Rect) -> bool:
    shared = text.clipped(other)
    return shared.width > _FORGIVEN and shared.height * 3 > text.height


def _is_in_the_way(subject: Subject, text: _Thing, control: _Thing, *, is_above: bool) -> bool:
    """A label that lies fully on a control is there on purpose, as its caption."""
    view, ink = control.placed.view, text.rect
    if is_control(text.placed) and text.placed.kind != "checkbox":
        return False  # that is for covered-control
    is_image = control.placed.kind in IMAGES
    if is_image and not is_above:
        return False
    of_field = text.placed.kind in FIELDS and read_value(text.placed.view.widget.element, "name")
    is_caption = not of_field and view.rect.inset(-_FORGIVEN, -_FORGIVEN).covers(ink)
    if isinstance(view.widget, SlotGrid):
        return not is_caption and any(_meet(ink, slot) for slot in slots_in(view, ink))
    if is_caption and not is_above:
        return False
    pixels = subject.shared(ColorSampler)
    real = pixels.views[view.widget]
    area = ink.clipped(view.rect).moved(
        real.rect.left - view.rect.left, real.rect.top - view.rect.top
    )
    if not real.clip.covers(area):  # scrolled out of sight
        return not (is_image or view.rect.covers(ink))
    # A button that paints nothing there only takes the clicks on the text.
    colors = pixels.colors([view.widget], area)
    if colors is None:
        return not is_image
    return max(color.alpha for color in colors) > 128


def _clash(subject: Subject, below: _Thing, above: _Thing) -> tuple[_Thing, str] | None:
    """The text that is hard to read, and what it overlaps."""
    if below.placed.view.widget.element is above.placed.view.widget.element:
        return None
    text, other = (below, above) if below.line else (above, below)
    if text.line is None or not _meet(text.rect, other.rect):
        return None
    if other.line is None:
        if len(text.line.text) == 1 and not text.line.text.isalnum():
            return None  # a badge on a corner
        is_in_the_way = _is_in_the_way(subject, text, other, is_above=other is above)
        return (text, titled(other.placed.view.widget)) if is_in_the_way else None
    shift = max(abs(a - b) for a, b in zip(text.rect.corner, other.rect.corner, strict=True))
    if text.line.text == other.line.text and shift <= _FORGIVEN:
        return None  # a shadow, or bold letters
    text, other = sorted((text, other), key=lambda each: (not each.placed.is_text, each.rect.left))
    return (text, other.line.title) if other.line else None


@rule(
    "layout",
    "warning",
    bad=HEAD + "label[1.8,1;Recipe 12 of 140]" + _NEXT,
    good=HEAD + "label[0.3,1;Recipe 12 of 140]" + _NEXT,
)
def overlapping_text(subject: Subject) -> Iterator[Fault]:
    """A text overlaps another text, a control or an image.

    A label that is fully on a button or on slots is not reported. A text that is written twice to
    make a shadow is not reported either. Like clipped-text, this depends on the player's settings.
    """
    # One word is enough for two elements that lie on each other.
    known = {(a.element, b.element) for a, (b, _) in subject.shared(covered).items()}
    known |= {(b, a) for a, b in known}
    reported = set()
    for things in _things(subject):
        for first, second in crossing([each.rect for each in things]):
            a, b = (things[at].placed.view.widget.element for at in (first, second))
            if (a, b) in known or not (clash := _clash(subject, things[first], things[second])):
                continue
            (placed, _, line), other = clash
            known.add((a, b))
            if line and (span := placed.view.widget.element.node.span) not in reported:
                reported.add(span)
                message, rest = f"{line.title} runs into {other}", b if a.node.span == span else a
                yield Fault(span, message, "shorten or move one of them", other=rest.node.span)


@lru_cache(maxsize=1024)
def _lab(color: Color) -> tuple[float, float, float]:
    """The luminance of WCAG, and CIELAB's a and b."""
    r, g, b = (
        level / 3294.6 if level <= 10 else ((level / 255 + 0.055) / 1.055) ** 2.4
        for level in color[:3]
    )
    luminance = 0.2126 * r + 0.7152 * g + 0.0722 * b
    white = (
        (0.4339 * r + 0.3762 * g + 0.1899 * b),
        luminance,
        (0.0177 * r + 0.1095 * g + 0.8728 * b),
    )
    x, y, z = (t ** (1 / 3) if t > 0.008856 else 7.787 * t + 16 / 116 for t in white)
    return luminance, 500 * (x - y), 200 * (y - z)


def _is_faint(text: Color, behind: Color) -> bool:
    (one, *tint), (other, *other_tint) = _lab(over(text, behind)), _lab(behind)
    ratio = (max(one, other) + 0.05) / (min(one, other) + 0.05)
    return ratio < _LEAST_RATIO and math.dist(tint, other_tint) < _LEAST_TINT


def _patches(written: WidgetText, pixels: ColorSampler) -> Iterator[tuple[Color, str, Rect]]:
    """For each colour of a widget's text: its first words, and where it shows as the form opens."""
    view = written.placed.view
    real = pixels.views[view.widget]
    shift, clip = (real.rect.left - view.rect.left, real.rect.top - view.rect.top), real.clip
    patches: dict[Color, tuple[str, list[Rect]]] = {}
    for line, seen in written.seen() if not clip.empty else ():
        for color, text, ink in line.parts():
            if color.alpha and any(map(str.isalnum, text)):
                ink = ink.clipped(seen).moved(*shift).clipped(clip)
                patches.setdefault(color, (text, []))[1].append(ink)
    for color, (text, inks) in patches.items():
        if not (area := union(inks)).empty:
            yield color, text, area


def _behind(
    pixels: ColorSampler, clips: list[tuple[Widget, Rect]], top: Widget, area: Rect
) -> list[Color]:
    widgets = []
    for widget, clip in clips:
        if clip.overlaps(area):
            widgets.append(widget)
        if widget is top:
            break
    return (len(widgets) <= _MOST_BEHIND and pixels.colors(widgets, area)) or []


def _hex(color: Color) -> str:
    return "#" + bytes(color[:3]).hex()


@rule(
    "layout",
    "warning",
    bad=HEAD + _PAPER + "label[1,1;Page 3]",
    good=HEAD + _PAPER + "style_type[label;textcolor=#222]label[1,1;Page 3]",
)
def low_contrast(subject: Subject) -> Iterator[Fault]:
    """A text has nearly the same colour as its background.

    It is reported if the contrast ratio is below 1.8 and the hue is similar too. Each pair of
    colours is reported once. If the game's background would be behind the text and is not known,
    this is a note: name the game with --theme. Text over an item, a model or a missing texture is
    skipped.
    """
    if not (texts := subject.shared(widget_texts)):
        return
    layout, pixels, reported = subject.layout, subject.shared(ColorSampler), set()
    clips = [(widget, view.clip) for widget, view in pixels.views.items()]
    world = over(layout.window_color, _WORLD)
    pane = over(layout.form_color, world)
    known = layout.scene.prepend or not layout.header.prepend or subject.each(BackgroundColor)
    for written in texts[:_MOST_JUDGED]:
        widget = written.placed.view.widget
        for color, text, area in _patches(written, pixels):
            painted = _behind(pixels, clips, widget, area)
            ground = pane if layout.pane.overlaps(area) else world
            faint = [each for each in painted if _is_faint(color, over(each, ground))]
            if not faint or len(faint) * 2 < len(painted):
                continue
            behind = over(faint[0], ground)
            if (pair := (color, *(level // 32 for level in behind))) not in reported:
                reported.add(pair)
                yield Fault(
                    widget.element.node.span,
                    f"{shown(text.strip())} is hard to read: it is {_hex(color)} on {_hex(behind)}",
                    "change its colour, or its background",
                    severity=None if known or faint[0].alpha > 200 else "note",
                )
