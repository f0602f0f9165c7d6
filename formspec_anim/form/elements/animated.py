"""animated_image[], in the engine dialect and in the mod's."""

import re
from functools import cached_property
from typing import Annotated, NamedTuple

from formspec_anim.base import limits
from formspec_anim.base.geometry import NOWHERE, clamp
from formspec_anim.base.numbers import to_int
from formspec_anim.form.elements.images import add_image
from formspec_anim.form.layout.builder import Builder
from formspec_anim.form.layout.client import Client
from formspec_anim.form.layout.element import BaseElement
from formspec_anim.form.layout.pen import Pen
from formspec_anim.form.layout.state import State
from formspec_anim.form.layout.widget import View, Widget
from formspec_anim.media.library import Media
from formspec_anim.media.textures.syntax import files_in, missing_file
from formspec_anim.paint.ops import Look
from formspec_anim.schedule.track import Track
from formspec_anim.syntax.escapes import escape, unescape
from formspec_anim.syntax.kinds import (
    Extent,
    Flag,
    Integer,
    Kind,
    Middle,
    MisfitError,
    Name,
    Position,
    Texture,
)
from formspec_anim.syntax.signature import Since

_NUMBER = re.compile(r"\s*\d+(\.\d*)?\s*", re.ASCII)


class AnimatedImage(BaseElement):
    """The engine dialect: a vertical strip of frames that loops."""

    names = ("animated_image",)
    since = Since(2)
    pos: Position
    size: Extent
    name: Name
    texture: Texture
    frame_count: Integer
    frame_duration: Integer
    frame_start: Integer = 1
    middle: Annotated[Middle, Since(6)] = NOWHERE

    def place(self, form: Builder) -> None:
        noclip = form.styles.style(self.name, "image", "animated_image").flag("noclip")
        rect = form.grid.image(self.pos, self.size)
        siblings = form.parents[-1].children if form.parents else form.widgets
        below = siblings[-1] if siblings else None
        player = form.add(StripPlayer(self, rect, self.name, noclip=noclip, solid=False))
        player.client = form.client
        if isinstance(below, StripPlayer) and below.element.raws[:3] == self.raws[:3]:
            player.below, below.above = below, player


