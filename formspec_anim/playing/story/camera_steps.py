"""The steps that speak to a film's viewer. The player and the mod notice none of them."""

from dataclasses import KW_ONLY
from typing import TYPE_CHECKING

from formspec_anim.base.findings import Finding
from formspec_anim.base.geometry import Rect
from formspec_anim.form import targets
from formspec_anim.playing.story import values
from formspec_anim.playing.story.camera import CloseUp, Zoom
from formspec_anim.playing.story.places import box_of
from formspec_anim.playing.story.step import Step

if TYPE_CHECKING:
    from formspec_anim.playing.story.runner import StepRunner
    from formspec_anim.playing.story.story_run import StoryRunner

_ZOOM_FRAME = 40  # milliseconds; each is a whole new picture in the file


class CaptionStep(Step, form=False, player=False):
    """Shows a text under the form, until the next one. "" ends it."""

    text: values.CaptionText

    def run(self, runner: "StepRunner") -> None:
        runner.screen.camera.caption = self.text.strip()

    def run_in_story(self, story: "StoryRunner") -> None:
        super().run_in_story(story)
        client = story.runner.client
        letters = "".join(self.text.split())
        if lacking := [char for char in letters if client.font.glyphs[char].missing]:
            message = f"no font has U+{ord(lacking[0]):04X} ({lacking[0]}) for this caption"
            span, advice = story.line.spans["text"], client.fonts.advice
            story.findings.append(Finding("missing-glyph", "warning", message, span, advice))


class HighlightStep(Step, form=False, player=False):
    """Draws a ring around a target, or with None around nothing."""

    name: values.TargetOrNone

    def run(self, runner: "StepRunner") -> None:
        if self.name is not None:
            _box_in_sight(runner, self.name)
        runner.screen.attention.highlighted = self.name


class ZoomStep(Step, form=False, player=False):
    """Moves in on a target, or with None back out."""

    name: values.TargetOrNone
    _: KW_ONLY
    times: values.Magnification = 2
    glide: values.Milliseconds | None = None

    def run(self, runner: "StepRunner") -> None:
        end = None if self.name is None else CloseUp(_box_in_sight(runner, self.name), self.times)
        attention, movement = runner.screen.attention, runner.input(self.glide)
        start = attention.zoom.end if attention.zoom else None
        attention.zoomed = attention.zoomed if end is None else self.name
        attention.zoom = Zoom(start, end, 0)
        for done in movement.eased(_ZOOM_FRAME) if start != end else ():
            if attention.zoom:  # the form may go meanwhile
                attention.zoom = Zoom(start, end, done)
        if attention.zoom:
            attention.zoom = end and Zoom(end, end)


def _box_in_sight(runner: "StepRunner", target: values.Target) -> Rect:
    def look() -> Rect:
        runner.require_form()
        box = box_of(runner.screen.open, target)
        targets.middle(box, target.text if isinstance(target, values.SlotName) else str(target))
        return box

    return runner.retrying(look)


class CameraStep(Step, form=False, player=False):
    """Turns the camera "off" or "on". While it is off, steps happen but are not in the film."""

    state: values.Switch

    def run(self, runner: "StepRunner") -> None:
        runner.screen.camera.listen(runner.screen.events, runner.client)
        runner.screen.camera.is_on = self.state == "on"
