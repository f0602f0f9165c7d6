import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

import formspec_anim
from formspec_anim.base.color import parse_color
from formspec_anim.base.errors import LimitError
from formspec_anim.base.numbers import is_yes, to_float, to_int
from formspec_anim.form.elements.registry import BUILT_IN, read
from formspec_anim.syntax.escapes import escape, split, unescape
from formspec_anim.syntax.parser import parse_nodes

awkward = st.text(st.sampled_from("ab[];,\\ \n\t\x1b\0é"), max_size=40)


def cut(text, separator):
    """The rule, one character at a time: a backslash protects the next character."""
    pieces, protected = [""], False
    for char in text:
        if char == separator and not protected:
            pieces.append("")
        else:
            pieces[-1] += char
        protected = char == "\\" and not protected
    return pieces


@given(awkward | st.text())
def test_nodes_cover_the_text_exactly(text):
    nodes = parse_nodes(text)
    assert "".join(text[node.start : node.end] for node in nodes) == text
    assert all(text[slice(*node.span)] == node.text for node in nodes)


@given(awkward)
def test_elements_end_at_unescaped_brackets_and_names_at_the_first_opening_one(text):
    expected = [piece.split("[", 1) for piece in cut(text, "]") if "[" in piece]
    assert [
        [node.head, node.body] for node in parse_nodes(text) if node.body is not None
    ] == expected


@given(awkward, st.sampled_from(";,"))
def test_split_follows_the_rule(text, separator):
    assert split(text, separator) == cut(text, separator)


@given(st.text())
def test_escaped_text_survives_as_one_parameter(text):
    assert unescape(escape(text)) == text
    [label] = formspec_anim.parse(f"label[1,2;{escape(text)}]")
    assert label.parameters == {"pos": [1, 2], "text": text}


@given(st.sampled_from(sorted(BUILT_IN)), st.lists(awkward | st.just("1,2"), max_size=11))
def test_reading_never_raises(name, parameters):
    assert read(f"{name}[{';'.join(parameters)}]")[0].node.name == name


def test_all_names_of_the_client_are_known():
    assert len(BUILT_IN - {"formspec_ast:centered_label"}) == 54


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (" size [1,1]\n\t label[0,0;a[b]", ["size", "label"]),
        ("label[0,0;no closing bracket", ["label"]),
        ("junk label[0,0;a]", ["junk label"]),
        ("]]  ]box[0,0;1,1;red] trailing", ["box"]),
        ("label[0,0;a\\]box[0,0;1,1;red]", ["label"]),
        ("label[0,0;a\\\\]box[0,0;1,1;red]", ["label", "box"]),
    ],
)
def test_names(text, names):
    assert [element.name for element in formspec_anim.parse(text)] == names


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("image_button[0,0;1,1;a.png;n;l]", True),
        ("image_button[0,0;1,1;a.png;n;l;true]", False),
        ("image_button[0,0;1,1;a.png;n;l;true;false]", True),
        ("button[0,0,0;1,1;n;l]", False),
        ("button[0,0;1,1;n;l;more]", False),
        ("formspec_version[12]button[0,0;1,1;n;l;more]", True),
        ("tooltip[n;text;red]", False),
        ("tooltip[0,0;1,1;text]", True),
        ("list[context;main;0,0;-1,1]", False),
        ("size[8,7;]", True),
        ("style[a;bold]", False),
        ("listring[]", True),
    ],
)
def test_what_the_client_drops_has_no_parameters(text, kept):
    assert (formspec_anim.parse(text)[-1].parameters is not None) == kept


def test_numbers_are_read_as_c_reads_them():
    assert [to_float(text) for text in (" 1.5x", "1e1", ".5", "nil", "", "0x10", "1e")] == [
        *(1.5, 10, 0.5, 0, 0, 16, 1)
    ]
    assert math.isnan(to_float("-nan"))
    assert [to_int(text) for text in ("12.9", " -3", "x1", "007", "9" * 5000)] == [12, -3, 0, 7, -1]
    assert [is_yes(text) for text in (" True", "y", "2", "false", "0", "")] == [1, 1, 1, 0, 0, 0]


@pytest.mark.parametrize(
    ("text", "color"),
    [
        ("#f80", (255, 136, 0, 140)),
        ("#ff880040", (255, 136, 0, 64)),
        ("Orange", (255, 165, 0, 255)),
        ("black#8", (0, 0, 0, 136)),
        *((bad, None) for bad in ("", "#", "#12345", "#ggg", " red", "red#123", "grean")),
    ],
)
def test_colors(text, color):
    assert parse_color(text, 140) == color


def test_too_many_elements_are_refused_before_parsing():
    with pytest.raises(LimitError, match="100,000 elements"):
        parse_nodes("a[]" * 100_001)
