"""The markup of hypertext[], read into paragraphs of words, spaces, images and items."""

import re
from collections.abc import Callable, Mapping
from typing import Literal, NamedTuple

from formspec_anim.base import limits
from formspec_anim.base.color import Color, parse_color
from formspec_anim.base.numbers import is_yes, to_int

Attributes = Mapping[str, str]

_ROOT = {"size": "16", "font": "normal", "halign": "left", "hovercolor": "#f00"}
_INLINE_TAGS: dict[str, Attributes] = {
    "action": {"color": "#00f", "underline": "true"},
    "b": {"bold": "true"},
    "i": {"italic": "true"},
    "u": {"underline": "true"},
    "mono": {"font": "mono"},
    "normal": {"size": "16"},
    "big": {"size": "24"},
    "bigger": {"size": "36"},
}
_ALIGNMENTS = ("left", "center", "right", "justify")
BUILT_IN_TAGS = ("global", "style", "img", "item", "tag", *_INLINE_TAGS, *_ALIGNMENTS)

_TOKEN = re.compile(r"(\r\n|[\r\n])|([ \t]++)|\\([^\r\n]?+)|(<)|[^\r\n \t\\<]++")
_TAG_NAME = re.compile(r"(/?+)([^ >]{0,200}+)(?=[ >])")
_ATTRIBUTE = re.compile(
    r""" *+([^ =][^ =>]*+) *+=(?:"((?:[^"\\]|\\.)*+)"|'((?:[^'\\]|\\.)*+)'|(?!["'])([^ >]*+))""",
    re.DOTALL,
)
_MOST_ATTRIBUTES = 64
_INTEGER = re.compile(r"\s*[+-]?\d+", re.ASCII)


class Tag(NamedTuple):
    offset: int
    name: str
    attributes: Attributes
    closing: bool = False


class Piece(NamedTuple):
    kind: Literal["word", "space", "img", "item"]
    text: str  # or the name of the texture or item
    style: Attributes  # for an image or item, its attributes
    action: Tag | None


class Paragraph(NamedTuple):
    align: str
    pieces: list[Piece]


def _style_from(attributes: Attributes) -> dict[str, str]:
    valid: dict[str, Callable[[str], object]] = {
        "color": parse_color,
        "hovercolor": parse_color,
        "size": _INTEGER.fullmatch,
        "font": ("mono", "normal").__contains__,
    }
    style = {key: text for key, text in attributes.items() if key in valid and valid[key](text)}
    # In the client these attributes switch their style off, whatever their value.
    return style | {key: "" for key in ("bold", "italic", "underline") if key in attributes}


def _read_tag(text: str, offset: int) -> tuple[Tag, int] | None:
    """The tag whose `<` is at `offset`, and where it ends."""
    if not (head := _TAG_NAME.match(text, offset + 1)):
        return None
    attributes: dict[str, str] = {}
    end = head.end()
    for _ in range(_MOST_ATTRIBUTES):
        if text.startswith(">", end):
            return Tag(offset, head[2], attributes, bool(head[1])), end + 1
        if not (match := _ATTRIBUTE.match(text, end)):
            break
        quoted = re.sub(r"\\(.)", r"\1", match[2] or match[3] or "", flags=re.DOTALL)
        attributes[match[1]], end = match[4] or quoted, match.end()
    return None


