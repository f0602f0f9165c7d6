"""Typed elements as JSON values."""

import math
from typing import Any

from formspec_anim.base.geometry import f32
from formspec_anim.form.layout.element import BaseElement, Skipped


def parameters_of(element: BaseElement) -> dict[str, Any] | None:
    if isinstance(element, Skipped):
        return None
    return {name: _plain(value) for name, value in element.values().items()}


def _plain(value: Any) -> Any:
    if hasattr(value, "_asdict"):
        return {name: _plain(each) for name, each in value._asdict().items()}
    if isinstance(value, tuple | list):
        return [_plain(each) for each in value]
    if not isinstance(value, float):
        return value
    if not math.isfinite(value):
        return None
    # The shortest number that is the same in single precision: 0.1, not 0.10000000149.
    candidates = (float(f"{value:.{digits}g}") for digits in range(1, 10))
    return next((each for each in candidates if f32(each) == value), value)
