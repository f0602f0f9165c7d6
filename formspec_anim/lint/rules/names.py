"""Names, and elements that depend on other elements."""

from collections.abc import Iterator

from formspec_anim.form.elements.buttons import Button, ImageButton, ItemImageButton
from formspec_anim.form.elements.containers import ScrollContainer
from formspec_anim.form.elements.fields import FieldCloseOnEnter, UnplacedField
from formspec_anim.form.elements.header import SetFocus
from formspec_anim.form.elements.images import Background
from formspec_anim.form.elements.inventory import InventoryList, LastListsRing, ListRing
from formspec_anim.form.elements.scrollbar import Scrollbar
from formspec_anim.form.elements.tooltips import Tooltip
from formspec_anim.form.layout.element import BaseElement, Skipped
from formspec_anim.form.layout.widget import Widget
from formspec_anim.lint.families import FIELDS
from formspec_anim.lint.rule import HEAD, Fault, rule
from formspec_anim.lint.rules.inventories import is_misspelling
from formspec_anim.lint.rules.structure import containers_are_broken
from formspec_anim.lint.subject import Subject, value_of
from formspec_anim.media.scene.items import parse_stack
from formspec_anim.media.textures.pieces import shown

_OK = "button[1,1;3,1;ok;OK]"
_SCROLLED = "scroll_container[1,1;6,3;bar;vertical]label[0,8;Far down]scroll_container_end[]"
_BAR = "scrollbar[7.2,1;0.4,3;vertical;bar;0]"
_BUTTONS = (Button, ImageButton, ItemImageButton)
# The server hears nothing from these.
_MUTE = ("animated_image", "model", "hypertip")
_USERS = {"tablecolumns": "table", "tableoptions": "table", "scrollbaroptions": "scrollbar"}


@rule(
    "meaning",
    "warning",
    bad=HEAD + "field[1,1;3,1;x;From;]field[1,3;3,1;x;To;]",
    good=HEAD + "field[1,1;3,1;from;From;]field[1,3;3,1;to;To;]",
)
def duplicate_name(subject: Subject) -> Iterator[Fault]:
    """Two elements have the same name.

    The server gets one value for each name, so it cannot tell which element sent it. Buttons may
    share a name, because only the pressed one is sent, with its label. But a name has only one
    tooltip. So two item_image_button[] with one name both show the description of the last item.
    """
    for name, elements in subject.named.items():
        heard = [each for each in elements if each.node.name not in _MUTE]
        yield from _shared_tooltips(subject, name, heard) if heard[1:] else ()
        for element in heard[1:]:
            first = heard[0]
            if isinstance(first, _BUTTONS) and isinstance(element, _BUTTONS):
                continue
            if first.node.name == element.node.name == "hypertext":
                continue  # they send the names of their actions
            message = f"an earlier {first.node.name}[] is named {shown(name)} too"
            yield Fault(value_of(element, "name").span, message, "give each its own name")
            break


def _shared_tooltips(subject: Subject, name: str, same_name: list[BaseElement]) -> Iterator[Fault]:
    buttons = [each for each in same_name if isinstance(each, ItemImageButton)]
    items = [parse_stack(each.item).name for each in buttons]
    if len(set(items)) > 1 and name not in subject.shared(_with_tooltips):
        other = next(item for item in items if item != items[-1])
        message = f"the item_image_button[] of {shown(other)} has this name too, and so its tooltip"
        yield Fault(value_of(buttons[-1], "name").span, message, "give each its own name")


def _with_tooltips(subject: Subject) -> set[str]:
    return {each.target for each in subject.each(Tooltip)}


@rule(
    "meaning", "warning", bad=HEAD + "button[1,1;3,1;quit;Go]", good=HEAD + "button[1,1;3,1;go;Go]"
)
def reserved_name(subject: Subject) -> Iterator[Fault]:
    """An element has a name that the client uses for its own fields.

    The client sends `quit` when the form closes, `try_quit` when closing is forbidden, and names
    that start with `key_` for key presses. The server cannot tell these from your element. A button
    that closes the form may be named `quit`.
    """
    for name, elements in subject.named.items():
        if name in ("quit", "try_quit") or name.startswith("key_"):
            event = "key presses" if name.startswith("key_") else "closing the form"
            for element in (each for each in elements if each.node.name not in _MUTE):
                if name == "quit" and element.node.name.endswith("_exit"):
                    continue
                message = f"the name {shown(name)} is reserved for {event}"
                yield Fault(value_of(element, "name").span, message, "choose another name")


