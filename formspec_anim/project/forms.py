"""The forms that an input holds."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from formspec_anim.base.source import Source
from formspec_anim.form.form import Environment
from formspec_anim.project.options import Options


class TimedForm(NamedTuple):
    source: Source
    environment: Environment
    duration: int = 0


class Forms(NamedTuple):
    forms: list[TimedForm]
    animated: bool = False  # they are one form over time, and not separate forms
    plain: bool = False  # the one form is the input's own text
    output: str = ""  # what the Lua printed


LoadForms = Callable[[Path, Options], Forms]
