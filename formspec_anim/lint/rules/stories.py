"""Storyboards. Acting the script finds these."""

from formspec_anim.base.filetypes import STORY
from formspec_anim.lint.rule import Rule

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