class Document:
    def __init__(self, text: str) -> None:
        self.paragraphs: list[Paragraph] = []
        self.margin, self.valign = 3, "top"
        self.background: Color | None = None
        # For the checks: every tag that was obeyed, and each `<` that is shown as text.
        self.tags: list[Tag] = []
        self.refused: list[tuple[int, Tag | None]] = []

        self._inline = dict(_INLINE_TAGS)
        self._blocks: dict[str, Attributes] = {name: {"halign": name} for name in _ALIGNMENTS}
        self._root = dict(_ROOT)
        self._open: list[tuple[Tag, Attributes]] = []
        self._style: Attributes = dict(_ROOT)
        self._action: Tag | None = None
        self._in_paragraph = self._wordless = self._joins = self._ended_by_tag = False
        self._read(text)

    @property
    def unclosed(self) -> list[Tag]:
        return [tag for tag, _ in self._open]

    def _read(self, text: str) -> None:
        offset = count = 0
        while token := _TOKEN.match(text, offset):
            limits.TEXT_PIECES.enforce(count := count + 1, "the form")
            offset = token.end()
            if token[1]:
                if self._in_paragraph:
                    self._end_paragraph(by_tag=False)
                    self._add("space", "")
            elif token[4]:
                found = _read_tag(text, token.start())
                if found and self._obey(found[0]):
                    offset = found[1]
                else:
                    self.refused.append((token.start(), found[0] if found else None))
                    self._add_text("<")
            else:
                self._add_text(token[0] if token[3] is None else token[3])

    def _add_text(self, text: str) -> None:
        if text.strip(" \t"):
            self._add("word", text)
            self._wordless = False
        elif text and not self._wordless:
            self._add("space", text)

    def _add(self, kind: Literal["word", "space"], text: str) -> None:
        pieces = self._pieces()
        if self._joins and pieces and pieces[-1].kind == kind:
            pieces[-1] = pieces[-1]._replace(text=pieces[-1].text + text)
        else:
            pieces.append(Piece(kind, text, self._style, self._action))
        self._joins = True

    def _pieces(self) -> list[Piece]:
        if not self._in_paragraph:
            self.paragraphs.append(Paragraph(self._style["halign"], []))
            self._in_paragraph = self._wordless = True
        return self.paragraphs[-1].pieces

    def _end_paragraph(self, *, by_tag: bool) -> None:
        if self._in_paragraph:
            # A paragraph with no word goes if it touches a block tag, even one with an image.
            if self._wordless and (by_tag or self._ended_by_tag):
                self.paragraphs.pop()
            self._in_paragraph, self._ended_by_tag = False, by_tag

    def _obey(self, tag: Tag) -> bool:
        name, attributes = tag.name, tag.attributes
        needs_name = name in ("img", "item", "tag") or (name == "action" and not tag.closing)
        if (needs_name and "name" not in attributes) or (
            tag.closing and name in ("global", "img", "item")
        ):
            return False
        if name == "global":
            self._set_page(attributes)
        elif name == "tag":
            defined = self._blocks if is_yes(attributes.get("paragraph", "")) else self._inline
            defined[attributes["name"]] = _style_from(attributes)
        elif name in ("img", "item"):
            if name == "img" and ("rotate" in attributes or "angle" in attributes):
                return False
            kind: Literal["img", "item"] = "img" if name == "img" else "item"
            self._pieces().append(Piece(kind, attributes["name"], attributes, self._action))
        elif name == "style" or name in self._inline:
            self._nest(tag, _style_from(attributes) if name == "style" else self._inline[name])
        elif name in self._blocks:
            self._nest(tag, self._blocks[name])
            self._end_paragraph(by_tag=True)
        else:
            return False
        self.tags.append(tag)
        self._style = dict(self._root)
        for _, style in self._open:
            self._style.update(style)
        self._action = next((t for t, _ in reversed(self._open) if t.name == "action"), None)
        return True

    def _nest(self, tag: Tag, style: Attributes) -> None:
        self._joins = False
        if not tag.closing:
            self._open.append((tag, style))
            limits.HYPERTEXT_DEPTH.enforce(len(self._open), "the form")
        elif same := [each for each in self._open if each[0].name == tag.name]:
            self._open.remove(same[-1])

    def _set_page(self, attributes: Attributes) -> None:
        self._root |= _style_from(attributes)
        if attributes.get("halign") in _ALIGNMENTS:
            self._root["halign"] = attributes["halign"]
        if attributes.get("valign") in ("top", "middle", "bottom"):
            self.valign = attributes["valign"]
        if _INTEGER.fullmatch(attributes.get("margin", "")):
            self.margin = to_int(attributes["margin"])
        background = attributes.get("background", "")
        self.background = (
            None if background == "none" else parse_color(background) or self.background
        )
