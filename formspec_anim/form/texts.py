"""The texts that a player can read in a form."""

from formspec_anim.form.elements.fields import Field, PasswordField, UnplacedField
from formspec_anim.form.elements.labels import AreaLabel, Label, VerticalLabel
from formspec_anim.form.layout.arrange import Layout
from formspec_anim.form.layout.display import tooltips
from formspec_anim.form.layout.pen import Pen, Sheet
from formspec_anim.form.layout.state import State
from formspec_anim.form.layout.views import views_of
from formspec_anim.form.layout.widget import Drawing, Widget


def label_of(widget: Widget, layout: Layout) -> str:
    """Return the whole text of a label, however it is cut into lines."""
    if isinstance(widget, Drawing):
        if isinstance(element := widget.element, Label | AreaLabel | VerticalLabel):
            return layout.client.plain(element.text)
        if isinstance(element, Field | UnplacedField | PasswordField):
            return layout.client.plain(element.label)
    return ""


def visible_texts(layout: Layout, state: State) -> list[str]:
    """List the texts in written order, with those scrolled away. An open tooltip is last."""
    views, scrolled, labelled, texts = views_of(layout, state), set[Widget](), set[int](), []
    for view in sorted(views, key=lambda view: view.widget.order):
        widget = view.widget
        if view.clip.empty and widget not in scrolled:
            continue
        if widget.scrollbar:
            scrolled.update(widget.children)
        if not (label := label_of(widget, layout)):
            texts += widget.texts(state)
        elif id(widget.element) not in labelled:
            labelled.add(id(widget.element))
            texts.append(label)
    for view, tip in tooltips(layout, views):
        tip(view, Pen(layout.client, sheet := Sheet(), view.widget.element, layout.client.window))
        texts.append(" ".join(box.text for box in sheet.texts))
    return [text for text in texts if text.strip()]
