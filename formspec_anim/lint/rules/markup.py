"""The markup of hypertext[] and hypertip[]."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cached_property

from formspec_anim.base.color import parse_color
from formspec_anim.base.findings import Span
from formspec_anim.lint.bad_values import URL_SCHEMES
from formspec_anim.lint.rule import HEAD, Fault, rule
from formspec_anim.lint.subject import Subject, Value
from formspec_anim.media.text.markup import BUILT_IN_TAGS, Document, Tag
from formspec_anim.media.text.translate import translate
from formspec_anim.media.textures.pieces import shown
from formspec_anim.syntax.escapes import unescape

_STYLE = ("color", "hovercolor", "size", "font", "bold", "italic", "underline")
_ATTRIBUTES = {
    "style": _STYLE,
    "tag": (*_STYLE, "name", "paragraph"),
    "global": (*_STYLE, "background", "margin", "valign", "halign"),
    "img": ("name", "float", "width", "height"),
    "item": ("name", "float", "width", "height", "rotate", "angle"),
    "action": ("name", "url"),
}
_VALID: dict[str, Callable[[str], object]] = {
    "color": parse_color,
    "hovercolor": parse_color,
    "background": lambda text: text == "none" or parse_color(text),
    "size": lambda text: re.fullmatch(r"\s*[+-]?\d+", text),
    "margin": lambda text: re.fullmatch(r"\s*[+-]?\d+", text),
    "font": ("mono", "normal").__contains__,
    "valign": ("top", "middle", "bottom").__contains__,
    "halign": ("left", "center", "right", "justify").__contains__,
    **dict.fromkeys(("width", "height"), lambda text: re.match(r"\s*\+?\d", text)),
    "angle": lambda text: text.count(",") == 2,
    "rotate": lambda text: text in ("yes", "no") or text.count(",") == 2,
    "url": lambda text: text.startswith(URL_SCHEMES),
    "float": ("left", "right", "none").__contains__,
}
_UNPAIRED = ("global", "tag", "img", "item")


class Markup:
    def __init__(self, value: Value) -> None:
        self.value, self.text = value, translate(unescape(value.raw))
        self.document = Document(self.text)

    @cached_property
    def _places(self) -> dict[int, int]:
        """Escapes move each `<`, but keep their order."""
        read, written = (re.finditer("<", text) for text in (self.text, self.value.raw))
        return {a.start(): b.start() for a, b in zip(read, written, strict=False)}

    def tag_at(self, offset: int) -> Value:
        start = self._places.get(offset, 0)
        end = self.value.raw.find(">", start, start + 200)
        return self.value.part(start, max(end, start) + 1)

    def span_at(self, offset: int) -> Span:
        return self.tag_at(offset).span


def markups_of(subject: Subject) -> list[Markup]:
    return [Markup(value) for value in subject.values("hypertext", holding="<")]


@rule(
    "syntax",
    "error",
    bad=HEAD + "hypertext[1,1;6,3;news;<bold>Storm</bold> ahead]",
    good=HEAD + "hypertext[1,1;6,3;news;<b>Storm</b> ahead]",
)
def malformed_hypertext(subject: Subject) -> Iterator[Fault]:
    """A tag is unknown or broken, so the client shows it as text.

    `<action>`, `<img>`, `<item>` and `<tag>` need a name, and each attribute needs a value. A
    word in angle brackets that may be meant as text, such as `<Sam>`, is only a warning.
    """
    for markup in subject.shared(markups_of):
        refused, reported = markup.document.refused, set()
        closed = {tag.name for _, tag in refused if tag and tag.closing}
        for offset, tag in refused:
            start = re.match(r"</?([A-Za-z]\w*)", markup.text[offset : offset + 40])
            if not start or (name := start[1]) in reported:
                continue
            reported.add(name)
            meant = name in closed or bool(tag and tag.attributes)
            if name not in BUILT_IN_TAGS:
                if tag is None and name not in closed:
                    continue
                hint = subject.suggestion(name.lower(), BUILT_IN_TAGS) if meant else ""
                hint = f"did you mean `{name[0]}`?" if name in _STYLE[4:] else hint
                fault, advice = "is no tag", hint or "write `\\\\<` for a `<` that is text"
            elif tag is None:
                fault, advice = "is malformed", 'write <tag name=value name="a value">'
            elif tag.closing:
                fault, advice = "has no closing tag", "remove it"
            elif "name" in tag.attributes:
                fault, advice = "cannot be turned", "only <item> takes `rotate` and `angle`"
            else:
                fault, advice = "has no name", f"write <{name} name=...>"
            message = f"<{name}> {fault}, so the client shows it as text"
            meant = meant or (name in BUILT_IN_TAGS and (tag is not None or name in _ATTRIBUTES))
            yield Fault(
                markup.span_at(offset), message, advice, severity=None if meant else "warning"
            )


@rule(
    "syntax",
    "warning",
    bad=HEAD + "hypertext[1,1;6,3;news;<b>Storm ahead]",
    good=HEAD + "hypertext[1,1;6,3;news;<b>Storm</b> ahead]",
)
def unbalanced_tag(subject: Subject) -> Iterator[Fault]:
    """A hypertext tag is never closed, or was never opened.

    An open tag styles all the rest of the text.
    """
    for markup in subject.shared(markups_of):
        document, depths = markup.document, Counter[str]()
        # A tag that is shown as text has been reported, and has left its partner alone.
        broken = {
            start[1]
            for offset, _ in document.refused
            if (start := re.match(r"</?(\w+)", markup.text[offset : offset + 40]))
        }
        if any(tag and tag.closing for _, tag in document.refused):
            continue
        stray: list[Tag] = []
        for tag in (each for each in document.tags if each.name not in _UNPAIRED):
            if tag.closing and not depths[tag.name]:
                stray.append(tag)
            else:
                depths[tag.name] += -1 if tag.closing else 1
        for tag in [each for each in (*document.unclosed, *stray) if each.name not in broken][:1]:
            name, span = tag.name, markup.span_at(tag.offset)
            if tag.closing:
                yield Fault(span, f"</{name}> closes nothing", f"remove it, or add <{name}>")
            else:
                yield Fault(span, f"<{name}> is never closed", f"end it with </{name}>")


@rule(
    "syntax",
    "warning",
    bad=HEAD + "hypertext[1,1;6,3;news;<style colour=red>Storm</style>]",
    good=HEAD + "hypertext[1,1;6,3;news;<style color=red>Storm</style>]",
)
def bad_tag_attribute(subject: Subject) -> Iterator[Fault]:
    """A hypertext tag has an attribute or a value that the client ignores.

    `size` is a whole number of points. `width` and `height` are whole numbers of pixels. `valign`
    is `top`, `middle` or `bottom`.
    """
    for markup in subject.shared(markups_of):
        for tag in markup.document.tags:
            known = _ATTRIBUTES.get(tag.name, ())
            for name, text in tag.attributes.items():
                if name not in known:
                    message = f"<{tag.name}> has no attribute {shown(name)}"
                    advice = subject.suggestion(name, known)
                elif name in _VALID and not _VALID[name](text):
                    message, advice = f"`{name}` of <{tag.name}> cannot be {shown(text)}", ""
                else:
                    continue
                yield Fault(markup.span_at(tag.offset), f"{message}; the client ignores it", advice)
