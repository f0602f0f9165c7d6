"""What holds for any form, however broken."""

import json

from damaged_forms import damaged
from hypothesis import given, settings
from hypothesis import strategies as st

from formspec_anim import check
from formspec_anim.base.edits import before_edits, edited
from formspec_anim.base.findings import Edit, Finding, Span
from formspec_anim.base.geometry import Rect
from formspec_anim.lint.catalog import RULES
from formspec_anim.lint.overlaps import Overlaps
from formspec_anim.lint.report import FORMATS
from formspec_anim.syntax.escapes import escape

HEAD = "formspec_version[6]size[8,5]"


@settings(max_examples=400)
@given(damaged(), st.sampled_from([None, "5.0"]))
def test_any_form_gets_diagnostics_that_lie_in_it_and_can_be_shown(text, client):
    found = check(text, client=client)
    assert all(0 <= each.offset <= len(text) and each.code in RULES for each in found)
    assert len(json.loads(FORMATS["json"](found))) == len(found)
    assert "\x1b" not in "".join(show(found) for show in FORMATS.values())


@given(
    st.sampled_from(["label[1,1;%s]", "button[1,1;3,1;b;%s]", "textlist[1,1;4,2;t;%s,b;1]"]),
    st.lists(st.sampled_from([*"[];,\\a ", "label[", "1,1"]), max_size=8).map("".join),
)
def test_escaped_text_is_never_an_error(element, text):
    found = check(HEAD + element % escape(text) + "box[6,4;1,1;red]")
    assert [each for each in found if each.severity == "error"] == []


boxes = st.builds(
    lambda x, y, width, height: Rect.at((x, y), (width, height)),
    *[st.integers(-300, 300)] * 2,
    *[st.integers(1, 600)] * 2,
)


@given(st.lists(boxes, max_size=10), boxes)
def test_the_grid_finds_every_box_that_covers_a_quarter(others, box):
    overlaps = Overlaps()
    for index, other in enumerate(others):
        overlaps.add(other, index)
    wanted = {i for i, other in enumerate(others) if other.clipped(box).area * 4 >= box.area}
    assert {index for area, index in overlaps.over(box) if area * 4 >= box.area} == wanted


def test_a_pile_of_boxes_is_not_searched_whole():
    overlaps, box = Overlaps(), Rect(10, 10, 60, 60)
    for index in range(5000):
        overlaps.add(box, index)
    assert 0 < len(list(overlaps.over(box))) < 100


def test_a_place_is_found_again_in_the_text_before_its_fixes():
    text, edits = "ab;cd--ef", [Edit(Span(2, 2), "\\"), Edit(Span(5, 7), "")]
    fixed = edited(text, edits)
    assert fixed == "ab\\;cdef"
    found = [Finding("x", "note", c, Span(fixed.index(c), fixed.index(c))) for c in "ab;cdef"]
    assert "".join(text[each.span.start] for each in before_edits(found, edits)) == "ab;cdef"
