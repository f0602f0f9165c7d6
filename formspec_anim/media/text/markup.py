"""The markup of hypertext[], read into paragraphs of words, spaces, images and items."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import groupby
from typing import Literal, NamedTuple

from formspec_anim.base import limits
from formspec_anim.base.color import Color, parse_color
from formspec_anim.base.numbers import is_yes, to_int

Attributes = Mapping[str, str]
_Kind = Literal["img", "item", "span", "block", "setting"]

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

_TAG_NAME = re.compile(r"(/?+)([^ >]{0,200}+)(?=[ >])")
_ATTRIBUTE = re.compile(
    r""" *+([^ =][^ =>]*+) *+=(?:"((?:[^"\\]|\\.)*+)"|'((?:[^'\\]|\\.)*+)'|(?!["'])([^ >]*+))""",
    re.DOTALL,
)
_TOKEN = re.compile(
    r"\\?+(?:(?P<break>\r\n?|\n)|(?P<space>(?<=\\)[ \t]|[ \t]+)|(?P<word>[^\\<\r\n \t]+|.))"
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


class _Mark(NamedTuple):
    """A piece of text, or what parts pieces: a "break", or a "span" or "block" tag."""

    kind: str
    align: str
    piece: Piece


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
    """What a hypertext shows, and for the checks, what became of each `<`."""

    def __init__(self, text: str) -> None:
        self.margin, self.valign = 3, "top"
        self.background: Color | None = None
        self.tags: list[Tag] = []
        self.unclosed: list[Tag] = []
        self.refused: list[tuple[int, Tag | None]] = []
        self._spans = {"style": {}, **_INLINE_TAGS}
        self._blocks: dict[str, Attributes] = {name: {"halign": name} for name in _ALIGNMENTS}
        self._base = dict(_ROOT)
        self._open_styles: dict[int, Attributes] = {}  # by the offset of the tag
        self._restyle()
        self.paragraphs = _paragraphs(self._marks(text))

    def _marks(self, text: str) -> Iterator[_Mark]:
        offset = count = 0
        while token := _TOKEN.match(text, offset):
            kind, content = token.lastgroup or "", token[token.lastgroup or 0]
            offset, count = token.end(), count + 1
            limits.TEXT_PIECES.enforce(count, "the form")
            if token[0] == "<":
                tag, end = _read_tag(text, token.start()) or (None, 0)
                if tag and (effect := self._apply(tag)):
                    self.tags.append(tag)
                    kind, offset = effect, end
                    if effect in ("img", "item"):
                        picture = Piece(
                            effect, tag.attributes["name"], tag.attributes, self._action
                        )
                        yield _Mark(kind, self._style["halign"], picture)
                        continue
                else:
                    self.refused.append((token.start(), tag))
            if kind != "setting":
                piece = Piece(
                    "word" if kind == "word" else "space", content, self._style, self._action
                )
                yield _Mark(kind, self._style["halign"], piece)

    def _apply(self, tag: Tag) -> _Kind | None:
        """Obeys a tag and says what kind it is, or None if it is not valid."""
        name, given = tag.name, tag.attributes
        if name in ("img", "item"):
            turned = name == "img" and ("rotate" in given or "angle" in given)
            valid = "name" in given and not tag.closing and not turned
            return None if not valid else "img" if name == "img" else "item"
        if name == "tag":
            if "name" not in given:
                return None
            table = self._blocks if is_yes(given.get("paragraph", "")) else self._spans
            table[given["name"]] = _style_from(given)
            return "setting"
        if name == "global":
            return None if tag.closing else self._set_page(given)
        style = self._spans.get(name, self._blocks.get(name))
        if style is None or (name == "action" and not tag.closing and "name" not in given):
            return None
        if not tag.closing:
            self.unclosed.append(tag)
            limits.HYPERTEXT_DEPTH.enforce(len(self.unclosed), "the form")
            self._open_styles[tag.offset] = _style_from(given) if name == "style" else style
        elif opener := self._newest(name):
            self.unclosed.remove(opener)
            del self._open_styles[opener.offset]
        self._restyle()
        return "span" if name in self._spans else "block"

    def _set_page(self, given: Attributes) -> _Kind:
        self._base |= _style_from(given)
        if given.get("halign") in _ALIGNMENTS:
            self._base["halign"] = given["halign"]
        if given.get("valign") in ("top", "middle", "bottom"):
            self.valign = given["valign"]
        if _INTEGER.fullmatch(given.get("margin", "")):
            self.margin = to_int(given["margin"])
        color = given.get("background", "")
        self.background = None if color == "none" else parse_color(color) or self.background
        self._restyle()
        return "setting"

    def _newest(self, name: str) -> Tag | None:
        return next((tag for tag in reversed(self.unclosed) if tag.name == name), None)

    def _restyle(self) -> None:
        layers = self._base, *self._open_styles.values()
        self._style = {key: value for layer in layers for key, value in layer.items()}
        self._action = self._newest("action")


def _paragraphs(marks: Iterable[_Mark]) -> list[Paragraph]:
    kept: list[Paragraph] = []
    current: Paragraph | None = None
    has_word = after_block = False
    may_indent = True  # spaces begin a paragraph, but not after one that has no word
    for kind, run in groupby(marks, lambda mark: mark.kind):
        group = list(run)
        if kind == "word" or (kind == "space" and has_word):
            text = "".join(mark.piece.text for mark in group)
            group = [group[0]._replace(piece=group[0].piece._replace(text=text))]
        for _, align, piece in group:
            if kind in ("break", "block") and current:
                if has_word or (kind == "break" and not after_block):
                    kept.append(current)
                may_indent, has_word, after_block = has_word, False, kind == "block"
                current = None if after_block else Paragraph(align, [piece._replace(text="")])
            elif kind in ("word", "img", "item") or (
                kind == "space" and (has_word or (may_indent and not current))
            ):
                current = current or Paragraph(align, [])
                current.pieces.append(piece)
                has_word |= kind == "word"
    return [*kept, current] if current else kept
