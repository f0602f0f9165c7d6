"""Steps as values, and as the lines of a story."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from formspec_anim import FormspecError, Player
from formspec_anim.playing.story import steps
from formspec_anim.playing.story.player_steps import SendStep
from formspec_anim.playing.story.script import read_steps
from formspec_anim.playing.story.step import STEP_TYPES, Step
from formspec_anim.playing.story.values import Coordinates, SlotName

# Texts that look like something else are the likeliest to come back changed.
LOOKALIKES = st.sampled_from(["", "7", "a=b", "in=1s", "main[1]", "1,2", "3px,4px", "{a}", "#"])
TEXTS = LOOKALIKES | st.text(" \t\n\b\r\"'#\\{}[]=,.1anxé", max_size=8)
SLOTS = st.sampled_from(["main[1]", "nodemeta:8,8,8:src[12]", "a=b[3]"])
UNITS = st.integers(-9999, 9999).map(lambda number: number / 100)
PIXELS = st.integers(-5, 2000)
FILES = st.text("ab /'\"#", min_size=1, max_size=6)
BY_USAGE = {
    "NAME|LIST[N]|X,Y|Xpx,Ypx": TEXTS
    | SLOTS.map(SlotName)
    | st.builds(Coordinates, UNITS, UNITS, st.just(False))
    | st.builds(Coordinates, PIXELS, PIXELS, st.just(True)),
    "LIST[N]": SLOTS,
    'NUMBER|"ENTRY"': TEXTS | st.integers(0, 999),
    'NUMBER|"ROW"': TEXTS | st.integers(0, 999),
    "NUMBER|PERCENT%|start|end": UNITS | st.sampled_from(["start", "end", "12.5%"]),
    "TIME": st.integers(0, 3_600_000),
    "true|false": st.booleans(),
    "show|hide": st.booleans(),
    "on|off": st.sampled_from(["on", "off"]),
    "TIMES": st.integers(2, 8),
    "BUTTON": st.sampled_from(["left", "right"]),
    "NUMBER": st.integers(0, 9999),
    "NOTCHES": st.integers(-999, 999),
    "X,Y,Z": st.tuples(*[st.integers(-30_900, 30_900)] * 3),
    "FILE": FILES,
    "FILE.png": FILES.map("{}.png".format),
    "PLAYER": st.sampled_from(["bob", "7", "a-b"]),
    "PRIVS": st.sampled_from([(), ("shout",), ("interact", "a:b")]),
    "KEYS": st.sampled_from([(), ("sneak",), ("sneak", "aux1")]),
    "form|chat": st.sampled_from(["form", "chat"]),
    '"NAME=VALUE" ...': st.lists(TEXTS.map("at={}".format), max_size=3).map(tuple),
    "JSON": st.lists(TEXTS | st.integers(0, 9), max_size=2),
}
_TARGET = "NAME|LIST[N]|X,Y|Xpx,Ypx"
BY_USAGE[f"{_TARGET}|none"] = BY_USAGE[_TARGET] | st.sampled_from([None, "none"])


def values_for(kind, field):
    is_key = kind is steps.KeyStep
    return (
        st.sampled_from(["enter", "ctrl+a"]) if is_key else BY_USAGE.get(field.syntax.usage, TEXTS)
    )


@pytest.mark.parametrize("kind", STEP_TYPES.values(), ids=STEP_TYPES)
@settings(max_examples=25)
@given(data=st.data())
def test_a_printed_step_is_parsed_as_itself(kind, data):
    fields = [each for each in kind.fields if each.is_required or data.draw(st.booleans())]
    step = kind(**{each.name: data.draw(values_for(kind, each)) for each in fields})
    (line,), findings = read_steps(f"{step}  # a comment\n")
    assert (line.step, findings) == (step, [])
    assert step.checked() == step


@pytest.mark.parametrize(
    ("text", "step"),
    [
        ("lua x=1", steps.LuaStep("x=1")),
        ("lua [[ x = 1 ]] # [a]", steps.LuaStep(" x = 1 ")),
        ("lua [[\nx = a[b[1]]\n# y\n]]\nwait 1s", steps.LuaStep("\nx = a[b[1]]\n# y\n")),
        ("lua [[\nx = '['\n]]", steps.LuaStep("\nx = '['\n")),
        ("lua [=[ x = [[\na]]\n]=]", steps.LuaStep(" x = [[\na]]\n")),
        ("send a=1 'b=c d' at=1,2,3", SendStep(("a=1", "b=c d"), at=(1, 2, 3))),
        ("open at=1,2,3", steps.OpenStep(at=(1, 2, 3))),
        ("click main[1] in=1s", steps.ClickStep(SlotName("main[1]"), glide=1000)),
        ('click "main[1]"', steps.ClickStep("main[1]")),
        ("hover 10,20px", steps.HoverStep(Coordinates(10, 20, in_pixels=True))),
        ("type 1,2 'a\\n'", steps.TypeStep("1,2", "a\\n")),
        ("select a 2", steps.SelectStep("a", 2)),
        ('select a "2"', steps.SelectStep("a", "2")),
        ('play a {"name": "b"} for=2s', steps.PlayStep("a", '{"name": "b"}', duration=2000)),
    ],
)
def test_a_word_is_read_by_its_place_in_the_line(text, step):
    assert read_steps(text)[0][0].step == step


@pytest.mark.parametrize(
    "step",
    [
        steps.WaitStep(-1),
        steps.PutStep("main", "a:b"),
        steps.KeyStep("banana"),
        steps.UseStep("a:b", button="middle"),
        steps.OpenStep(at=(0, 99_999, 0)),
    ],
    ids=str,
)
def test_a_value_that_no_story_could_hold_is_refused(step):
    with pytest.raises(FormspecError):
        step.checked()


def test_each_step_that_needs_no_file_is_a_method_of_the_player():
    verbs = {verb for verb, kind in STEP_TYPES.items() if kind.run is not Step.run}
    assert verbs - {"as"} <= vars(Player).keys()