def _misspelt_rings(subject: Subject) -> Iterator[Fault]:
    if not (rings := subject.each(ListRing)):
        return
    lists = {(e.location, e.list_name) for e in subject.expanded if isinstance(e, InventoryList)}
    unringed: dict[str, list[str]] = {}
    for location, name in sorted(lists - {(ring.location, ring.list_name) for ring in rings}):
        unringed.setdefault(location, []).append(name)
    for ring in (ring for ring in rings if (ring.location, ring.list_name) not in lists):
        name = ring.list_name
        meant = subject.nearest(name, unringed.get(ring.location, ()))
        if meant and is_misspelling(name, meant):
            message = f"no list[] shows {shown(name)}, so shift-click does not reach {shown(meant)}"
            yield Fault(value_of(ring, "list_name").span, message, f"did you mean `{meant}`?")


@rule(
    "meaning",
    "warning",
    bad=HEAD + _OK + "tooltip[okay;Go on]",
    good=HEAD + _OK + "tooltip[ok;Go on]",
)
def unbound_name(subject: Subject) -> Iterator[Fault]:
    """A tooltip, set_focus[] or a field's setting names an element that does not exist.

    It then does nothing. A label, image or box has no name, so give it a tooltip for an area. A
    listring[] is reported if its list looks like a misspelling of a visible one.
    """
    yield from _misspelt_rings(subject)
    for value in subject.values("element name"):
        element, name = value.element, value.raw
        if isinstance(element, ScrollContainer) or name in subject.dropped_words or not name:
            continue
        if name not in subject.named:
            message = f"no element is named {shown(name)}, so {element.node.name}[] does nothing"
            yield Fault(value.span, message, subject.suggestion(name, subject.named))
        elif isinstance(element, FieldCloseOnEnter):
            kinds = {each.node.name for each in subject.named[name][:20]}
            if kinds.isdisjoint(FIELDS):
                yield Fault(value.span, f"{shown(name)} is a {min(kinds)}[], and not a field")


@rule(
    "meaning",
    "warning",
    bad=HEAD + _OK + "set_focus[ok]",
    good=HEAD + "set_focus[ok]" + _OK,
)
def wrong_order(subject: Subject) -> Iterator[Fault]:
    """A setting and the element that it is for are in the wrong order.

    set_focus[], tablecolumns[], tableoptions[] and scrollbaroptions[] work only on the elements
    after them. An item_image_button[] replaces an earlier tooltip[] with the item's description.
    """
    for focus in subject.each(SetFocus):
        for target in subject.named.get(focus.target, [])[-1:]:
            if target.node.span.start < focus.node.start:
                yield _too_late(focus, target.node.name)
    tooltips = {each.target: each.node for each in subject.each(Tooltip) if each.target}
    for name, button in {each.name: each for each in subject.each(ItemImageButton)}.items():
        if name in tooltips and tooltips[name].start < button.node.start:
            message = (
                "the item_image_button[] after this tooltip replaces it with the item's tooltip"
            )
            yield Fault(tooltips[name].span, message, "move it after the item_image_button[]")
    first: dict[str, BaseElement] = {}
    last: dict[str, BaseElement] = {}
    for element in subject.elements:
        last[element.node.name] = element
        first.setdefault(element.node.name, element)
    # A later one of several may only be setting things back.
    for name, user in _USERS.items():
        if name in first and user in last and first[name].node.start > last[user].node.start:
            yield _too_late(first[name], user)


def _too_late(setting: BaseElement, user: str) -> Fault:
    message = f"{setting.node.name}[] comes after its {user}[], so it does nothing"
    return Fault(setting.node.span, message, f"move it before the {user}[]")


