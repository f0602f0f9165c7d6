"""`render` loads only the families of rules that can find an error in a form's text."""

import subprocess
import sys

from formspec_anim.lint.rules import FAMILIES, WITHOUT_TEXT_ERRORS, rules_of


def test_the_families_that_are_left_out_have_no_such_rule():
    def is_needed(rule):
        return rule.cause or (rule.check and rule.severity == "error" and rule.category != "media")

    assert {f for f in FAMILIES if not any(map(is_needed, rules_of([f])))} == WITHOUT_TEXT_ERRORS


def test_rendering_does_not_load_the_other_rules(tmp_path):
    (tmp_path / "a.formspec").write_text("size[8,5]button[2,0;2,1;ok;OK]")
    command = [sys.executable, "-X", "importtime", "-m", "formspec_anim", "render", "a.formspec"]
    done = subprocess.run([*command, "-o", "a.png"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0
    assert "lint.causes" in done.stderr
    assert "lint.catalog" not in done.stderr
