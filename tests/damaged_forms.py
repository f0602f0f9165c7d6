"""The rules' examples with a few slips of the hand."""

from hypothesis import strategies as st

from formspec_anim.lint.catalog import RULES
from formspec_anim.lint.rule import HEAD

EXAMPLES = [text for rule in RULES.values() for text in (rule.bad, rule.good)]
SLIPS = ["", *"[];,\\:=<>^(.-0 \n\x1b", "nan", "1e30", "label[", "\\]"]


@st.composite
def damaged(draw):
    text = draw(st.sampled_from(EXAMPLES)) + draw(st.sampled_from(EXAMPLES)).removeprefix(HEAD)
    for _ in range(draw(st.integers(1, 4))):
        at = draw(st.integers(0, len(text)))
        text = text[:at] + draw(st.sampled_from(SLIPS)) + text[at + draw(st.integers(0, 2)) :]
    return text
