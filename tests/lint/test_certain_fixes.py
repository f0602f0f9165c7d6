"""Which fixes are certain, and how much work goes into trying them."""

import re
from contextlib import suppress

import pytest

from formspec_anim import check
from formspec_anim.base.edits import edited
from formspec_anim.base.errors import LimitError
from formspec_anim.lint import trial
from formspec_anim.lint.catalog import RULES
from formspec_anim.lint.report import fix_of

HEAD = "formspec_version[6]size[10,8]"


@pytest.mark.parametrize(
    "case",
    [
        "checkbox[1,1;1,1;a;A;true]",
        "field[1,3;3,1;c;C;;false]",
        "tooltip[1,1;1,1;x;red]",
        "label[1,1;name;Hello]",
        "button[1,1; 3,1; ok; OK; Go on]",
        "field[1,1;3,1;who;Sam]",
        "container[1,1,4,4]container_end[]",
        "textlist[1,1;4,2;t;a,b;1,2]",
        "button[1.5;3,1;ok;OK]",
        "label[1,1;5;3]",
        "button[1,1;3,1;ok];OK]",
        r"label[1,1;\[x\]button[1,3;3,1;ok;OK]",
        r"label[1,1;C:\\\;D:]",
        "box[1,1;1,1;bed]",
        "box[1,1;1,1;16711680]",
        "checkbox[1,1;c;Level;5]",
    ],
)
def test_a_fault_with_two_readings_is_not_fixed(case):
    found = check(HEAD + case)
    assert found
    assert not any(map(fix_of, found))


@pytest.mark.parametrize(
    ("case", "fixed"),
    [
        ("label[1,1;Rest; then; sail]", r"label[1,1;Rest\; then\; sail]"),
        ("box[1,1;1,1;red;]", "box[1,1;1,1;red]"),
        ("style_type[button;border=false;]", "style_type[button;border=false]"),
        ("button[0,5,1,5;3,1;ok;OK]", "button[0.5,1.5;3,1;ok;OK]"),
        ("button[1,1;3;1;ok;OK]", "button[1,1;3,1;ok;OK]"),
        ("field[1,1;3,1;who;]", "field[1,1;3,1;who;;]"),
    ],
)
def test_a_certain_fix(case, fixed):
    (found,) = check(HEAD + case)
    assert edited(HEAD + case, fix_of(found)) == HEAD + fixed


def test_half_a_pair_of_parameters_is_named():
    assert "`background` without the `color`" in check(HEAD + "tooltip[1,1;1,1;x;red]")[0].message


@pytest.mark.parametrize("piece", [";", "; a", ",1", "label[", r"\;"])
def test_no_fix_is_tried_on_a_huge_element(piece, monkeypatch):
    monkeypatch.setattr(trial, "read", lambda text: pytest.fail("a fix was tried"))
    assert check(f"{HEAD}box[1,1;{piece * 50_000}]")


def test_a_long_text_still_has_its_cause_named():
    form = f"{HEAD}box[{';' * 50_000}]textarea[1,1;4,4;;;{'word ' * 20_000}; end]"
    assert [d.code for d in check(form, select="syntax")] == [
        "parameter-count",
        "unescaped-semicolon",
    ]


@pytest.mark.parametrize("number", ["9" * 400, "-1e999", "nan"], ids=["long", "infinite", "nan"])
def test_no_number_is_too_much_for_a_rule(number):
    for form in {rule.bad for rule in RULES.values() if not rule.ending}:
        for old in re.compile(r"[\d.]*\d").finditer(form, len(HEAD) - 1):
            text = form[: old.start()] + number + form[old.end() :]
            with suppress(LimitError):
                assert all(each.offset <= len(text) for each in check(text))
