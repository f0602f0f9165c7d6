"""Mistakes that were tried in the client, and their fixed twins, in reference/faults."""

import json
from pathlib import Path

import pytest

from formspec_anim import check

FAULTS = Path(__file__).parents[1] / "reference/faults"
CASES = json.loads((FAULTS / "cases.json").read_text(encoding="utf-8"))
# The rules that name what the client does with each. Model-labelled.
CODES = {
    "animated_image_no_name": "missing-parameter",
    "animated_image_seconds": "duration-in-seconds",
    "background_in_scroll_container": "background-in-scroll-container",
    "backslash_eaten": "unescaped-backslash",
    "box_colour_disables_style": "box-color-hides-style",
    "box_covers_textarea": "covered-control",
    "bracket_in_player_text": "unescaped-bracket",
    "colorize_in_textlist": "ignored-colorize",
    "combine_modifier_not_escaped": "malformed-texture",
    "comma_in_table_cell": "unescaped-comma",
    "comma_instead_of_semicolon": "wrong-separator",
    "decimal_comma": "decimal-comma",
    "decimal_comma_in_size": "decimal-comma",
    "deprecated_invsize": "deprecated-element",
    "double_escaped_text": "double-escape",
    "field_without_default": "missing-parameter",
    "inventory_location_typo": "bad-inventory-location",
    "label_runs_off_form": "clipped-text",
    "legacy_button_height": "legacy-height",
    "legacy_draw_order": "legacy-draw-order",
    "meta_placeholder_in_button": "unresolved-placeholder",
    "missing_closing_bracket": "missing-bracket",
    "nan_width": "bad-number",
    "position_not_after_size": "header-order",
    "real_coordinates_on_legacy_layout": "clipped-text outside-form",
    "scroll_container_no_scrollbar": "missing-scrollbar",
    "semicolon_in_field_default": "unescaped-semicolon",
    "style_after_element": "style-too-late",
    "style_name_with_colon": "unknown-style-state",
    "style_newer_than_version": "newer-than-version",
    "style_property_typo": "unknown-style-property",
    "unclosed_container": "unclosed-container",
    "version_after_size": "header-order",
}


@pytest.mark.parametrize("name", CASES)
def test_a_mistake_gets_its_rule_in_its_element_and_a_twin_is_silent(name):
    found, fault = check((FAULTS / f"{name}.formspec").read_text("utf-8")), CASES[name]["fault"]
    if fault is None:
        assert found == []
        return
    assert {each.code for each in found} == set(CODES[name].split())
    assert all(each.offset in range(*fault["span"]) for each in found)
    assert all(each.severity in ("error", fault["severity"]) for each in found)
