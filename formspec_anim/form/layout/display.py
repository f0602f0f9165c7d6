"""Turns a layout in a state into a display list."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from formspec_anim.base.color import WHITE
from formspec_anim.base.findings import Finding, Problem
from formspec_anim.base.geometry import NOWHERE, Rect, union
from formspec_anim.form.layout.arrange import Layout
from formspec_anim.form.layout.pen import Pen, Sheet
from formspec_anim.form.layout.state import State
from formspec_anim.form.layout.views import hovered, views_of
from formspec_anim.form.layout.widget import LAST_LAYER, Draw, TipArea, View
from formspec_anim.paint.ops import Animated, Fill, Op
from formspec_anim.schedule.track import Track
from formspec_anim.syntax.signature import Typed


class Display(NamedTuple):
    layout: Layout
    ops: tuple[Op | Animated, ...]
    bounds: Rect  # the form, and all that it draws outside itself
    sheet: Sheet
    tips_from: int  # the operations from here on are the focus, tooltips and a carried stack

    @property
    def tracks(self) -> tuple[Track, ...]:
        animated = [op for op in self.ops if type(op) is Animated]
        return tuple(dict.fromkeys(track for op in animated for track in op.tracks))


_Drawn = tuple[object, Sheet, Rect]  # a widget's look, what it drew then, and the bounds of that


class Drawings:
    """A cache of what each widget drew last. Between two frames, few of them change.

    It serves one form in one scene, whatever animations play on that.
    """

    def __init__(self) -> None:
        # One value, so that the preview's threads never see half of a change.
        self._last: tuple[dict[tuple[Typed, int], _Drawn], Sheet, Rect] = {}, Sheet(), NOWHERE

    def of(self, layout: Layout, views: Iterable[View]) -> tuple[Sheet, Rect]:
        """Draw the views, reusing unchanged ones. Return the sheet and its bounds."""
        (before, whole, bounds), now = self._last, {}
        for view in views:
            widget = view.widget
            key = widget.element, widget.nth
            look = view.rect, view.outer, view.growth, widget.look(view)
            if (drawn := before.get(key)) is None or drawn[0] != look:
                widget.draw(view, Pen(layout.client, sheet := Sheet(), widget.element, view.clip))
                drawn = look, sheet, union([op.bounds for op in sheet.ops])
            now[key] = drawn
        if [*now.values()] != [*before.values()]:
            whole = Sheet()
            for _, part, _ in now.values():
                whole.add(part)
            bounds = union([box for _, _, box in now.values()])
        self._last = now, whole, bounds
        return whole, bounds


def display(layout: Layout, state: State, earlier: Drawings | None = None) -> Display:
    sheet, window = Sheet(), layout.client.window
    views = views_of(layout, state)

    def pen(view: View, clip: Rect) -> Pen:
        return Pen(layout.client, sheet, view.widget.element, clip)

    seen = [view for view in views if view.widget.noclip or view.rect.overlaps(view.outer)]
    if earlier:
        reused, reach = earlier.of(layout, seen)
        sheet.add(reused)
    else:
        for view in seen:
            view.widget.draw(view, pen(view, view.clip))
        reach = union([op.bounds for op in sheet.ops])
    below = len(sheet.ops)
    for view in views if state.outlined else ():
        if view.focused and view.widget.is_tab_stop(state):
            box = view.widget.focus_box(view)
            for inset in () if box.empty else (0, 1):
                pen(view, box).frame(box.inset(inset, inset), WHITE)
    for view, tip in tooltips(layout, views):
        tip(view, pen(view, window))
    for view in views if state.carried else ():
        view.widget.draw_carried(view, pen(view, window))
    form = layout.pane.clipped(window)
    fills = Fill(window, layout.window_color), Fill(form, layout.form_color)
    ops = (*(fill for fill in fills if fill.color.alpha), *sheet.ops)
    boxes = [op.bounds for op in sheet.ops[below:]]
    return Display(layout, ops, union([form, reach, *boxes]), sheet, len(ops) - len(boxes))


def tooltips(layout: Layout, views: list[View]) -> list[tuple[View, Draw]]:
    # Of overlapping areas the first counts. An element's tooltip replaces a plain area's.
    areas: dict[bool, tuple[View, Draw | None]] = {}
    for view in views:
        widget, pointer = view.widget, view.state.pointer
        if isinstance(widget, TipArea) and pointer and view.clip.area and view.clip.holds(pointer):
            areas.setdefault(widget.rich, (view, widget.tooltip(view)))
    if under := hovered(views):
        waits = under.state.rested and under.widget.layer != LAST_LAYER
        named = layout.tooltips.get(under.widget.name) if waits else None
        if own := named or under.widget.tooltip(under):
            areas[False] = under, own
    shown = (areas[rich] for rich in (True, False) if rich in areas)
    return [(view, tip) for view, tip in shown if tip]


def translation_findings(layout: Layout) -> Iterator[Finding]:
    """Yield the faults of the translation files, placed at the first translated text."""
    if (catalog := layout.client.catalog) and catalog.problems:
        elements = (each.element for each in layout.placements)
        if first := next((each for each in elements if "\x1b(T" in "".join(each.raws)), None):
            for problem in catalog.problems:
                yield Finding(problem.code, problem.severity, problem.message, first.node.span)


def media_findings(shown: Display) -> Iterator[Finding]:
    """Yield the faults of the textures, meshes and glyphs that the display list needs."""
    sheet, client = shown.sheet, shown.layout.client
    yield from translation_findings(shown.layout)
    explained = {each.span for each in shown.layout.findings if each.code == "missing-frame"}
    problems = dict(sheet.problems)
    for texture, element in sheet.textures.items():
        for problem in client.textures.get(texture).problems:
            if not (problem.code == "missing-texture" and element.node.span in explained):
                problems.setdefault(problem._replace(offset=0), element)
    lacking: dict[Typed, str] = {}
    for char, element in sheet.missing_glyphs.items():
        lacking[element] = lacking.get(element, "") + char
    for element, chars in lacking.items():
        message = f"no font has U+{ord(chars[0]):04X} ({chars[:10]}), so it is a box or a gap"
        problems[Problem("missing-glyph", "warning", message, help=client.fonts.advice)] = element
    for problem, element in problems.items():
        span = element.node.span
        yield Finding(problem.code, problem.severity, problem.message, span, problem.help)
