"""field[], pwdfield[] and textarea[]."""

from formspec_anim.base.geometry import Rect, div
from formspec_anim.form.elements.buttons import PushButton
from formspec_anim.form.elements.labels import add_label
from formspec_anim.form.elements.scrollbar import attach_bar
from formspec_anim.form.elements.text_boxes import LineBox, TextBox
from formspec_anim.form.layout.builder import Builder
from formspec_anim.form.layout.element import BaseElement
from formspec_anim.form.layout.style import Style, Styles
from formspec_anim.form.layout.widget import LAST_LAYER
from formspec_anim.media.text.wrap import wrap_label
from formspec_anim.syntax.escapes import unescape
from formspec_anim.syntax.kinds import Extent, Flag, Ignored, Name, Position, Reference, Text
from formspec_anim.syntax.signature import Since

_ROW = 60  # pixels for each field of a form with no size[]


def resolved(form: Builder, element: BaseElement, parameter: str) -> str:
    """Read a parameter that may be `${key}`. The metadata's value is unescaped like any text."""
    return unescape(form.scene.resolve(element.argument(parameter).raw))


def _add_wrapped(form: Builder, element: BaseElement, label: str, rect: Rect, style: Style) -> None:
    font = form.client.fonts.get(style.face)
    text = wrap_label(form.client.styled(label), font, max(rect.width, 1))
    add_label(form, element, text, rect, style, ("start", "start"), LAST_LAYER)


def _add_caption(
    form: Builder, element: BaseElement, label: str, below: Rect, style: Style
) -> None:
    if label:
        rect = below._replace(top=below.top - form.client.font.line_height, bottom=below.top)
        _add_wrapped(form, element, label, rect, style)


def _add_field(form: Builder, element: "Field | UnplacedField", rect: Rect) -> None:
    name, client = element.name, form.client
    style = form.styles.style(name, "field")
    if name:
        text = client.plain(resolved(form, element, "default"))
        form.add(LineBox(element, rect, name, text, style, client)).label = client.plain(
            element.label
        )
        _add_caption(form, element, element.label, rect, style)
    else:
        _add_wrapped(form, element, element.label, rect, style)


class Field(BaseElement):
    """One line to type into. Without a name it is only its label."""

    names = ("field",)
    pos: Position
    size: Extent
    name: Name
    label: Text
    default: Text

    def place(self, form: Builder) -> None:
        _add_field(form, self, form.grid.field(self.pos, self.size))


class _Rows:
    def __init__(self) -> None:
        self.count = 0


class UnplacedField(BaseElement):
    """A field for a form with no size[], which then gets a Proceed button."""

    names = ("field", "textarea")
    name: Name
    label: Text
    default: Text
    unused: Ignored = ""

    def place(self, form: Builder) -> None:
        rows = form.shared(_Rows)
        if not rows.count and form.header.size is None:
            form.finishers.insert(0, lambda: self._add_proceed(form, rows.count))
        _add_field(form, self, _row(form, rows.count, 300))
        rows.count += 1

    def _add_proceed(self, form: Builder, count: int) -> None:
        x, y = form.client.window.center
        # The form grows for the button alone: fields from the fourth on stay clipped away.
        form.pane = Rect(x - 290, y - 150, x + 290, y + 120 + count * _ROW)
        shift = form.pane.left - form.rect.left, form.pane.top - form.rect.top
        rect = _row(form, count, 140).moved(*shift)
        form.parents.clear()
        button = form.add(PushButton(self, rect, "", "Proceed", Styles(), None, LAST_LAYER))
        button.noclip, button.label, button.kind = True, "Proceed", "submit"


def _row(form: Builder, index: int, width: int) -> Rect:
    corner = div(form.rect.width, 2) - width // 2, (index + 2) * _ROW
    return Rect.at(corner, (width, 2 * form.units.half_button))


class PasswordField(BaseElement):
    """A field that shows stars."""

    names = ("pwdfield",)
    pos: Position
    size: Extent
    name: Name
    label: Text

    def place(self, form: Builder) -> None:
        rect = form.grid.field(self.pos, self.size)
        style = form.styles.style(self.name, "field", "pwdfield")
        box = form.add(LineBox(self, rect, self.name, "", style, form.client))
        box.secret, box.label = True, form.client.plain(self.label)
        _add_caption(form, self, self.label, rect, style)


class TextArea(Field):
    """Wrapped lines to type into. Without a name it is read-only."""

    names = ("textarea",)

    def place(self, form: Builder) -> None:
        client, rect = form.client, form.grid.textarea(self.pos, self.size)
        label, text = self.label, client.plain(resolved(form, self, "default"))
        if not self.name and not text:
            label, text = "", client.translate(label)
        style = form.styles.style(self.name, "textarea")
        box = form.add(TextBox(self, rect, self.name, text.replace("\r\n", "\n"), style, client))
        box.label = client.plain(label)
        attach_bar(form, box, box.range_in, 3 * client.font.line_height)
        _add_caption(form, self, label, rect, style)


class FieldCloseOnEnter(BaseElement):
    """Whether Enter in a field closes the form. It draws nothing."""

    names = ("field_close_on_enter",)
    target: Reference
    enabled: Flag

    def place(self, form: Builder) -> None:
        form.input_rules.closes_on_enter[self.target] = self.enabled


class FieldEnterAfterEdit(FieldCloseOnEnter):
    """Whether editing a field on Android also presses Enter. It draws nothing."""

    names = ("field_enter_after_edit",)
    since = Since(8)

    def place(self, form: Builder) -> None:
        pass