class StripPlayer(Widget):
    element: AnimatedImage
    client: Client
    # Its neighbours of the same place and name, as in the stack of a one-shot.
    below: "StripPlayer | None" = None
    above: "StripPlayer | None" = None

    @cached_property
    def is_cover(self) -> bool:
        """Whether it is empty until the strip below has played, and then shows just one frame."""
        count, image = (
            self.element.frame_count,
            self.client.textures.get(self.element.texture).image,
        )
        if not self.below or not image or not 3 <= count <= image.height:
            return False
        if not self.element.frame_duration >= self.below.element.frame_duration > 0:
            return False
        alpha, pixels = image.getchannel("A").tobytes(), image.tobytes()
        cell = len(pixels) // count
        return not any(alpha[: len(alpha) // count]) and pixels[cell:-cell] == pixels[2 * cell :]

    def _rest(self, start: int) -> int | None:
        """In the stack of a one-shot, the frame at which that has ended."""
        if self.below and self.is_cover:
            return int(not self.below.is_cover)
        if self.above and self.above.is_cover:
            return start + self.above.element.frame_duration // self.element.frame_duration
        return None

    def _frames(self) -> tuple[Look, Track | None]:
        element = self.element
        # The client cuts a strip into no more frames than it has rows of pixels.
        image = self.client.textures.get(element.texture).image
        count = clamp(element.frame_count, 1, image.height if image else 1)
        start = clamp(element.frame_start - 1, 0, count - 1)
        moves = count > 1 and element.frame_duration > 0
        track = Track(count, (element.frame_duration,), start=start) if moves else None
        if track and (rest := self._rest(start)) is not None:
            track = track._replace(rest=min(rest, count - 1))
        return Look(element.texture, element.middle, frame=start, frames=count), track

    def draw(self, view: View, pen: Pen) -> None:
        look, track = self._frames()
        pen.animation(view.rect, track, lambda frame: look._replace(frame=frame) if track else look)

    def look(self, view: View) -> object:
        return None

    def field(self, state: State, time: int) -> str:
        look, track = self._frames()
        return str((track.frame_at(time) if track else look.frame) + 1)


class Clip(NamedTuple):
    """The mod dialect's `texture:frame count,duration`, with one texture for each frame."""

    texture: str
    frames: int
    durations: tuple[int, ...]

    @property
    def each_duration(self) -> tuple[int, ...]:
        return self.durations * (self.frames // len(self.durations))

    def texture_of(self, frame: int) -> str:
        """Return a frame's texture. `frame` counts from 0, and the files from 1."""
        if self.texture.count("%s") == 1:
            return self.texture.replace("%s", str(frame + 1))
        return f"{self.texture}_{frame + 1}.png"


def read_clip(text: str) -> Clip:
    texture, _, timing = text.rpartition(":")
    count, *durations = timing.split(",")
    if not texture or not durations or not all(map(_NUMBER.fullmatch, [count, *durations])):
        raise MisfitError("written as `texture:frame count,milliseconds`")
    clip = Clip(texture, to_int(count), tuple(map(to_int, durations)))
    if clip.frames < 1:
        raise MisfitError("at least one frame long")
    limits.FRAMES.enforce(clip.frames, f"the animation of {texture[:80]}")
    if len(durations) not in (1, clip.frames):
        raise MisfitError(
            f"given one duration, or one for each of its {clip.frames} frames, not {len(durations)}"
        )
    if min(clip.durations) < 1:
        raise MisfitError("given durations of at least 1, in milliseconds and not in seconds")
    return clip


class ModAnimation(BaseElement):
    """The mod dialect: `texture:frame count,duration`, with a texture for each frame."""

    names = ("animated_image",)
    pos: Position
    size: Extent
    clip: Annotated[Clip, Kind("clip", lambda raw: read_clip(unescape(raw)))]
    oneshot: Flag = False

    @property
    def track(self) -> Track:
        return Track(self.clip.frames, self.clip.durations, self.oneshot)

    def frame_source(self, frame: int) -> str:
        """Return the image[] that stands in for this element in one frame."""
        return f"image[{self.raws[0]};{self.raws[1]};{escape(self.clip.texture_of(frame))}]"

    def place(self, form: Builder) -> None:
        def draw(view: View, pen: Pen) -> None:
            pen.animation(view.rect, self.track, lambda frame: Look(self.clip.texture_of(frame)))

        rect = form.grid.image(self.pos, self.size)
        add_image(form, self, rect, self.clip.texture_of(0), draw)
        self._look_for_frames(form)

    def _look_for_frames(self, form: Builder) -> None:
        clip, media = self.clip, form.client.media
        missing = {
            frame: names[0]
            for frame in range(clip.frames)
            if (names := [n for n, _ in files_in(clip.texture_of(frame)) if not media.find(n)])
        }
        if not missing:
            return
        frame, name = next(iter(missing.items()))
        problem = missing_file(media, name)
        message = f"frame {frame + 1} of {clip.frames}: {problem.message}"
        if len(missing) > 1:
            message += f"; {len(missing) - 1} more of its frames are missing"
        advice = self._strip_advice(media) or problem.help
        form.report("missing-frame", "warning", message, self.node.span, advice)

    def _strip_advice(self, media: Media) -> str:
        texture, frames, durations = self.clip
        strip = next(filter(media.find, (f"{texture}.png", texture)), None)
        if strip is None:
            return ""
        engine = f"{self.raws[0]};{self.raws[1]};name;{strip};{frames};{durations[0]}"
        return (
            f"{strip} exists, and looks like a strip for the engine dialect: "
            f"animated_image[{engine}]"
        )
