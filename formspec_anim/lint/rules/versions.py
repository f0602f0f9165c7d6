"""Features that the declared version, or the oldest client to support, does not have."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from formspec_anim.base.color import parse_color
from formspec_anim.base.files import read_bytes
from formspec_anim.base.findings import Span
from formspec_anim.form.elements.animated import ModAnimation
from formspec_anim.form.elements.custom import Macro
from formspec_anim.form.elements.header import FormspecVersion
from formspec_anim.form.elements.model import Model
from formspec_anim.form.elements.registry import SHAPES
from formspec_anim.lint.rule import HEAD, Fault, relayed, rule
from formspec_anim.lint.rules.markup import markups_of
from formspec_anim.lint.rules.textures import frames_of, textures_of
from formspec_anim.lint.styles import selectors_of, settings_of
from formspec_anim.lint.subject import Subject, Value, value_of
from formspec_anim.syntax import releases
from formspec_anim.syntax.signature import ALWAYS, NEWEST_VERSION, Since

# The engine's list of formspec versions leaves these out, and games use them under any version.
_UNVERSIONED = (
    *("model", "set_focus", "button_url", "button_url_exit", "button_key"),
    *("animated_image", "hypertext", "scrollbaroptions", "scroll_container_end"),
)
# It names styles only from this client on.
_STYLES_VERSIONED = Since(6)
_QUOTED = re.compile(r"""<[^>]*=["']""")
_NAMED_COLOR = re.compile(r"(?<![^=,:@])(?:rebeccapurple|[a-z]{3,20}#[\da-f]\b)", re.IGNORECASE)
_CENTERED = "size[8,5]style_type[label;halign=center]label[1,1;6,1;Round over]"
_OLD_CLIENT = {"client": "5.4"}


class Feature(NamedTuple):
    span: Span
    title: str
    since: Since
    versioned: bool = True  # a form that uses it is expected to declare its version


def _of_elements(subject: Subject) -> Iterator[Feature]:
    for shape, elements in subject.by_shape.items():
        newer = [(at, each) for at, each in enumerate(shape.parameters) if each.since > shape.since]
        for element in elements:
            name = element.node.name
            if (since := releases.ELEMENTS_SINCE.get(name, shape.since)) > ALWAYS:
                older = any(other.since < shape.since for other in SHAPES[name])
                sized = " with a size" * (older and name != "animated_image")
                yield Feature(
                    element.node.name_span, f"{name}[]{sized}", since, name not in _UNVERSIONED
                )
            for at, parameter in newer:
                if at < len(element.raws) and parameter.since > since:
                    value = Value(element, at, element.raws[at])
                    span = value.span if value.raw else value.within(-1, 0)
                    yield Feature(
                        span, value.title, parameter.since, name not in ("model", "bgcolor")
                    )


def _of_styles(subject: Subject) -> Iterator[Feature]:
    for name, key, _, facts in subject.shared(settings_of):
        if facts:
            since = releases.PROPERTIES_SINCE[name]
            title, versioned = f"the style property `{name}`", since >= _STYLES_VERSIONED
            yield Feature(key.stripped().span, title, since, versioned)
    for selectors in subject.shared(selectors_of).values():
        for second in selectors[1:2]:
            yield Feature(
                second.whole.span, "a list of selectors", releases.SELECTOR_LISTS_SINCE, False
            )
        for every in (each for each in selectors if each.target == "*"):
            yield Feature(every.whole.span, "the selector `*`", releases.ANY_SELECTOR_SINCE, False)
        for state in (state for each in selectors if each.works for state in each.states):
            since = releases.STATES_SINCE[state.raw]
            title = f"the style state `{state.raw}`"
            yield Feature(state.span, title, since, since >= _STYLES_VERSIONED)


def _of_textures(subject: Subject) -> Iterator[Feature]:
    for named in *subject.shared(textures_of), *frames_of(subject):
        for word in re.finditer(r"\[(\w+)", named.texture):
            if since := releases.MODIFIERS_SINCE.get(word[1]):
                span = named.span_at(word.start(), len(word[0]))
                yield Feature(span, f"the texture modifier `{word[0]}`", since, False)


def _of_models(subject: Subject) -> Iterator[Feature]:
    for model in subject.each(Model):
        if model.mesh.lower().endswith((".gltf", ".glb")):
            span = value_of(model, "mesh").span
            yield Feature(span, "a glTF mesh", releases.GLTF_SINCE, False)
            if subject.client == 10 and _jumps(subject.layout.client.media.find(model.mesh)):
                yield Feature(span, "STEP interpolation in a glTF mesh", Since(11), False)
        if len(model.frame_range) == 2 and any(n % 1 > 0 for n in model.frame_range):
            span = value_of(model, "frame_range").span
            yield Feature(
                span,
                "a frame of model[] that is not a whole number",
                releases.FRACTIONAL_FRAMES_SINCE,
            )


