"""style[] and style_type[]."""

import re
from collections.abc import Iterator

from formspec_anim.base.color import parse_color
from formspec_anim.base.findings import Edit
from formspec_anim.form.elements.images import Box
from formspec_anim.form.elements.style import StyleRule
from formspec_anim.form.layout.element import BaseElement
from formspec_anim.lint import bad_values, styles
from formspec_anim.lint.bad_values import ValueCheck
from formspec_anim.lint.rule import HEAD, Fault, rule
from formspec_anim.lint.subject import Subject, Value, value_of
from formspec_anim.media.textures.pieces import shown
from formspec_anim.syntax.releases import STATES_SINCE

_OK = "button[1,1;3,1;ok;OK]"
_MOST_UNBOUND = 3
_BOX_PROPERTIES = ("colors", "bordercolors", "borderwidths")
_BOX_STYLE = "style_type[box;colors=navy;bordercolors=gold;borderwidths=3]"
# What CSS has taught people to write.
_MEANT = {"color": "textcolor", "colour": "textcolor", "background": "bgcolor", "align": "halign"}


def _font(value: Value) -> Iterator[Fault]:
    for word in value.parts():
        yield from bad_values.one_of(word, ("normal", "mono", "bold", "italic"))


def _colors(value: Value) -> Iterator[Fault]:
    if (count := len(value.parts())) not in (1, 2, 4):
        yield Fault(value.span, f"the client takes 1, 2 or 4 colours here, not {count}")


_CHECKS: dict[str, ValueCheck] = {
    "flag": bad_values.flag,
    "insets": lambda value: bad_values.numbers(value, (1, 2, 4)),
    "pair": lambda value: bad_values.numbers(value, (1, 2)),
    "font size": lambda value: bad_values.number(value.part(value.raw.startswith("*"))),
    "font": _font,
    "colors": _colors,
    "halign": lambda value: bad_values.one_of(value, ("left", "center", "right")),
    "valign": lambda value: bad_values.one_of(value, ("top", "center", "bottom")),
}


@rule(
    "syntax",
    "warning",
    bad=HEAD + "style[ok;bgcolour=red]" + _OK,
    good=HEAD + "style[ok;bgcolor=red]" + _OK,
)
def unknown_style_property(subject: Subject) -> Iterator[Fault]:
    """No style property has this name.

    The client skips the property and logs nothing.
    """
    spellings = {name.replace("_", ""): name for name in styles.PROPERTIES}
    for name, key, _, facts in subject.shared(styles.settings_of):
        if facts is None:
            same = spellings.get(re.sub(r"[-_ ]", "", name).replace("colour", "color"))
            meant = same or _MEANT.get(name) or subject.nearest(name, styles.PROPERTIES)
            span = key.stripped().span
            message = f"{shown(name)} is not a style property, so the client skips it"
            edits = (Edit(span, same),) if same else ()
            yield Fault(span, message, f"did you mean `{meant}`?" if meant else "", edits)


@rule(
    "syntax",
    "warning",
    bad=HEAD + "style[ok;font=fat]" + _OK,
    good=HEAD + "style[ok;font=bold]" + _OK,
)
def bad_style_value(subject: Subject) -> Iterator[Fault]:
    """A style property has a value that the client cannot read.

    The property keeps its default, or becomes 0 or false.
    """
    for name, _, value, facts in subject.shared(styles.settings_of):
        if facts and value.raw and facts.kind in _CHECKS:
            for fault in _CHECKS[facts.kind](value._replace(label=f"`{name}`")):
                yield fault._replace(severity=None)


@rule(
    "meaning",
    "warning",
    bad=HEAD + "style[ok:hover;bgcolor=red]" + _OK,
    good=HEAD + "style[ok:hovered;bgcolor=red]" + _OK,
)
def unknown_style_state(subject: Subject) -> Iterator[Fault]:
    """A style has a state that does not exist, so the client skips it.

    The states are `default`, `hovered`, `pressed` and `focused`. The client reads everything after
    a `:` as states. So an element with a `:` in its name cannot be styled by name.
    """
    for selectors in subject.shared(styles.selectors_of).values():
        for whole, _, states in (each for each in selectors if not each.works):
            state = next(each for each in states if each.raw not in STATES_SINCE)
            message = f"{shown(state.raw)} is not a style state, so the client skips this selector"
            if whole.raw in subject.named or whole.raw.rpartition(":")[0] in subject.named:
                advice = "a `:` starts the states; give the element a name without one"
            else:
                advice = subject.suggestion(state.raw, STATES_SINCE)
            yield Fault(whole.span, message, advice or f"the states are {', '.join(STATES_SINCE)}")


