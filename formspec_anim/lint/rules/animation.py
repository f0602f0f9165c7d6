"""animated_image[], in both dialects."""

import re
from collections.abc import Iterator

from formspec_anim.base.findings import Edit, Span
from formspec_anim.form.elements.animated import AnimatedImage, ModAnimation
from formspec_anim.form.layout.element import BaseElement, Skipped
from formspec_anim.form.mod_playing import Playing, playings
from formspec_anim.lint.families import BUTTONS, FIELDS
from formspec_anim.lint.rule import HEAD, Fault, relayed, rule
from formspec_anim.lint.rules.media import WITH_MEDIA, media_is_known
from formspec_anim.lint.subject import Subject, read_value, value_of
from formspec_anim.media.textures.pieces import shown
from formspec_anim.media.textures.syntax import has_files
from formspec_anim.syntax.escapes import split
from formspec_anim.syntax.tree import Node

_STRIP = HEAD + "animated_image[1,1;2,2;;air.png;%s]"
_CLIP = HEAD + "animated_image[1,1;2,2;%s]"
_ONCE = _CLIP % "dial_%%s.png^\\[%s:3,100;true"
_TOO_LARGE = _ONCE % "resize:16x2048"
_DECIMAL = re.compile(r"\s*(\d{1,9}(\.\d*)?|\.\d+)\s*", re.ASCII)
# No screen shows a frame as brief as this, so the number was not meant as milliseconds.
_TOO_BRIEF = 5
_RESET = (*BUTTONS, *FIELDS)


def _timing(node: Node) -> list[tuple[str, Span]]:
    """The frame count and the durations of the mod dialect, even where that is dropped."""
    raws = split(node.body or "", ";")
    if node.name != "animated_image" or len(raws) not in (3, 4) or ":" not in raws[2]:
        return []
    start = len(raws[0]) + len(raws[1]) + 2 + raws[2].rindex(":") + 1
    words = re.finditer(r"[^,\\]+", raws[2].rpartition(":")[2])
    return [(word[0], node.body_span(start + word.start(), len(word[0]))) for word in words]


@rule("animation", "error", cause=True, bad=_STRIP % "4;0.25", good=_STRIP % "4;250")
def duration_in_seconds(subject: Subject) -> Iterator[Fault]:
    """A frame's duration seems to be in seconds, but it must be in milliseconds.

    The engine reads `0.25` as 0, so the picture never moves. That is a warning. The formspec_anim
    mod drops an element with a duration below 1. That is an error. A whole number below 5 is
    reported too.
    """
    for each in subject.each(AnimatedImage, ModAnimation, Skipped):
        timing = _timing(each.node)
        timing = timing[1:] if all(_DECIMAL.fullmatch(raw) for raw, _ in timing) else []
        if isinstance(each, AnimatedImage) and not each.texture.isdigit():  # else they shifted
            timing = [(each.raws[5], value_of(each, "frame_duration").span)]
        numbers = [(float(raw), span) for raw, span in timing if _DECIMAL.fullmatch(raw)]
        if numbers and all(0 < number < _TOO_BRIEF for number, _ in numbers):
            edits = tuple(Edit(span, str(max(round(n * 1000), _TOO_BRIEF))) for n, span in numbers)
            number, span = numbers[0]
            dropped, certain = isinstance(each, Skipped), min(numbers)[0] < 1
            if dropped and not certain:  # then something else has dropped it
                continue
            effect = "the element is dropped" if dropped else f"it reads as {int(number)} ms"
            message = f"a duration is in milliseconds and {number:g} looks like seconds; {effect}"
            advice = f"write {edits[0].replacement}"
            yield Fault(span, message, advice, edits, certain, None if dropped else "warning")


@rule(
    "animation", "error", cause=True, bad=_CLIP % "dial:3,100,50", good=_CLIP % "dial:3,100,50,400"
)
def duration_count(subject: Subject) -> Iterator[Fault]:
    """A list of durations has the wrong length, so the element is dropped.

    The mod dialect (the animated_image[] of the formspec_anim mod) takes one duration for all
    frames, or exactly one for each.
    """
    for each in subject.each(Skipped):
        timing = _timing(each.node)
        if len(timing) > 2 and all(_DECIMAL.fullmatch(raw) for raw, _ in timing):
            frames, given = int(float(timing[0][0])), len(timing) - 1
            if frames != given:
                message = f"there are {given} durations for {frames} frames; the element is dropped"
                span = Span(timing[1][1].start, timing[-1][1].end)
                yield Fault(span, message, f"give one duration, or {frames}")


