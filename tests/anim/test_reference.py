import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from formspec_anim.base.errors import FormspecError
from formspec_anim.playing.animations.reference import normalize

GEAR = {"texture": "gear", "frames": 8, "durations": [100]}


@pytest.mark.parametrize(
    ("value", "canonical"),
    [
        ("spin", {"name": "spin"}),
        (" mymod:spin ", {"name": "mymod:spin"}),
        ("seq:12", {"name": "seq:12"}),
        ("seq:ges:spin", {"name": "ges:seq:spin"}),
        ("ges:seq:spin", {"name": "ges:seq:spin"}),
        ("gear:8,100", GEAR),
        ("gear:2,100,50", GEAR | {"frames": 2, "durations": [100, 50]}),
        ("gear:2,100,100", GEAR | {"frames": 2}),
        ("a^[lowpart:%s0:b.png:8,100", GEAR | {"texture": "a^[lowpart:%s0:b.png"}),
        (GEAR | {"durations": 100, "oneshot": False, "speed": 1.0, "blend_in": 0}, GEAR),
        (GEAR | {"props": [], "duration": None}, GEAR),
        ({"activity": "idle", "seed": 0, "skip_intro": False}, {"activity": "idle"}),
        (
            {"name": "a", "props": ["hat.png", {"texture": "b", "x": 0, "y": -1, "rotation": -90}]},
            {
                "name": "a",
                "props": [{"texture": "hat.png"}, {"texture": "b", "y": -1, "rotation": 270}],
            },
        ),
    ],
)
def test_only_what_differs_from_the_defaults_is_kept(value, canonical):
    assert normalize(value) == (canonical, ())


@pytest.mark.parametrize(
    "value",
    [
        *(None, "", " ", "ges:", "gear:8", "gear:", ":8,100", "gear:0,100", "gear:3,100,50"),
        *({}, {"speed": 2}, {"texture": "gear"}, {"activity": ""}, GEAR | {"durations": []}),
    ],
)
def test_an_incomplete_reference_is_nothing(value):
    reference, notes = normalize(value)
    assert reference is None
    assert "incomplete" in notes[-1]


@pytest.mark.parametrize(
    ("key", "value", "limit"),
    [("speed", 0, 0.1), ("speed", 9, 4), ("duration", 0, 0.1), ("duration", float("inf"), 3600)],
)
def test_clamping_is_reported(key, value, limit):
    reference, (note,) = normalize({"name": "a", key: value})
    assert reference[key] == limit
    assert f"`{key}` was clamped" in note


def test_props_are_limited():
    reference, notes = normalize(GEAR | {"props": [{"texture": "p", "x": -7, "y": 5.5}, *"abc"]})
    assert reference["props"] == [
        {"texture": "p", "x": -5, "y": 5},
        {"texture": "a"},
        {"texture": "b"},
    ]
    assert len(notes) == 3


def test_text_is_never_cut_inside_a_character():
    reference, (note,) = normalize("seq:" + "€" * 30)
    assert reference == {"name": "seq:" + "€" * 21}
    assert "cut to 64 bytes" in note
    assert normalize("€" * 50 + ":8,100").reference["texture"] == "€" * 42


def test_an_unknown_key_is_reported():
    reference, (note,) = normalize({"name": "a", "sped": 2})
    assert reference == {"name": "a"}
    assert "did you mean `speed`" in note


@pytest.mark.parametrize(
    "value",
    [
        *(3, ["a"], {"name": 3}, {"name": "a", "texture": "b"}, {"activity": "seq:a"}),
        *(GEAR | {"speed": bad} for bad in ("2", True, float("nan"))),
        *(GEAR | {"oneshot": 1}, GEAR | {"props": "a"}, GEAR | {"props": [1]}),
    ],
)
def test_a_wrong_type_is_an_error(value):
    with pytest.raises(FormspecError):
        normalize(value)


pieces = st.sampled_from(["ges:", "seq:", " ", ":", "3", ",", "€" * 21, "a", "\ud800"])
words = st.text(max_size=150) | st.lists(pieces).map("".join)
numbers = st.floats(allow_nan=False) | st.integers() | st.floats(-6, 6)
props = st.fixed_dictionaries(
    {"texture": words}, optional=dict.fromkeys(("x", "y", "rotation"), numbers)
)
common = dict.fromkeys(("duration", "speed", "blend_in", "blend_out", "seed"), numbers)
common |= dict.fromkeys(("oneshot", "skip_intro"), st.booleans()) | {"props": st.lists(props)}
clip = {"texture": words, "frames": st.integers(0, 3), "durations": st.lists(numbers, max_size=3)}


@given(
    st.one_of(
        words,
        st.fixed_dictionaries({"name": words}, optional=common),
        st.fixed_dictionaries({"activity": st.text()}, optional=common),
        st.fixed_dictionaries(clip, optional=common),
    )
)
def test_normalize_is_idempotent_and_survives_json(value):
    once = normalize(value).reference
    stored = json.dumps(once, allow_nan=False, ensure_ascii=False).encode()
    again, notes = normalize(json.loads(stored))
    assert again == once
    assert once is None or not notes