@rule(
    "meaning",
    "warning",
    bad=HEAD + "style[okay;bgcolor=red]" + _OK,
    good=HEAD + "style[ok;bgcolor=red]" + _OK,
)
def unbound_style(subject: Subject) -> Iterator[Fault]:
    """A style names an element or a type that does not exist.

    style[] takes names, and style_type[] takes types. Mods often share styles between forms. So a
    style[] with several names is not reported if one of them exists. Nothing is reported if a form
    has more than three such styles.
    """
    unbound: list[styles.WrittenSelector] = []
    for selectors in subject.shared(styles.selectors_of).values():
        working = [each for each in selectors if each.works]
        for whole, target, _ in (each for each in working if each.by_type):
            if target not in styles.TYPES and target != "*":
                advice = f"write style[] for the name `{target}`" * (target in subject.named)
                message = f"{shown(target)} is not a type that style_type[] can style"
                yield Fault(whole.span, message, advice or subject.suggestion(target, styles.TYPES))
        if not working or working[0].by_type or len(working) < len(selectors):
            continue
        known = (
            each.target in ("*", "")
            or each.target in subject.dropped_words
            or styles.reached(subject, each)
            for each in working
        )
        if not any(known):
            unbound.append(working[0])
    shared = len({each.target for each in unbound}) > _MOST_UNBOUND
    for whole, target, _ in (each for each in unbound if each.target in styles.TYPES or not shared):
        advice = f"write style_type[] for the type `{target}`" * (target in styles.TYPES)
        message = f"no element is named {shown(target)}, so this style does nothing"
        yield Fault(whole.span, message, advice or subject.suggestion(target, subject.named))


@rule(
    "meaning",
    "warning",
    bad=HEAD + _OK + "style[ok;bgcolor=red]",
    good=HEAD + "style[ok;bgcolor=red]" + _OK,
)
def style_too_late(subject: Subject) -> Iterator[Fault]:
    """A style comes after the elements that it is for.

    A style works only on the elements after it. A style that undoes an earlier one is not reported.
    """
    if not subject.shared(styles.selectors_of):
        return
    earlier: set[tuple[bool, str, str]] = set()
    last = max(
        (each[-1].node.span.start for each in subject.shared(styles.targets_of).values()), default=0
    )
    for style, selectors in subject.shared(styles.selectors_of).items():
        assert isinstance(style, StyleRule)
        names = {name for name, _ in style.properties} & styles.PROPERTIES.keys()
        keys = {(each.by_type, each.target, name) for each in selectors for name in names}
        resets = not earlier.isdisjoint(keys) or not any(value for _, value in style.properties)
        earlier |= keys
        lasts = [found[-1] for each in selectors if (found := styles.reached(subject, each))]
        places = [each.node.span.start for each in lasts if each.node.name != "hypertip"]
        places += [last] * any(each.target == "*" and last for each in selectors)
        if places and max(places) < style.node.start and not resets:
            what = subject.element_at(max(places)).node.name
            message = f"this style comes after the {what}[] that it is for, so it does nothing"
            yield Fault(style.node.span, message, f"move it before the {what}[]")


@rule(
    "meaning",
    "warning",
    bad=HEAD + "style_type[label;bgcolor=red]label[1,1;Hi]",
    good=HEAD + "style_type[label;textcolor=red]label[1,1;Hi]",
)
def ineffective_style(subject: Subject) -> Iterator[Fault]:
    """A style has a property or a state that does nothing to its elements.

    Each type of element uses only some properties, and only buttons have states.
    """
    styled = subject.shared(styles.types_styled)
    for style, selectors in subject.shared(styles.selectors_of).items():
        types = styled(style)
        stateful = all(s.works and any(t.raw != "default" for t in s.states) for s in selectors)
        if stateful and types.isdisjoint(styles.BUTTONS):
            message = f"{min(types)}[] has no states, so this style does nothing"
            yield Fault(selectors[0].whole.span, message, "only buttons have states")
    for setting in subject.shared(styles.settings_of):
        name, key, value, facts = setting
        if facts and value.raw and not styles.is_heeded(subject, setting):
            types = styled(key.element)
            used = (each for each, other in styles.PROPERTIES.items() if min(types) in other.types)
            message = f"`{name}` does nothing to {min(types)}[]"
            yield Fault(key.stripped().span, message, f"it uses {', '.join(used)}")


@rule(
    "meaning",
    "warning",
    bad=HEAD + _BOX_STYLE + "box[1,1;4,2;navy]",
    good=HEAD + _BOX_STYLE + "box[1,1;4,2;]",
)
def box_color_hides_style(subject: Subject) -> Iterator[Fault]:
    """A box[] has a colour of its own, so the client ignores its style.

    `colors`, `bordercolors` and `borderwidths` work only on a box whose colour is empty. A coloured
    box is not reported if an earlier box has used the style.
    """
    unused: dict[str, str] = {}
    first: Box | None = None
    for element in *subject.each(StyleRule, Box), None:
        if isinstance(element, Box):
            if not parse_color(element.color):
                unused, first = {}, None
            elif unused and first is None:
                first = element
            continue
        changes = {} if element is None else _box_settings(element)
        if first and (changes or element is None):
            message = f"this box has a colour, so the client ignores its style's `{min(unused)}`"
            advice = "leave the colour empty, and set `colors` in the style"
            yield Fault(value_of(first, "color").span, message, advice)
            unused, first = {}, None
        unused = {name: value for name, value in (unused | changes).items() if value}


def _box_settings(style: BaseElement) -> dict[str, str]:
    assert isinstance(style, StyleRule)
    if style.node.name != "style_type" or all(each.target != "box" for each in style.selectors):
        return {}
    return {name: value for name, value in style.properties if name in _BOX_PROPERTIES}