@rule("meaning", "warning", bad=HEAD + _SCROLLED, good=HEAD + _SCROLLED + _BAR)
def missing_scrollbar(subject: Subject) -> Iterator[Fault]:
    """A scroll_container[] cannot scroll, because its scrollbar[] is missing.

    You must add the scrollbar[] yourself, outside the container. The mouse wheel needs it too. A
    container is not reported if its scrollbar's name is empty, or if its content fits.
    """
    bars = {each.name for each in subject.expanded if isinstance(each, Scrollbar)}
    for bar, _, _, parent in () if containers_are_broken(subject) else subject.layout.placements:
        if parent and parent.scrollbar and parent.scrollbar.element is bar:
            message = "this scrollbar[] is inside its own container, so it scrolls out of sight"
            yield Fault(bar.node.span, message, "move it after the scroll_container_end[]")
    areas = {each.parent: None for each in subject.layout.placements if each.parent}
    overflowing = {area.element for area in areas if _overflows(area)}
    containers = subject.each(ScrollContainer)
    spare = sorted(bars - {each.scrollbar for each in containers})
    for element in containers:
        name = element.scrollbar
        if name and name not in bars and name not in subject.dropped_words:
            advice = subject.suggestion(name, spare)
            if spare or element in overflowing:
                message = f"no scrollbar[] is named {shown(name)}, so this container cannot scroll"
                usual = f"add scrollbar[X,Y;W,H;{element.orientation};{name};0] outside it"
                yield Fault(value_of(element, "scrollbar").span, message, advice or usual)


def _overflows(area: Widget) -> bool:
    width, height = area.rect.size
    return any(max(c.rect.right - width, c.rect.bottom - height) > 2 for c in area.children)


@rule(
    "meaning",
    "warning",
    bad=HEAD + _SCROLLED.replace("label[0,8;Far down]", "background[0,0;6,9;air.png]") + _BAR,
    good=HEAD + _SCROLLED.replace("label[0,8;Far down]", "image[0,0;6,9;air.png]") + _BAR,
)
def background_in_scroll_container(subject: Subject) -> Iterator[Fault]:
    """A background[] is inside a scroll_container[], but does not scroll.

    It belongs to the whole form. The container does not move or clip it.
    """
    for element, _, _, parent in subject.layout.placements:
        if parent and isinstance(element, Background):
            message = f"the scroll_container[] does not move or clip this {element.node.name}[]"
            yield Fault(
                element.node.span, message, "write image[], which has a `middle` parameter too"
            )


@rule("meaning", "warning", bad=HEAD + "field[who;Name;]", good=HEAD + "field[1,1;5,0.8;who;Name;]")
def unplaced_field(subject: Subject) -> Iterator[Fault]:
    """A field[] without a position is in a form with a size[].

    The client logs a warning, and puts the field at a fixed place, even on top of other elements.
    """
    for field in subject.each(UnplacedField) if subject.layout.header.size else ():
        message = f"this {field.node.name}[] has no position, but the form has a size[]"
        yield Fault(
            field.node.span, message, f"write {field.node.name}[X,Y;W,H;name;label;default]"
        )


@rule(
    "meaning",
    "error",
    bad=HEAD + "list[context;main;1,1;4,1;]listring[]",
    good=HEAD + "list[context;main;1,1;4,1;]list[current_player;main;1,3;4,1;]listring[]",
)
def listring_without_lists(subject: Subject) -> Iterator[Fault]:
    """An empty listring[] has fewer than two list[] before it.

    It means the last two lists. Without them, the client logs an error and drops it.
    """
    if rings := subject.each(LastListsRing):
        lists = [each for each in subject.expanded if isinstance(each, InventoryList | Skipped)]
        places = [each.node.span.start for each in lists if each.node.name == "list"]
        for ring in (ring for ring in rings if len(places) < 2 or ring.node.start < places[1]):
            message = "listring[] needs two list[] before it, so the client drops it"
            yield Fault(ring.node.span, message, "move it, or write listring[location;list name]")
