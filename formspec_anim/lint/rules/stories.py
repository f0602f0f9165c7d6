"""Storyboards, whose faults are found by acting them, and captured forms."""

from collections.abc import Iterator

from formspec_anim.base.filetypes import RECORDING, STORY
from formspec_anim.lint.rule import Fault, Rule, rule
from formspec_anim.lint.subject import Subject

_SHOW = "show oven.formspec\n"

BAD_STEP = Rule(
    "bad-step",
    "syntax",
    "error",
    """A step of a story cannot be read or done.

    It is misspelt, has a bad value, or names a file, an element or an animation that is not there.
    `render` refuses such a story.
    """,
    bad=_SHOW + "wait 500",
    good=_SHOW + "wait 500ms",
    ending=STORY,
)

ADJUSTED_VALUE = Rule(
    "adjusted-value",
    "animation",
    "note",
    """A value of a story's `play` step was clamped, rounded, cut or left out.

    The animation plays with the value that the note gives.
    """,
    bad=_SHOW + "play start dial:3,100 speed=9",
    good=_SHOW + "play start dial:3,100 speed=4",
    ending=STORY,
)

_HEADER = '{"format": "formspec-anim recording", "version": 1}\n'
_CAPTURED = _HEADER + '{"time": 0, "formspec": "size[4,2]", "scene": {"lua": {%s}}}\n'


@rule(
    "meaning",
    "warning",
    bad=_CAPTURED % '"place": "init.lua:7", "mod": ".", "digest": "0123456789abcdef"',
    good=_CAPTURED % '"place": "init.lua:7"',
    ending=RECORDING,
)
def stale_capture(subject: Subject) -> Iterator[Fault]:
    """The mod's Lua has changed since this form was captured.

    The form may no longer be what the mod shows. A story that plays the mod is never stale.
    """
    if sender := subject.layout.scene.sender:
        yield from (Fault(each.span, each.message, each.help) for each in sender.findings())
