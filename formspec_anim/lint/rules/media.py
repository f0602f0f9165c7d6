"""Glyphs, translations and items, and what all rules on media share."""

import os
from collections.abc import Iterator

from formspec_anim.base.findings import Problem, Span
from formspec_anim.form.layout.display import translation_findings
from formspec_anim.lint.rule import HEAD, Fault, rule
from formspec_anim.lint.subject import Subject
from formspec_anim.media.folders import IMAGE_EXTENSIONS, ShallowFolder
from formspec_anim.media.textures.pieces import shown
from formspec_anim.syntax.escapes import unescape

WITH_MEDIA = {"media": "."}
RENDERED_WITH_MEDIA = {"command": "render"} | WITH_MEDIA


def fault_of(span: Span, problem: Problem) -> Fault:
    return Fault(span, problem.message, problem.help, severity=problem.severity)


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