@rule("animation", "warning", bad=_STRIP % "4;250;7", good=_STRIP % "4;250;3")
def bad_frame_number(subject: Subject) -> Iterator[Fault]:
    """An animation's frame count, frame duration or start frame is out of range.

    The count and the duration must be 1 or more, or the picture does not move. Frames count from 1.
    If the start is past the last frame, the client starts at the last frame.
    """
    for each in subject.each(AnimatedImage):
        count, duration = value_of(each, "frame_count"), value_of(each, "frame_duration")
        if each.frame_count < 1 and re.fullmatch(r"[-\d.]*", count.raw):
            message = f"a strip of {each.frame_count} frames is shown whole, and does not move"
            yield Fault(count.span, message, "give the number of frames in the strip")
        elif each.frame_duration < 0 < each.frame_count - 1 or not duration.raw:
            yield Fault(duration.span, "the image never animates", "give a duration of 1 or more")
        elif each.frame_start > each.frame_count > 0:
            message = f"there is no frame {each.frame_start} of {each.frame_count} to start at"
            yield Fault(value_of(each, "frame_start").span, message)


@rule("animation", "warning", bad=_STRIP % "5;250", good=_STRIP % "4;250")
def uneven_strip(subject: Subject) -> Iterator[Fault]:
    """The height of an animation's texture cannot be divided by its frame count.

    The client rounds each frame's height down, so the picture slowly slides. The frames must be one
    below the other, not side by side.
    """
    client = subject.layout.client
    for each in subject.each(AnimatedImage):
        count = each.frame_count
        if count < 2 or not has_files(client.media, each.texture):
            continue
        image, problems = client.textures.get(each.texture)
        if image is None or problems:
            continue
        width, height = image.size
        sideways = width == height * count
        if sideways or height % count:
            fault = "lie side by side in" if sideways else "do not divide the height of"
            message = f"{count} frames {fault} {shown(each.texture)}, which is {width}x{height}"
            advice = f"it has {height // width} square frames" * (
                height > width and not height % width
            )
            advice = "put the frames one below the other" if sideways else advice
            yield Fault(value_of(each, "frame_count").span, message, advice)


@rule("animation", "warning", bad=_CLIP % "dial:4,100", good=_CLIP % "dial:3,100", given=WITH_MEDIA)
def missing_frame(subject: Subject) -> Iterator[Fault]:
    """No media folder has the texture of a frame.

    In the mod dialect (the animated_image[] of the formspec_anim mod), frame 1 of `dial` is
    `dial_1.png`. If the name has a `%s`, the number replaces that. Like missing-texture, `check`
    reports this only when it knows media folders.
    """
    for fault in relayed(subject, "missing-frame"):
        if subject.shared(media_is_known):
            yield fault


def _playings(subject: Subject) -> list[Playing]:
    return playings(subject.form, subject.client)


def _inputs(subject: Subject) -> list[BaseElement]:
    return [e for e in subject.elements if e.node.name in _RESET and read_value(e, "name")]


@rule(
    "animation",
    "warning",
    bad=_TOO_LARGE + "field[4,1;3,1;who;Name;]",
    good=_ONCE % "noalpha" + "field[4,1;3,1;who;Name;]",
    given=WITH_MEDIA,
)
def input_resets(subject: Subject) -> Iterator[Fault]:
    """The client cannot play an animation by itself, so the form's buttons and fields are reset.

    formspec_anim.show_formspec then sends the whole form again for each frame. That empties the
    fields, and loses a click if the mouse button is down at that moment. list[] is not affected.
    With formspec_anim.expand, the animation stands still.
    """
    inputs = _inputs(subject)
    for each in subject.shared(_playings) if inputs else ():
        if each.obstacle:
            more = f" and {len(inputs) - 1} more" * (len(inputs) > 1)
            message = (
                f"the client cannot play this by itself: {each.obstacle}. Each frame that is sent "
                f"resets {inputs[0].node.name}[] {shown(read_value(inputs[0], 'name'))}{more}"
            )
            yield Fault(each.element.node.span, message, each.advice)


@rule("animation", "note", bad=_TOO_LARGE, good=_ONCE % "noalpha", given=WITH_MEDIA)
def animation_fallback(subject: Subject) -> Iterator[Fault]:
    """The client cannot play an animation in the mod dialect by itself.

    formspec_anim.show_formspec then sends the whole form again for each frame. With
    formspec_anim.expand, the animation stands still. In a form with buttons or fields, this is
    reported as input-resets.
    """
    for each in () if _inputs(subject) else subject.shared(_playings):
        if each.obstacle:
            message = f"the client cannot play this by itself: {each.obstacle}"
            yield Fault(each.element.node.span, message, each.advice)


@rule("animation", "note", bad=_ONCE % "opacity:99", good=_ONCE % "noalpha", given=WITH_MEDIA)
def one_shot_repeats(subject: Subject) -> Iterator[Fault]:
    """A one-shot plays again if its form stays open for long.

    The client can only loop, so the other frames come back under the last one, and show where that
    is transparent. formspec_anim.show_formspec prevents that if the form has nothing to fill in.
    """
    for each in subject.shared(_playings):
        for note in each.notes:
            yield Fault(each.element.node.span, note, "draw the frames on an opaque background")
