"""Telling which diagnostics are repeats of one mistake. Each function is a key for merging."""

import os
from collections.abc import Hashable

from formspec_anim.base.diagnostics import Diagnostic
from formspec_anim.lint.catalog import RULES


def same_place(fault: Diagnostic) -> Hashable:
    return os.path.realpath(fault.file), fault.line, fault.column, fault.code


def same_mistake(fault: Diagnostic) -> Hashable:
    """The key within a mod. A missing file is one mistake, and so is a numbered series."""
    finding = fault._finding
    if RULES[fault.code].category == "media":
        return fault.code, fault.message
    if fault.code == "legacy-height":
        return fault.code, fault.file
    if fault.code == "missing-escape" and finding and finding.name[-1:].isdigit():
        series = "".join(char for char in finding.name if not char.isdigit())
        return fault.code, fault.file, fault.severity, finding.element, series
    return id(fault)


def same_line(fault: Diagnostic) -> Hashable:
    """The key that reading and playing agree on: the line, or the name of a missing file."""
    if RULES[fault.code].category == "media" and (finding := fault._finding):
        return fault.code, finding.name or finding.message
    return os.path.realpath(fault.file), fault.line, fault.code


def same_in_play(fault: Diagnostic) -> Hashable:
    """The key for playing. If only the line that sent a form is known, the element counts too."""
    is_vague = fault._built and not fault._built.is_exact and fault.code != "missing-escape"
    if is_vague and fault._finding and RULES[fault.code].category != "media":
        return same_line(fault), fault.severity, fault._finding.element
    return same_line(fault)
