"""Textures, meshes, items and glyphs."""

import os
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from formspec_anim.base.findings import Edit, Problem, Span
from formspec_anim.form.elements.animated import AnimatedImage, ModAnimation
from formspec_anim.form.elements.model import Model
from formspec_anim.form.layout.display import translation_findings
from formspec_anim.form.layout.element import Element
from formspec_anim.lint.rule import HEAD, Fault, Rule, rule
from formspec_anim.lint.rules.markup import markups_of
from formspec_anim.lint.styles import settings_of
from formspec_anim.lint.subject import Subject, Value, value_of
from formspec_anim.media.folders import IMAGE_EXTENSIONS, SENDABLE_NAME, ShallowFolder
from formspec_anim.media.textures.pieces import Piece, shown
from formspec_anim.media.textures.syntax import files_in, lost_escapes, missing_file, problems_in
from formspec_anim.syntax.escapes import unescape

_FILE_ALONE = re.compile(r"[\w.-]*", re.ASCII)
_HALF_A_POINT = re.compile(r":-?\d+$")
_COMBINED = "image[1,1;2,2;[combine:32x16:0,0=air.png:16,0=air.png%s^[transformFX]"
_MODEL = HEAD + "model[1,1;3,3;boat;%s;air.png]"
_AIR = HEAD + "image[1,1;2,2;air.png]"
WITH_MEDIA = {"media": "."}


class Named(NamedTuple):
    """A texture string, and where the form has it."""

    texture: str
    value: Value

    def span_at(self, offset: int, length: int | None = None) -> Span:
        written = Piece.whole(self.value.raw).unescaped()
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


def _fault(span: Span, problem: Problem) -> Fault:
    return Fault(span, problem.message, problem.help, severity=problem.severity)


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
            fault = _fault(value.within(lost.offset, lost.offset + 2), lost)
            yield fault._replace(severity=worst.severity) if worst else fault
        elif worst:
            fault = _fault(named.span_at(worst.offset), worst)
            if isinstance(element := value.element, ModAnimation):
                cut[element] = fault  # its other frames say the same
                if texture != element.clip.texture_of(0):
                    advice = f"`%s` counts from 1 to {element.clip.frames}; {fault.help}"
                    fault = fault._replace(help=advice.rstrip("; "))
            yield fault


def _cut_at_commas(subject: Subject) -> dict[Element, Fault]:
    """In a model's list of textures, a comma of a modifier starts the next texture."""
    faults: dict[Element, Fault] = {}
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


def media_is_known(subject: Subject) -> bool:
    """A form's own folder counts only if it has images other than pictures of its forms."""
    for folder in subject.layout.client.media.folders:
        if not isinstance(folder, ShallowFolder):
            return True
        try:
            names = os.listdir(folder)  # noqa: PTH208
        except OSError:
            continue
        forms = {name.rpartition(".")[0] for name in names if not name.endswith(IMAGE_EXTENSIONS)}
        if any(name.endswith(IMAGE_EXTENSIONS) and name[:-4] not in forms for name in names):
            return True
    return False


def frames_advice(subject: Subject, element: Element) -> str:
    """For a strip that is missing, where its frames are there as files of their own."""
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
                fault = _fault(named.span_at(offset, len(name)), missing_file(media, name))
                yield fault._replace(help=frames_advice(subject, named.value.element) or fault.help)


@rule("media", "warning", bad=_MODEL % "raft.obj", good=_MODEL % "boat.obj", given=WITH_MEDIA)
def missing_mesh(subject: Subject) -> Iterator[Fault]:
    """No media folder has the mesh of a model[].

    The client logs an error and drops the model. Like missing-texture, `check` reports this only
    when it knows media folders.
    """
    for value in subject.values("mesh"):
        name = unescape(value.raw)
        if subject.shared(media_is_known) and not subject.layout.client.media.find(name):
            advice = "name the folder, mod or game that has it with --media"
            yield Fault(value.span, f"there is no mesh {shown(name)}", advice)


