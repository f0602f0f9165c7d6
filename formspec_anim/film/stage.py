"""The picture of a story with cues: the form, with names and chat above it and captions below.

There is room for the largest of each from the start, so nothing moves when one comes or goes.
"""

from collections.abc import Sequence
from functools import lru_cache

from formspec_anim.base.color import CLEAR
from formspec_anim.base.geometry import Rect, clamp, union
from formspec_anim.film import overlays
from formspec_anim.film.backdrop import shaded_to
from formspec_anim.film.sizing import padded
from formspec_anim.form.layout.client import Client
from formspec_anim.media.text.styled import Styled
from formspec_anim.paint.lens import Lens
from formspec_anim.paint.ops import Fill, Op, Zoomed
from formspec_anim.playing.story.camera import CloseUp, Cues, Zoom
from formspec_anim.project.options import Options

_GAP, _LEAST_WIDTH = 8, 320  # pixels, at a GUI scale of 1
_MOST_CHAT_ROWS = 12


class StoryStage:
    """Places are in the window's pixels, and may lie outside of it."""

    def __init__(
        self, client: Client, forms: Rect, panes: Rect, cues: Sequence[Cues], options: Options
    ) -> None:
        """`forms` is all that the forms draw, and `panes` their own boxes, without tooltips."""
        self._client, self._options = client, options
        gap, window = client.scaled(_GAP), client.window
        self._tags = overlays.NameTags(client, [*dict.fromkeys(each.player for each in cues)])
        texts, chats = {each.caption for each in cues} - {""}, {each.chat for each in cues}
        has_text = texts or self._tags.height or any(chats)
        column = Rect(panes.left, forms.top, panes.right, forms.bottom) if panes.area else forms
        lacking = max(client.scaled(_LEAST_WIDTH) - column.width, 0) if has_text else 0
        column = column.inset(-lacking // 2, 0)
        self._forms = forms.inset(-gap, -gap) if has_text else forms
        self._captions = overlays.Captions(client, texts, column.width)

        def above(edge: int, height: int) -> Rect:
            bottom = edge - gap * bool(height)
            return Rect(column.left, bottom - height, column.right, bottom)

        self._tag_box = above(column.top, self._tags.height)
        below = column.bottom + gap * bool(texts)
        self._caption_box = Rect(column.left, below, column.right, below + self._captions.height)
        if options.full_window:
            self._chat_box = overlays.chat_box(window)
            self._chats = {each: self._rows(each, self._chat_box.width) for each in chats}
            parts = [
                each.inset(0, -gap) for each in (self._tag_box, self._caption_box) if each.area
            ]
            self.area = padded(union([window, *parts]), options)
            self._frame = self.area
        else:
            self._chats = {each: self._rows(each, column.width - 2 * gap) for each in chats}
            rows = max(map(len, self._chats.values()))
            height = rows and rows * client.font.line_height + gap
            self._chat_box = above(self._tag_box.top, height)
            whole = union([forms, column, self._tag_box, self._chat_box, self._caption_box])
            self.area = area = padded(whole.inset(-gap, -gap) if has_text else whole, options)
            top = column.top if whole.top < column.top else area.top
            self._frame = Rect(area.left, top, area.right, column.bottom if texts else area.bottom)
        self._drawn = lru_cache(maxsize=4)(self._draw)

    def _rows(self, lines: Sequence[Styled], width: int) -> list[Styled]:
        rows = [row for line in lines for row in overlays.rows_of(line, self._client.font, width)]
        return rows if self._options.full_window else rows[-_MOST_CHAT_ROWS:]

    def around(self, form: Sequence[Op], cues: Cues) -> list[Op]:
        """The operations of the whole picture, from those of the form."""
        below, above = self._drawn(cues.caption, cues.player, cues.chat)
        ops = [*below, *shaded_to(self.area, self._client.window, form)]
        if not cues.zoom or (lens := self._lens(cues.zoom)).times == 1:
            return [*ops, *above]
        shade = [op for op in ops if type(op) is Fill and op.bounds.covers(self.area)]
        # With the clear fill, each part of the frame is painted through the lens.
        zoomed = [Zoomed(lens.frame, Fill(lens.frame, CLEAR), lens)]
        zoomed += [Zoomed(lens.enlarged(op.bounds), op, lens) for op in ops]
        return [*shade, *(op for op in zoomed if not op.bounds.empty), *above]

    def _draw(
        self, caption: str, player: str, chat: tuple[Styled, ...]
    ) -> tuple[list[Op], list[Op]]:
        """What is under the form, and what is over it."""
        client, below, above = self._client, [], []
        if chat and self._options.full_window:
            below = overlays.chat(client, self._chats[chat], self._chat_box)
        elif chat:
            if self._options.backdrop == "none":  # the page behind may be white, as the text is
                above += overlays.plate(client, self._chat_box)
            gap = client.scaled(_GAP)
            above += overlays.chat(client, self._chats[chat], self._chat_box.inset(gap, gap // 2))
        if self._tags.height:
            above += self._tags.draw(player, self._tag_box)
        if caption:
            above += self._captions.draw(caption, self._caption_box)
        return below, above

    def _lens(self, zoom: Zoom) -> Lens:
        """The edges of the view move evenly, so a target that both ends show stays in sight."""
        start, end = self._lens_at(zoom.start), self._lens_at(zoom.end)
        if zoom.done in (0, 1):
            return end if zoom.done else start

        def between(first: float, last: float) -> float:
            return first + (last - first) * zoom.done

        left, top = between(start.left, end.left), between(start.top, end.top)
        return Lens(self._frame, left, top, 1 / between(1 / start.times, 1 / end.times))

    def _lens_at(self, close_up: CloseUp | None) -> Lens:
        """At rest, each pixel becomes a whole number of pixels, and so stays sharp."""
        frame = self._frame
        if close_up is None:
            return Lens(frame, frame.left, frame.top, 1)
        gap = self._client.scaled(_GAP)
        box, forms = close_up.box.inset(-gap, -gap), self._forms.clipped(frame)
        left = _start_of_view(frame.width // close_up.times, box[::2], forms[::2])
        top = _start_of_view(frame.height // close_up.times, box[1::2], forms[1::2])
        return Lens(frame, left, top, close_up.times)


def _start_of_view(length: int, target: Sequence[int], forms: Sequence[int]) -> int:
    """Centres the target, but stays on the form. Of a long target it shows the start."""
    if length >= forms[1] - forms[0]:
        return (sum(forms) - length) // 2
    return clamp(min((sum(target) - length) // 2, target[0]), forms[0], forms[1] - length)
