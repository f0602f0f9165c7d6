"""Mistakes that were tried in the client, and their mended twins.

The severities, and the sentences on what the client does, are model-labelled from its source.
"""

import json
from pathlib import Path

import pytest

from formspec_anim import check

CASES = json.loads(Path(__file__).with_name("mistakes.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", CASES)
def test_a_mistake_is_found_in_its_element_and_a_twin_is_silent(name):
    found, fault = check(CASES[name]["form"]), CASES[name]["fault"]
    if fault is None:
        assert found == []
        return
    assert found
    assert all(each.offset in range(*fault["span"]) for each in found)
    assert all(each.severity in ("error", fault["severity"]) for each in found)
