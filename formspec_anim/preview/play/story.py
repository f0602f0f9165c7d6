"""What was played, as a story that is known to work.

A story's clicks take time, and nobody wants to watch a player think. So the waits between the
steps are found by playing the story on a server of its own.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from formspec_anim.base.errors import FormspecError
from formspec_anim.base.geometry import clamp
from formspec_anim.form.texts import visible_texts
from formspec_anim.playing.story import steps
from formspec_anim.playing.story.mouse_and_keys import GLIDE, KEY_DELAY
from formspec_anim.playing.story.runner import StepRunner, playing
from formspec_anim.playing.story.step import Step
from formspec_anim.preview.open_view import at_rest
from formspec_anim.preview.play.recorder import Record
from formspec_anim.project.options import Options

_PAUSE = 1000  # milliseconds for the viewer, after the form's last change
_ROUND = 100
_LONGEST_WAIT = 3_600_000


class _Pace(NamedTuple):
    cuts_idling: bool
    keeps_time: bool  # the pointer hurries where the player did


_PACES = _Pace(True, False), _Pace(True, True), _Pace(False, True)  # the best to watch is first


class PlayedStory(NamedTuple):
    text: str
    ends_alike: bool


def ending_of(runner: StepRunner) -> object:
    """What the player sees, in a shape that can be compared."""
    if not (form := runner.player.form):
        return None
    texts = visible_texts(runner.screen.open.layout, at_rest(runner.screen.open.state))
    return form.name, form.text, form.scene.get("inventories"), texts


def story_of(
    folder: Path, options: Options, records: Sequence[Record], end: Record, ending: object
) -> PlayedStory:
    """Takes the first pace that leads to `ending`. Raises if the steps work at none."""
    unlike, failure = list[str](), None
    for pace in _PACES:
        try:
            with playing(folder / "init.lua", options.without_trace(), filmed=True) as runner:
                text = "".join(f"{step}\n" for step in _played(runner, records, end, pace))
                if ending_of(runner) == ending:
                    return PlayedStory(text, True)
                unlike.append(text)
        except FormspecError as error:
            failure = error
    if not unlike:
        raise FormspecError(f"the story was not saved, since it would fail: {failure}")
    return PlayedStory(unlike[0], False)


def _played(
    runner: StepRunner, records: Sequence[Record], end: Record, pace: _Pace
) -> Iterator[Step]:
    """Runs each step, after the wait that it needs, and yields both."""
    ahead = 0  # of the player's clock, over the story's
    for index, (step, time, quiet) in enumerate([*records, end]):
        is_end = index == len(records)
        if pace.cuts_idling:
            ahead += max(quiet - _PAUSE * bool(index), 0)
        room = time - ahead - runner.screen.time
        step, lead = _paced(step, room if pace.keeps_time else None)
        wait = max(room - lead, 0)
        if not pace.keeps_time:
            ahead += min(room - lead, 0)
            wait = max(wait // _ROUND * _ROUND, _PAUSE * is_end)
        # A story that does not end with a wait gets one of a second.
        wait = max(wait, is_end)
        waits = [min(wait - done, _LONGEST_WAIT) for done in range(0, wait, _LONGEST_WAIT)]
        for each in [*map(steps.WaitStep, waits), step][: -1 if is_end else None]:
            try:
                runner.run(each)
            except FormspecError as error:
                raise FormspecError(f"`{each}`: {error}") from None
            yield each


def _paced(step: Step, room: int | None) -> tuple[Step, int]:
    """The step, made to fit in `room`, and about how long it takes until it has its effect."""
    if isinstance(step, steps.TypeStep) and (letters := len(step.text)):
        delay = KEY_DELAY if room is None else clamp(room // letters, 0, KEY_DELAY)
        return replace(step, delay=None if delay == KEY_DELAY else delay), delay * letters
    if not any(each.name == "glide" for each in step.fields):
        return step, 0
    glide = GLIDE if room is None else clamp(room, 0, GLIDE)
    return replace(step, **{"glide": None if glide == GLIDE else glide}), glide