@rule("media", "error", bad=_MODEL % "cut_short.obj", good=_MODEL % "boat.obj", given=WITH_MEDIA)
def bad_mesh(subject: Subject) -> Iterator[Fault]:
    """A mesh cannot be loaded, or is used wrongly.

    A file that cannot be read is an error. A model[] with fewer textures than its mesh has
    materials is a warning: those parts are drawn blank. A fault in a node's definition is a warning
    too, and only `render` finds it.
    """
    media = subject.layout.client.media
    models = {(each.mesh, len(each.textures)): each for each in reversed(subject.each(Model))}
    for model in (each for each in models.values() if media.find(each.mesh)):
        from formspec_anim.media.meshes.loading import load_mesh  # needs numpy
        from formspec_anim.media.meshes.models import lacking_textures

        if isinstance(mesh := load_mesh(model.mesh, media), Problem):
            if mesh.code == "bad-mesh":
                yield _fault(value_of(model, "mesh").span, mesh)
        elif problem := lacking_textures(model.mesh, mesh, len(model.textures)):
            yield _fault(value_of(model, "textures").span, problem)


@rule("media", "warning", bad=HEAD + "label[1,1;\u6e2f]", good=HEAD + "label[1,1;Harbour]")
def missing_glyph(subject: Subject) -> Iterator[Fault]:
    """A character is in none of our fonts, so it is drawn as a box or a gap.

    The client's fallback font may have it, so `check` gives only a note. For Chinese, Japanese and
    Korean, add --system-fonts. Or name a font with --fallback-font.
    """
    if subject.text.isascii():
        return
    for value in subject.values("text", "entries", "hypertext"):
        if not value.raw.isascii():
            glyphs = subject.layout.client.font.glyphs
            lacking = (at for at, char in enumerate(value.raw) if glyphs[char].missing)
            if (at := next(lacking, None)) is not None:
                message = f"no font has U+{ord(value.raw[at]):04X}, so its width is a guess"
                advice = subject.layout.client.fonts.advice
                yield Fault(value.within(at, at + 1), message, advice, severity="note")


@rule(
    "media",
    "warning",
    bad=HEAD + "label[1,1;\x1b(T@boat)Row\x1bE]",
    good=HEAD + "label[1,1;Row]",
    given=WITH_MEDIA | {"language": "de"},
)
def bad_translation(subject: Subject) -> Iterator[Fault]:
    """The client skips or misreads a part of a translation file.

    The text then shows untranslated. The message names the file and the line. Only the files of
    --language are read. In the example, `boat.de.tr` starts with a byte order mark (BOM).
    """
    for each in translation_findings(subject.layout):
        yield Fault(each.span, each.message)


@rule(
    "media",
    "warning",
    bad=HEAD + "item_image[1,1;1,1;air.png]",
    good=HEAD + "item_image[1,1;1,1;air]",
)
def unknown_item(subject: Subject) -> Iterator[Fault]:
    """No item has this name, so it is drawn as an unknown item.

    A texture in place of an item is a warning. `render` also gives a note for an item that the
    scene does not define. Add it to the scene's `items`, or let `formspec-anim capture` write the
    scene.
    """
    for value in subject.values("item"):
        name = unescape(value.raw).strip().partition(" ")[0]
        if name.startswith("[") or name.partition("^")[0].endswith(IMAGE_EXTENSIONS):
            plain = value.element.node.name.removeprefix("item_")
            message = f"{shown(name)} is a texture, not an item, so it is drawn as an unknown item"
            yield Fault(value.span, message, f"write {plain}[], or name an item as `mod:name`")


_RENDERED = {"command": "render"}
CORRUPT_TEXTURE = Rule(
    "corrupt-texture",
    "media",
    "warning",
    """A texture's file is damaged, or is not a picture.

    The client treats it as missing. Save it again as a PNG.
    """,
    bad=HEAD + "image[1,1;2,2;cut_short.png]",
    good=_AIR,
    given=_RENDERED | WITH_MEDIA,
)
UNSUPPORTED_MESH = Rule(
    "unsupported-mesh",
    "media",
    "warning",
    """The client draws this mesh, but `render` does not.

    It is past one of the limits on meshes.
    """,
    bad=_MODEL % "huge.obj",
    good=_MODEL % "boat.obj",
    given=_RENDERED | WITH_MEDIA,
)
