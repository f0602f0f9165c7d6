"""`--fix` does what `check` has promised, and does no harm."""

import pytest
from damaged_forms import damaged
from hypothesis import given, settings

from formspec_anim import check
from formspec_anim.base.source import Source
from formspec_anim.form.form import lay_out
from formspec_anim.lint import subject
from formspec_anim.lint.fixing import fix_file
from formspec_anim.lint.report import fixable
from formspec_anim.lint.run import LintOptions
from formspec_anim.project.environment import environment_for
from formspec_anim.project.options import Options

HEAD = "formspec_version[6]size[8,6]"


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("fix") / "a.formspec"


def fixed(path, text):
    path.write_bytes(text.encode())
    count = fix_file(path, Options(), LintOptions())
    return count, path.read_bytes().decode()


def errors(text):
    return sum(each.severity == "error" for each in check(text))


def layout(text):
    return lay_out(Source(text), environment_for(None, Options())).layout


def assert_harmless(path, text):
    promised = sum(map(fixable, check(text)))
    count, after = fixed(path, text)
    assert count == promised
    assert errors(after) <= errors(text)
    if layout(text).header.size is not None:
        assert layout(after).rect == layout(text).rect


@pytest.mark.parametrize(
    "text",
    [
        HEAD + "box[6,1;2,1;#ffff]anchor[2147483647,0.5 ",
        HEAD + "label[1,1;Hi]position[0.2,0.5]",
        HEAD + "Padding[0.3,0.3]box[1,1;1,1;f80]",
        "formsp[ec_version[2]size[5,5]size[12,13]\ninvsize[6,4;]",
    ],
)
def test_a_fix_keeps_its_promise_moves_nothing_and_adds_no_error(path, text):
    assert_harmless(path, text)


@settings(max_examples=150)
@given(text=damaged().filter(lambda text: text.startswith(("form", "size"))))
def test_that_holds_for_any_form(path, text):
    assert_harmless(path, text)


def test_one_unsafe_fix_does_not_stop_the_others(path):
    text = HEAD + "box[1,1;1,1;f80]position[0.2,0.5]Label[1,3;Hi]"
    assert fixed(path, text) == (2, HEAD + "box[1,1;1,1;#f80]position[0.2,0.5]label[1,3;Hi]")


def test_fixes_that_touch_are_made_together(path):
    assert fixed(path, HEAD + "box[1,1;1,1;f80") == (2, HEAD + "box[1,1;1,1;#f80]")


def test_the_form_is_read_no_more_often_for_more_fixes(path, monkeypatch):
    readings = []
    monkeypatch.setattr(subject, "lay_out", lambda *given: readings.append(1) or lay_out(*given))

    def cost(count):
        readings.clear()
        assert fixed(path, HEAD + "tooltip[1,1;1,1;Rest; sail]" * count)[0] == count
        return len(readings)

    assert cost(10) == cost(1500) > 0
