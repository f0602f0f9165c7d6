"""The elements that describe the form as a whole."""

from typing import Annotated, NamedTuple

from formspec_anim.base.color import parse_color
from formspec_anim.base.numbers import WHITESPACE, is_yes, to_float, to_int
from formspec_anim.form.layout.builder import Builder
from formspec_anim.form.layout.element import BaseElement
from formspec_anim.form.layout.header import Header
from formspec_anim.form.layout.input_rules import FocusRequest
from formspec_anim.syntax.escapes import split
from formspec_anim.syntax.kinds import (
    ColorText,
    Flag,
    Kind,
    MisfitError,
    Position,
    Reference,
    choice,
)
from formspec_anim.syntax.signature import Since


class FormSize(NamedTuple):
    width: float
    height: float
    fixed: bool


def _read_size(raw: str) -> FormSize:
    values = split(split(raw, "[")[0].strip(WHITESPACE), ",")
    if len(values) not in (2, 3):
        raise MisfitError(f"a width and a height with a comma between them, not {len(values)}")
    width, height = (max(to_float(value), 0.0) for value in values[:2])
    return FormSize(width, height, values[2:] == ["true"])


def _read_version(raw: str) -> int:
    if not (raw.isascii() and raw.isdigit()):
        raise MisfitError("digits and nothing else")
    return to_int(raw) % 2**16


class _HeaderOnly(BaseElement):
    def applied_to(self, header: Header) -> Header:
        return header._replace(**self.values())  # a parameter is named as the field that it sets

    def place(self, form: Builder) -> None:
        form.report(
            "header-order",
            "error",
            f"{self.node.name}[] is not in the form's header, so the client ignores it",
            self.node.span,
            "start the form with formspec_version[], size[], position[], anchor[], padding[] "
            "and no_prepend[], in that order and with nothing between them",
        )


class FormspecVersion(BaseElement):
    """The version of the formspec language. From 2 on, coordinates are real."""

    names = ("formspec_version",)
    since = Since(1)
    uncut = True
    version: Annotated[int, Kind("integer", _read_version)]

    def applied_to(self, header: Header) -> Header:
        return header._replace(version=self.version, real=self.version >= 2)

    def place(self, form: Builder) -> None:
        if not form.in_prepend and self.version >= 2 > form.header.version:
            form.report(
                "header-order",
                "error",
                "formspec_version[] is not the first element, so it does not bring real "
                "coordinates, and a size[] after it is ignored",
                self.node.span,
                "move it to the very start of the form",
            )
        form.version = self.version


class Size(_HeaderOnly):
    """The form's size: `W,H`, or `W,H,true` for one that does not grow with the window."""

    names = ("size", "invsize")
    uncut = True
    size: Annotated[FormSize, Kind("form size", _read_size)]

    def applied_to(self, header: Header) -> Header:
        return header._replace(size=self.size[:2], fixed=self.size.fixed)


class FormPosition(_HeaderOnly):
    """Where in the window the form's anchor is, from 0 to 1."""

    names = ("position",)
    position: Position


class Anchor(_HeaderOnly):
    """The point of the form that position[] places, from 0 to 1."""

    names = ("anchor",)
    anchor: Position


class Padding(_HeaderOnly):
    """The share of the window that stays free on each side."""

    names = ("padding",)
    since = Since(5)
    padding: Position


class NoPrepend(_HeaderOnly):
    """Leaves out the game's prepend."""

    names = ("no_prepend",)
    uncut = True

    def applied_to(self, header: Header) -> Header:
        return header._replace(prepend=False)


class RealCoordinates(BaseElement):
    """Switches the coordinate system of what follows."""

    names = ("real_coordinates",)
    since = Since(1)
    uncut = True
    real: Flag

    def applied_to(self, header: Header) -> Header:
        return header._replace(real=self.real)

    def place(self, form: Builder) -> None:
        form.grid = form.grid._replace(real=self.real)


class BackgroundColor(BaseElement):
    """The colours behind the form and behind the rest of the window."""

    names = ("bgcolor",)
    color: ColorText
    fullscreen: Annotated[str, choice("true", "false", "both", "neither")] = ""
    window_color: Annotated[ColorText, Since(2)] = ""

    def place(self, form: Builder) -> None:
        if len(self.raws) > 2 and form.version < 3:
            message = "bgcolor[] with 3 parameters needs formspec version 3; the client drops it"
            advice = "start the form with formspec_version[3] or later"
            form.report("parameter-count", "error", message, self.node.span, advice)
            return
        form.form_color = parse_color(self.color) or form.form_color
        form.window_color = parse_color(self.window_color) or form.window_color
        if self.fullscreen in ("both", "neither"):
            form.fills_form = form.fills_window = self.fullscreen == "both"
        elif self.fullscreen or (len(self.raws) > 1 and form.version < 3):
            form.fills_window = is_yes(self.fullscreen)
            form.fills_form = not form.fills_window


class SetFocus(BaseElement):
    """Gives the focus to an element that follows."""

    names = ("set_focus",)
    since = Since(4)
    target: Reference
    force: Flag = False

    def place(self, form: Builder) -> None:
        form.input_rules.focus_requests.append((form.added, FocusRequest(self.target, self.force)))


class AllowClose(BaseElement):
    """Whether the player may close the form. It draws nothing."""

    names = ("allow_close",)
    since = Since(12)
    uncut = True
    allowed: Flag

    def place(self, form: Builder) -> None:
        form.input_rules.may_close = self.allowed
