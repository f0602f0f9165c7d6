"""The plain formspec of every frame: what a server sends to play the mod dialect."""

from itertools import groupby
from typing import NamedTuple

from formspec_anim.base import limits
from formspec_anim.film.rewrite.pieces import Piece, pieces_of, plain_text, tracks_of
from formspec_anim.form.elements.animated import AnimatedImage
from formspec_anim.form.elements.registry import read
from formspec_anim.schedule.plan import Playback, plan


class PlainFrame(NamedTuple):
    start: int  # milliseconds
    duration: int
    formspec: str


class PlainFrames(NamedTuple):
    frames: list[PlainFrame]
    loop: bool
    notes: tuple[str, ...] = ()


def plain_frames(text: str, playback: Playback) -> PlainFrames:
    """Writes each frame's formspec. The engine's animated_image[] stays: the client plays it."""
    elements = read(text)
    pieces: list[Piece] = []
    for is_text, run in groupby(pieces_of(elements), key=lambda piece: isinstance(piece, str)):
        group = list(run)
        pieces += ["".join(map(str, group))] if is_text else group
    steps, loop, notes = plan(tracks_of(pieces), playback)
    limits.FRAME_TEXT.enforce(len(text) * len(steps), "the animation")
    frames: list[PlainFrame] = []
    for step in steps:
        formspec = plain_text(pieces, step.frames)
        if frames and frames[-1].formspec == formspec:
            frames[-1] = frames[-1]._replace(duration=frames[-1].duration + step.duration)
        else:
            frames.append(PlainFrame(step.start, step.duration, formspec))
    if len(frames) > 1 and any(isinstance(element, AnimatedImage) for element in elements):
        notes += (
            "the client starts the engine's own animated_image[] again with each frame it is sent",
        )
    return PlainFrames(frames, loop, notes)
