"""A parameter too many, or one too few."""

import re
from collections.abc import Iterator

from formspec_anim.base.color import parse_color
from formspec_anim.base.findings import Edit, Span
from formspec_anim.form.elements.animated import AnimatedImage
from formspec_anim.form.elements.fields import UnplacedField
from formspec_anim.form.elements.header import Size
from formspec_anim.form.elements.model import Model
from formspec_anim.form.elements.registry import SHAPES, usage
from formspec_anim.lint import trial
from formspec_anim.lint.families import FIELDS
from formspec_anim.lint.rule import HEAD, Fault, rule
from formspec_anim.lint.subject import Subject, value_of
from formspec_anim.media.textures.pieces import shown
from formspec_anim.syntax.escapes import split
from formspec_anim.syntax.tree import Node

_PAIR = re.compile(r"\s*+-?[\d.]++\s*+,\s*+-?[\d.]++\s*+")
_VALUE = re.compile(r"true|false|-?\d[\d.]*+|[\w.-]+\.png")
_MEDIA_FILE = re.compile(r"\.(png|jpe?g|tga|obj|b3d|gltf|glb|x)\b")
_MOST_EMPTY = 4


def is_value(node: Node, raw: str) -> bool:
    """Whether a piece of a body looks like a parameter of its own, and not like words."""
    word = raw.strip()
    color = (word[:1] == "#" or trial.takes(node, "color")) and parse_color(word)
    return bool(color or _VALUE.fullmatch(word) or _PAIR.fullmatch(word))


def _surpluses(node: Node) -> Iterator[Fault]:
    """Guesses at what is too much, the likeliest first."""
    raws, shapes, name = split(node.body or "", ";"), SHAPES[node.name], node.name
    advice = "write " + " or ".join(usage(name, shape) for shape in shapes)
    if shapes == [Size]:
        if raws[1:] == ["true"]:
            return  # the flag is its own, but after a comma
        advice = "write size[W,H] or size[W,H,true]"

    def fault(start: int, end: int, message: str, advice: str, certain: bool = False) -> Fault:
        """A fault whose fix removes some parameters, each with the `;` before it."""
        span = node.body_span(len(";".join(raws[:start])), len(";".join(raws[start:end])) + 1)
        marked = Span(span.start + bool(raws[start]), span.end)
        return Fault(marked, message, advice, (Edit(span, ""),), certain)

    if (
        len(raws) > 2
        and _PAIR.fullmatch(raws[1])
        and not trial.takes(node, "size", "numbers", "counts")
    ):
        yield fault(1, 2, f"{name}[] takes no size, so the client drops or misreads it", advice)
    textual = trial.takes(node, *trial.TEXT_KINDS)
    if textual and any(raw[:1] == " " for raw in raws):  # more likely a `;` in prose
        return
    most = max(shape.counts.stop for shape in shapes) - 1
    if textual or trial.takes(node, "property") or not any(s.accepts(len(raws)) for s in shapes):
        for start in reversed(range(1, len(raws))[-_MOST_EMPTY:]):
            if raws[start].strip():
                break
            message = f"this `;` starts an empty parameter, so the client drops {name}[]"
            remove = f"remove the `{';' * (len(raws) - start)}` at the end"
            yield fault(
                start,
                len(raws),
                message,
                remove + ", or write `\\;` in text" * textual,
                not textual,
            )
    if 0 < most < len(raws) and all(is_value(node, raw) for raw in raws[most:]):
        effect = "misreads" if shapes[0].uncut else "drops"
        effect = "ignores that" if shapes == [Size] else f"{effect} it"
        message = f"{name}[] has no parameter for {shown(raws[most])}, so the client {effect}"
        if name in FIELDS and raws[most] in ("true", "false"):
            advice = f"remove it; field_close_on_enter[name;{raws[most]}] says what Enter does"
        yield fault(most, len(raws), message, advice)


def surplus_in(node: Node) -> Fault | None:
    return next((each for each in _surpluses(node) if trial.fixes(node, *each.edits)), None)


@rule(
    "syntax",
    "error",
    cause=True,
    bad=HEAD + "checkbox[1,1;3,1;pvp;Fight;true]",
    good=HEAD + "checkbox[1,1;pvp;Fight;true]",
)
def surplus_parameter(subject: Subject) -> Iterator[Fault]:
    """An element has an extra parameter, so the client drops or misreads it.

    A checkbox[] or vertlabel[] has no size, and a field[] has no flag at its end. A `;` before the
    `]` starts one more parameter, which is empty.
    """
    for node in (element.node for element in subject.shared(trial.suspects)):
        if fault := surplus_in(node):
            yield fault


@rule(
    "syntax",
    "error",
    cause=True,
    bad=HEAD + "field[1,1;5,0.8;who;Name]",
    good=HEAD + "field[1,1;5,0.8;who;Name;]",
)
def missing_parameter(subject: Subject) -> Iterator[Fault]:
    """A parameter is missing, so the client reads the others wrongly.

    A field[] or textarea[] needs its default text, even an empty one. Otherwise the client reads it
    as a field with no position. An animated_image[] or model[] needs its name, which may be empty.
    """
    for field in trial.affordable(filter(trial.has_slipped, subject.each(UnplacedField))):
        node, end = field.node, field.node.body_span(len(field.node.body or ""), 0).start
        message = (
            f"{node.name}[] is missing a parameter, so the client makes it a field without a "
            f"position, named {shown(field.name)}"
        )
        advice = f"write {node.name}[X,Y;W,H;name;label;default], even if the default is empty"
        edits: tuple[Edit, ...] = (trial.insertion(end, ";" * (5 - len(field.raws))),)
        edits = edits if trial.fixes(node, *edits) else ()
        # A last text may be the label or the default.
        yield Fault(node.span, message, advice, edits, field.raws[3:] == [""])
    for each in subject.each(AnimatedImage, Model):
        name, taken = value_of(each, "name"), each.raws[3]
        shifted = (
            taken.isdigit() if isinstance(each, AnimatedImage) else "png" in taken or not taken
        )
        if shifted and _MEDIA_FILE.search(name.raw):
            yield Fault(
                name.span,
                f"{each.node.name}[] has no name, so the client takes {shown(name.raw)} for "
                f"that, and {shown(taken)} for the {each.parameters[3].name}",
                "put a name, which may be empty, and a `;` before it",
                (trial.insertion(name.span.start, ";"),),
                bool(taken) and len(each.raws) < len(each.parameters),
            )
