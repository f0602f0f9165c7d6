"""`render` loads the rules only for a form that may have an error."""

import subprocess
import sys
from contextlib import suppress

from damaged_forms import EXAMPLES, damaged
from hypothesis import given, settings

from formspec_anim.base.errors import LimitError
from formspec_anim.base.source import Source
from formspec_anim.form.form import lay_out
from formspec_anim.lint.quick_check import surely_has_no_error
from formspec_anim.lint.run import TEXT_ERRORS, findings_in
from formspec_anim.lint.subject import Subject
from formspec_anim.project.environment import environment_for
from formspec_anim.project.options import Options

ENVIRONMENT = environment_for(None, Options())


def assert_the_rules_agree(text):
    with suppress(LimitError):
        if surely_has_no_error(form := lay_out(Source(text), ENVIRONMENT)):
            assert all(f.severity == "warning" for f in findings_in(Subject(form), TEXT_ERRORS))


def test_no_example_with_an_error_passes():
    for text in EXAMPLES:
        assert_the_rules_agree(text)


@settings(max_examples=500)
@given(damaged())
def test_nor_does_any_other_form(text):
    assert_the_rules_agree(text)


def test_rendering_a_sound_form_loads_no_rule(tmp_path):
    (tmp_path / "a.formspec").write_text(
        "size[8,5]style[ok;bgcolor=red]image[0,0;1,1;air.png^[transformR90]button[2,0;2,1;ok;OK]"
        "list[context;src;0,1;1,1;]list[current_player;main;0,3;8,1;]listring[]"
    )
    command = [sys.executable, "-X", "importtime", "-m", "formspec_anim", "render", "a.formspec"]
    done = subprocess.run([*command, "-o", "a.png"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0
    assert "lint.quick_check" in done.stderr
    assert "lint.rule" not in done.stderr
