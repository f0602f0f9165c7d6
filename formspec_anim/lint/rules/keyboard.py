"""Fields and the focus."""

from collections.abc import Iterator

from formspec_anim.base.edits import edited
from formspec_anim.base.findings import Edit
from formspec_anim.form.elements.fields import FieldCloseOnEnter, FieldEnterAfterEdit
from formspec_anim.form.elements.header import SetFocus
from formspec_anim.form.layout.element import Skipped
from formspec_anim.lint.families import BUTTONS, FIELDS
from formspec_anim.lint.placed import PlacedWidget, placed_in
from formspec_anim.lint.rule import HEAD, Fault, rule
from formspec_anim.lint.subject import Subject, read_value
from formspec_anim.media.textures.pieces import shown

_TITLE = "field[1,1;5,0.8;title;Title;]"
_TWO_FIELDS = _TITLE + "field[1,3;5,0.8;text;Text;]"
# A tap on any of these sends the fields too.
_SENDERS = (*BUTTONS, "checkbox", "dropdown", "tabheader", "table", "textlist", "scrollbar")


def _sends(placed: PlacedWidget) -> bool:
    widget = placed.view.widget
    if placed.kind == "hypertext":
        return "<action" in read_value(widget.element, "text")
    return placed.kind in _SENDERS and min(widget.rect.size) > 1


def _is_filled_area(placed: PlacedWidget) -> bool:
    return placed.kind == "textarea" and bool(read_value(placed.view.widget.element, "default"))


def _beside(field: PlacedWidget, button: PlacedWidget) -> bool:
    _, top, _, bottom = field.view.rect
    return (
        button.kind in BUTTONS and top < button.view.rect.bottom and button.view.rect.top < bottom
    )


@rule(
    "meaning",
    "warning",
    bad=HEAD + _TITLE,
    good=HEAD + _TITLE + "button[1,3;3,1;save;Save]",
    given={"window": "phone"},
)
def unsendable_field(subject: Subject) -> Iterator[Fault]:
    """With --window phone: only the Enter key sends a field, and a phone has none.

    On Android, the player types in a separate box, and closing that box sends nothing. A field with
    field_close_on_enter[] gets a note if there is no button beside it.
    """
    if not subject.layout.client.touch or any(each.node.text for each in subject.each(Skipped)):
        return
    placed = subject.shared(placed_in)
    senders = list(filter(_sends, placed))
    sent = {each.target for each in subject.each(FieldEnterAfterEdit) if each.enabled}
    for_enter = {each.target for each in subject.each(FieldCloseOnEnter) if not each.enabled}
    fields = [each for each in placed if each.kind in FIELDS and min(each.view.rect.size) > 1]
    # A text area that comes filled, with nothing to send it, is there to be read.
    fields = [each for each in fields if not _is_filled_area(each)]
    for field in (each for each in fields[:100] if each.view.widget.name not in ("", *sent)):
        name, span = field.view.widget.name, field.view.widget.element.node.span
        advice = "add a button" + f", or field_enter_after_edit[{name};true]" * (
            field.kind != "textarea"
        )
        if not senders and not sent:
            yield Fault(span, f"a player on a phone has no way to send {shown(name)}", advice)
            return
        if name in for_enter and not any(_beside(field, each) for each in senders):
            message = f"{shown(name)} waits for Enter, which a phone does not have"
            yield Fault(span, message, advice, severity="note")


@rule(
    "meaning",
    "warning",
    bad=HEAD + "set_focus[text]" + _TWO_FIELDS,
    good=HEAD + "set_focus[text;true]" + _TWO_FIELDS,
    given={"scene": {"metadata": {}}},
)
def ignored_focus(subject: Subject) -> Iterator[Fault]:
    """In a node's form or the inventory, the client ignores a set_focus[] that is not forced.

    Without `true`, set_focus[] works only when the name of the form changes. These forms have no
    name.
    """
    shown_as, is_node = subject.form.source.shown_as, subject.is_in_node
    unforced = [each for each in subject.each(SetFocus) if not each.force]
    if not unforced or not (is_node or shown_as == "inventory"):
        return
    without = subject.rewritten(edited(subject.text, (Edit(e.node.span, "") for e in unforced)))
    if without.layout.state.focus != subject.layout.state.focus:
        last, where = unforced[-1], "a node's form" if is_node else "the inventory"
        message = f"in {where}, {shown(last.target)} does not get the focus"
        yield Fault(last.node.span, message, f"write set_focus[{last.target};true]")
