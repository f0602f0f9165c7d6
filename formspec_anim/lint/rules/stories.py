"""Stories, whose faults are found by running them, and captured forms."""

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

    It is misspelt, has a bad value, or names a file, an element or an animation that does not
    exist. `render` refuses such a story.
    """,
    bad=_SHOW + "wait 500",
    good=_SHOW + "wait 500ms",
    ending=STORY,
)

ADJUSTED_VALUE = Rule(
    "adjusted-value",
    "animation",
    "note",
    """A value in a story's `play` step was changed or left out.

    It was out of range, or means nothing there. The note says which value is used.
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

    The mod may now show a different form. Capture it again, or use a story that plays the mod,
    which is always up to date.
    """
    if sender := subject.layout.scene.sender:
        yield from (Fault(each.span, each.message, each.help) for each in sender.findings())