def _jumps(mesh: Path | None) -> bool:
    return bool(mesh and re.search(rb'"interpolation"\s*:\s*"STEP"', read_bytes(mesh)))


def _of_markup(subject: Subject) -> Iterator[Feature]:
    for markup in subject.shared(markups_of):
        for tag in (each for each in markup.document.tags if each.attributes):
            if tag.name == "action" and "url" in tag.attributes:
                yield Feature(markup.span_at(tag.offset), "`url` of <action>", Since(9), False)
            elif _QUOTED.match(markup.text, tag.offset):
                title = "a tag's value in quotes"
                yield Feature(markup.span_at(tag.offset), title, Since(9), False)


def _of_colors(subject: Subject) -> Iterator[Feature]:
    values = subject.values("color", "property", "option", "texture", "textures", "hypertext")
    for value in values + subject.values("text", holding="\x1b("):
        for color in _NAMED_COLOR.finditer(value.raw):
            span = value.within(*color.span())
            if color[0].lower().startswith("rebeccapurple"):
                yield Feature(span, "the colour `rebeccapurple`", Since(6), False)
            elif parse_color(color[0]):
                yield Feature(span, "one digit of alpha after a colour's name", Since(5), False)
    for value in subject.values("true or false or both or neither"):
        if value.raw in ("both", "neither"):
            yield Feature(value.span, f"`{value.raw}` in bgcolor[]", Since(2), False)


def _features(subject: Subject) -> list[Feature]:
    """The first use of each."""
    surveys = [_of_elements, _of_styles, _of_models]
    if subject.client is not None:  # these belong to no formspec version
        surveys += _of_textures, _of_markup, _of_colors
    every = sorted(feature for survey in surveys for feature in survey(subject))
    return sorted({feature.title: feature for feature in reversed(every)}.values())


@rule(
    "meaning",
    "warning",
    bad="formspec_version[9]" + _CENTERED,
    good="formspec_version[11]" + _CENTERED,
)
def newer_than_version(subject: Subject) -> Iterator[Fault]:
    """A feature is newer than the formspec_version[] that the form declares.

    A current client still shows it. But the version tells an older client to skip what it does not
    know, and a server compares it with a player's `formspec_version`. A form with no version is not
    reported. Features that are not in Luanti's own list of versions, such as model[], are not
    reported either.
    """
    declared = subject.layout.header.version
    if declared < 2:
        return
    for element in subject.each(FormspecVersion)[:1] if declared > NEWEST_VERSION else ():
        message = f"the newest formspec version known here is {NEWEST_VERSION}, not {declared}"
        yield Fault(element.node.span, message)
    for span, title, since, versioned in subject.shared(_features):
        refused = subject.client is not None and since.minor > subject.client
        if versioned and since.version > declared and not refused:
            message = (
                f"{title} needs Luanti 5.{since.minor}, which is newer than version {declared}"
            )
            yield Fault(span, message, f"start the form with formspec_version[{since.version}]")


@rule(
    "meaning",
    "error",
    bad=HEAD + "image[1,1;2,2;air.png;4]",
    good=HEAD + "image[1,1;2,2;air.png]",
    given=_OLD_CLIENT,
)
def newer_than_client(subject: Subject) -> Iterator[Fault]:
    """The client given with --client does not know a feature.

    It drops or ignores the element, parameter, style, colour, texture modifier, kind of mesh or tag
    attribute. Each feature is reported once, where it is first used.
    """
    if subject.client is None:
        return
    reported = set()
    for span, title, since, _ in subject.shared(_features):
        element = subject.element_at(span.start)
        if since.minor > subject.client and element not in reported:
            if span == element.node.name_span:  # then its parts need no report of their own
                reported.add(element)
            message = f"{title} needs Luanti 5.{since.minor}, so 5.{subject.client} cannot show it"
            yield Fault(span, message)


@rule(
    "animation",
    "error",
    bad=HEAD + "animated_image[1,1;2,2;dial:3,100]",
    good=HEAD + "animated_image[1,1;2,2;;air.png;4;100]",
    given=_OLD_CLIENT,
)
def mod_dialect(subject: Subject) -> Iterator[Fault]:
    """An element that only the formspec_anim mod understands.

    Unless that mod rewrites the form, the client drops its kind of animated_image[] and custom
    elements. They are reported in what a server has sent, in a node's form and in the inventory.
    In other forms they are reported only with --client.
    """
    yield from relayed(subject, "mod-dialect")
    for each in subject.each(ModAnimation, Macro) if subject.client is not None else ():
        engine = isinstance(each, ModAnimation) and (subject.client or 0) >= 2
        message = f"this {each.node.name}[] needs the formspec_anim mod; a plain client drops it"
        advice = (
            "show it with the mod that `formspec-anim mod` writes, or rewrite it with "
            f"`formspec-anim convert --to {'engine' if engine else 'lua'}`"
        )
        yield Fault(each.node.span, message, advice)
