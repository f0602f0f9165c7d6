"""Text that is cut off."""

from collections.abc import Iterator

from formspec_anim.base.findings import Span
from formspec_anim.base.geometry import Rect
from formspec_anim.form.elements.dropdown import ComboBox
from formspec_anim.form.elements.scrollbar import Bar
from formspec_anim.lint.placed import FAR, sticks_out, worst_cut
from formspec_anim.lint.rule import HEAD, Fault, rule
from formspec_anim.lint.subject import Subject
from formspec_anim.lint.text_lines import TextLine, WidgetText, widget_texts
from formspec_anim.media.textures.pieces import shown

_ROWS = ("table", "textlist")
_PAGES = ("hypertext", "textarea")
_FORGIVEN = 2  # pixels
_ADVICE = "shorten or move it, or make more room"


def _room(written: WidgetText, line: TextLine) -> Rect:
    """What cuts a line off within its own widget. What scrolling brings into sight is not cut."""
    view, _, kind, is_text = written.placed
    left, top, right, bottom = view.rect
    room = Rect(max(left, line.box.clip.left), top, min(right, line.box.clip.right), bottom)
    if is_text:
        return room
    if kind in ("field", "pwdfield", "tabheader"):
        return room._replace(left=-FAR, right=FAR)
    if kind in (*_ROWS, *_PAGES):
        scrolls = line.box.font.line_height <= view.rect.height
        return room._replace(top=-FAR, bottom=FAR) if scrolls else room._replace(top=-FAR)
    return room


def _cut(written: WidgetText) -> Fault | None:
    view, within, kind, is_text = written.placed
    for line in written.lines:
        room, ink = _room(written, line), line.ink
        if room.covers(ink) and view.outer.covers(ink):
            continue
        cuts = [(*worst_cut(ink, room), "its box")] * (kind != "vertlabel")
        # Of a text that scrolls, only what is in its box can be cut by the form.
        if not (seen := ink if is_text else ink.clipped(view.rect)).empty:
            cuts.append((*worst_cut(seen, view.outer), within))
        pixels, side, where = max(cuts)
        if pixels > _FORGIVEN:
            message = f"{line.title} is cut off by {pixels} pixels at the {side} of {where}"
            if pixels > 2**30:  # the client's arithmetic has wrapped round
                message = f"{line.title} is wider than its box, so the client does not show it"
            advice = "rows do not wrap; shorten it, or show it in a textarea[]" * (kind in _ROWS)
            return Fault(view.widget.element.node.span, message, advice or _ADVICE)
    return None


def _cut_entry(subject: Subject, written: WidgetText) -> Fault | None:
    """The entries of a dropdown that are not selected."""
    if not isinstance(widget := written.placed.view.widget, ComboBox):
        return None
    font = subject.layout.client.font
    widest = max((entry.rstrip() for entry in widget.entries[:500]), key=font.width)
    if (pixels := font.width(widest) - written.lines[0].box.clip.width) <= _FORGIVEN:
        return None
    message = f"{shown(widest)} is cut off by {pixels} pixels at the right of its box"
    return Fault(widget.element.node.span, message, _ADVICE)


def _cramped(written: WidgetText) -> Fault | None:
    """A text to read, whose box is so low that it was not meant to scroll."""
    view, _, kind, is_text = written.placed
    bar, typed = view.widget.scrollbar, kind == "textarea" and view.widget.name
    if kind not in _PAGES or is_text or typed or not isinstance(bar, Bar):
        return None
    lines = view.rect.height / written.lines[0].box.font.line_height
    if lines >= 4 or not (hidden := bar.range_in(view.state)):
        return None
    message = f"the text is {hidden.most} pixels higher than this {kind}[], which gets a scrollbar"
    span, advice = view.widget.element.node.span, "make it higher or wider"
    return Fault(span, message, advice, severity="warning" if lines < 2 else "note")


@rule(
    "layout",
    "warning",
    bad=HEAD + "button[1,1;1,1;go;Set sail at dawn]",
    good=HEAD + "button[1,1;4,1;go;Set sail at dawn]",
)
def clipped_text(subject: Subject) -> Iterator[Fault]:
    """A text does not fit in its element or in the form, so the client cuts it off.

    Labels, buttons, rows and dropdown entries do not wrap. A hypertext[] or a read-only textarea[]
    gets a scrollbar instead. That is reported if its box is less than two lines high, and is a note
    if it is less than four. Fonts do not grow with the form, so the result depends on --window,
    --gui-scaling, --font-size and --language.
    """
    reported = set[Span]()
    for written in subject.shared(widget_texts):
        if written.placed.view.widget.element.node.span in reported:
            continue
        if sticks_out(subject, written.placed):
            continue
        fault = _cramped(written)
        if fault is None or fault.severity == "note":
            fault = _cut(written) or _cut_entry(subject, written) or fault
        if fault:
            reported.add(fault.span)
            yield fault
