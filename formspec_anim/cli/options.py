"""The options that several commands share. Their names are those of `Options`."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click
from click.core import ParameterSource

from formspec_anim.playing.explore import STEPS
from formspec_anim.project import value_types
from formspec_anim.project.options import OPTIONS, Options
from formspec_anim.schedule.plan import Playback

F = TypeVar("F", bound=Callable[..., Any])

_Decorator = Callable[[Any], Any]
# Not `exists=True`: what reads the path says in one line what is wrong with it.
PATH = click.Path(path_type=Path, readable=False, allow_dash=True)


def _option(name: str) -> _Decorator:
    (kind, unit, text, flag), default = OPTIONS[name], Options._field_defaults[name]
    flag = flag or "--" + name.replace("_", "-")
    many = kind in (value_types.PATHS, value_types.TEXTS)
    if kind is value_types.FLAG:
        turns_off: dict[str, Any] = {"flag_value": False} if default else {}
        return click.option(
            unit or flag, name, is_flag=True, default=default, help=text, **turns_off
        )

    def check(ctx: click.Context, param: click.Parameter, value: Any) -> Any:
        if value is not None:
            kind.enforce(value, flag)
        return value

    shown = {} if default in (None, ()) else {"default": default, "show_default": True}
    read = PATH if kind.read is Path else kind.read
    return click.option(
        flag, name, metavar=unit, help=text, type=read, multiple=many, callback=check, **shown
    )


def options(*names: str) -> Callable[[F], F]:
    """A decorator that adds these fields of `Options` to a command."""

    def decorate(function: F) -> F:
        for name in reversed(names):
            function = _option(name)(function)
        return function

    return decorate


environment_options = options(
    *("media", "scene", "prepend", "theme", "luanti", "fallback_font", "system_fonts"),
    *("window", "gui_scaling", "font_size", "language"),
)
# What only the user can allow a project, for commands that take all else from its file.
CONSENTS = ("server", "settings", "allow_write")
lua_options = options("call", "args")
play_options = options("game", "mods", "server", "settings", "timeout", "trace", "allow_write")
picture_options = options(
    *("pointer", "hover", "pressed", "full_window", "backdrop", "aspect", "outline"),
    *("scale", "width", "max_size"),
)
playback_options = options(*Playback._fields)
time_options = options("time", "client_support", *Playback._fields)


def steps_option(text: str) -> Callable[[F], F]:
    return click.option(
        "--steps", type=click.IntRange(0), default=STEPS, show_default=True, metavar="N", help=text
    )


def picture_output(default: str | None = None) -> Callable[[F], F]:
    text = (
        "A .png, or an animated .gif, .apng, .webp, .mp4 or .webm. dir/%03d.png saves each frame."
    )
    settings: dict[str, Any] = {"default": default, "show_default": True} if default else {}
    return click.option(
        "-o", "--output", type=PATH, required=not default, metavar="OUT", help=text, **settings
    )


def given_options(values: dict[str, Any]) -> dict[str, Any]:
    """The values that the user gave, without the defaults."""
    source = click.get_current_context().get_parameter_source
    return {
        name: value for name, value in values.items() if source(name) != ParameterSource.DEFAULT
    }
