"""A story as the plain formspecs that a server would send."""

from pathlib import Path

from formspec_anim.base import limits
from formspec_anim.base.edits import edited
from formspec_anim.base.findings import Edit
from formspec_anim.base.geometry import clamp
from formspec_anim.film.film import timed
from formspec_anim.film.rewrite.frames import PlainFrame, PlainFrames
from formspec_anim.film.rewrite.pieces import pieces_of, plain_text, tracks_of
from formspec_anim.form.elements.animated import AnimatedImage
from formspec_anim.form.elements.registry import read
from formspec_anim.load import load_forms
from formspec_anim.playing.animations.plain_text import rewritten
from formspec_anim.playing.story.story_run import run_story
from formspec_anim.project.options import Options
from formspec_anim.schedule.changes import periods
from formspec_anim.schedule.track import Track

_FRAME_START = 6  # the parameter's index


def story_frames(path: Path, options: Options) -> PlainFrames:
    """The forms and all that plays on them. The pointer and the inputs are the player's."""
    (run := run_story(path, options, load_forms)).require_playable(options)
    shots = run.shots
    texts: list[str] = []
    durations: list[int] = []
    last, size = None, 0
    for shot in shots:
        pieces = list(pieces_of(shot.sent.form_with(shot.blends).elements))
        tracks = tracks_of(pieces)
        for time, duration in periods(tracks, shot.age, shot.duration):
            text = plain_text(pieces, {track: track.frame_at(time) for track in tracks})
            if text == last:
                durations[-1] += duration
                continue
            limits.FRAME_TEXT.enforce(size := size + len(text), "the story")
            texts.append(_resumed(last := text, time))
            durations.append(duration)
    steps, loop, notes = timed(durations, options.playback)
    if any(shot.state.pointer or shot.state.values for shot in shots):
        notes += ("the pointer and the inputs are left out: in the game they are the player's",)
    frames = [PlainFrame(start, duration, texts[index]) for start, duration, index in steps]
    return PlainFrames(frames, loop, notes)


def _resumed(text: str, time: int) -> str:
    """The client starts a strip again with each form it is sent, so start it where it was."""
    edits = []
    for element in read(text) if time and "animated_image" in text else ():
        if isinstance(element, AnimatedImage) and element.frame_duration > 0 < element.frame_count:
            first = clamp(element.frame_start, 1, element.frame_count) - 1
            track = Track(element.frame_count, (element.frame_duration,), start=first)
            if (frame := track.frame_at(time)) != first:
                source = rewritten(element, {_FRAME_START: str(frame + 1)})
                edits.append(Edit(element.node.span, source))
    return edited(text, edits)
