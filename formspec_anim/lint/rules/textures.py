"""Textures that are malformed, missing or damaged."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from formspec_anim.base.findings import Edit, Problem, Span
from formspec_anim.form.elements.animated import AnimatedImage, ModAnimation
from formspec_anim.form.layout.element import BaseElement
from formspec_anim.lint.rule import HEAD, Fault, Rule, rule
from formspec_anim.lint.rules.markup import markups_of
from formspec_anim.lint.rules.media import RENDERED_WITH_MEDIA, WITH_MEDIA, fault_of, media_is_known
from formspec_anim.lint.styles import settings_of
from formspec_anim.lint.subject import Subject, Value, value_of
from formspec_anim.media.folders import IMAGE_EXTENSIONS, SENDABLE_NAME
from formspec_anim.media.textures.pieces import Substring
from formspec_anim.media.textures.syntax import files_in, lost_escapes, missing_file, problems_in
from formspec_anim.syntax.escapes import unescape

_FILE_ALONE = re.compile(r"[\w.-]*", re.ASCII)
_HALF_A_POINT = re.compile(r":-?\d+$")
_COMBINED = "image[1,1;2,2;[combine:32x16:0,0=air.png:16,0=air.png%s^[transformFX]"
_AIR = HEAD + "image[1,1;2,2;air.png]"


class Named(NamedTuple):
    """A texture string, and where the form has it."""

    texture: str
    value: Value

    def span_at(self, offset: int, length: int | None = None) -> Span:
        written = Substring.whole(self.value.raw).unescaped()
        if written.text != self.texture:
            return self.value.span
        start = min(offset, max(len(self.texture) - 1, 0))
        end = len(self.texture) if length is None else min(start + length, len(self.texture))
        return self.value.within(written.offsets[start], written.offsets[end])


def textures_of(subject: Subject) -> list[Named]:
    """Every texture that the form names, shown or not, except for the mod dialect's frames."""
    values = subject.values("texture")
    values += (part for value in subject.values("textures") for part in value.parts())
    values += (
        v for _, _, v, facts in subject.shared(settings_of) if facts and facts.kind == "texture"
    )
    for column in subject.values("column", holding="image"):
        options = (option.halves("=") for option in column.parts()[1:])
        values += (value for key, value in options if key.raw.isdigit())
    named = [Named(unescape(value.raw), value) for value in values if value.raw]
    for markup in subject.shared(markups_of) if "<img" in subject.text else ():
        images = (tag for tag in markup.document.tags if tag.name == "img")
        named += (Named(tag.attributes["name"], markup.tag_at(tag.offset)) for tag in images)
    return named


def frames_of(subject: Subject) -> list[Named]:
    """The first and last frames in the mod dialect. Those between differ only by a number."""
    return [
        Named(each.clip.texture_of(frame), value_of(each, "clip"))
        for each in subject.each(ModAnimation)
        for frame in dict.fromkeys((0, each.clip.frames - 1))
    ]


@rule("syntax", "error", bad=HEAD + _COMBINED % "\\", good=HEAD + _COMBINED % "\\\\")
def malformed_texture(subject: Subject) -> Iterator[Fault]:
    """A texture modifier is misspelt, is missing an argument, or is escaped wrongly.

    The client skips the modifier or drops the image. Inside a modifier's argument, `^` and `:` need
    a backslash. In the formspec, that backslash must be doubled.
    """
    cut = _cut_at_commas(subject)
    yield from cut.values()
    for named in *subject.shared(textures_of), *frames_of(subject):
        texture, value = named
        if _FILE_ALONE.fullmatch(texture) or value.element in cut:
            continue
        written = "" if value.parameter.kind.name == "hypertext" else value.raw
        lost, worst = _problems(texture, written)
        if lost:  # whatever else is wrong most likely follows from it
            fault = fault_of(value.within(lost.offset, lost.offset + 2), lost)
            yield fault._replace(severity=worst.severity) if worst else fault
        elif worst:
            fault = fault_of(named.span_at(worst.offset), worst)
            if isinstance(element := value.element, ModAnimation):
                cut[element] = fault  # its other frames say the same
                if texture != element.clip.texture_of(0):
                    advice = f"`%s` counts from 1 to {element.clip.frames}; {fault.help}"
                    fault = fault._replace(help=advice.rstrip("; "))
            yield fault


def _cut_at_commas(subject: Subject) -> dict[BaseElement, Fault]:
    """In a model's list of textures, a comma of a modifier starts the next texture."""
    faults: dict[BaseElement, Fault] = {}
    for value in subject.values("textures", holding="["):
        pairs = pairwise(value.parts())
        commas = [
            after.within(-1, 0)
            for before, after in pairs
            if _HALF_A_POINT.search(before.raw) and re.match(r"-?\d+(?:[=:^)]|$)", after.raw)
        ]
        if commas:
            message = "this `,` starts the model's next texture, and cuts a modifier in two"
            advice = "write `\\,` inside one texture, as core.formspec_escape() does"
            edits = tuple(Edit(comma, "\\,") for comma in commas)
            faults[value.element] = Fault(commas[0], message, advice, edits)
    return faults


@lru_cache(maxsize=256)  # each frame of an animation asks again
def _problems(texture: str, written: str) -> tuple[Problem | None, Problem | None]:
    """The first escape that the formspec uses up, and the worst fault of what is left."""
    worst = min(problems_in(texture), key=lambda each: each.severity != "error", default=None)
    return next(iter(lost_escapes(written)), None), worst


def frames_advice(subject: Subject, element: BaseElement) -> str:
    """Advice for a missing strip whose frames are there as files of their own, or ""."""
    if not isinstance(element, AnimatedImage):
        return ""
    stem = element.texture.removesuffix(".png")
    if not subject.layout.client.media.find(f"{stem}_1.png"):
        return ""
    pos, size = element.raws[:2]
    return (
        f"{stem}_1.png exists, and looks like a frame for the mod dialect: "
        f"animated_image[{pos};{size};{stem}:{element.frame_count},{element.frame_duration}]"
    )


@rule("media", "warning", bad=HEAD + "image[1,1;2,2;boat.png]", good=_AIR, given=WITH_MEDIA)
def missing_texture(subject: Subject) -> Iterator[Fault]:
    """No media folder has this texture.

    The client logs an error and draws a random colour. `check` looks only when it knows media
    folders: from --media, a scene, a project, the mod that holds the file, or textures beside it.
    An impossible name, such as one with a folder or without an extension, is always reported.
    """
    media, reported = subject.layout.client.media, set()
    first_uses: dict[str, Named] = {}
    for named in sorted(
        subject.shared(textures_of), key=lambda each: each.value.element.node.start
    ):
        first_uses.setdefault(named.texture, named)
    for named in first_uses.values():
        for name, offset in files_in(named.texture):
            if name in reported or media.find(name):
                continue
            reported.add(name)
            possible = SENDABLE_NAME.fullmatch(name) and name.endswith(IMAGE_EXTENSIONS)
            if subject.shared(media_is_known) or not possible or media.find(name.lower()):
                fault = fault_of(named.span_at(offset, len(name)), missing_file(media, name))
                advice = frames_advice(subject, named.value.element) or fault.help
                yield fault._replace(help=advice, name=name)


CORRUPT_TEXTURE = Rule(
    "corrupt-texture",
    "media",
    "warning",
    """A texture's file is damaged, or is not a picture.

    The client treats it as missing. Save it again as a PNG.
    """,
    bad=HEAD + "image[1,1;2,2;cut_short.png]",
    good=_AIR,
    given=RENDERED_WITH_MEDIA,
)
