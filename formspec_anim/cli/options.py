"""The options that several commands share. Their names are those of `Options`."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click
from click.core import ParameterSource

from formspec_anim.pipeline.options import Options
from formspec_anim.project.values import arguments_in
from formspec_anim.schedule.plan import ONESHOT_MODES

F = TypeVar("F", bound=Callable[..., Any])

_Decorator = Callable[[Any], Any]
# Not `exists=True`: what reads the path says in one line what is wrong with it.
PATH = click.Path(path_type=Path, readable=False, allow_dash=True)


def _point(ctx: click.Context, param: click.Parameter, text: str | None) -> Any:
    if text is None:
        return None
    if not (match := re.fullmatch(r"\s*(-?\d{1,9})\s*,\s*(-?\d{1,9})\s*", text)):
        raise click.BadParameter(f"`{text}` is not X,Y in whole pixels")
    return int(match[1]), int(match[2])


def _arguments(ctx: click.Context, param: click.Parameter, text: str | None) -> Any:
    return () if text is None else arguments_in(text, "--args")


def _value(flag: str, metavar: str | None, text: str, **settings: Any) -> tuple[str, _Decorator]:
    name = flag.removeprefix("--").replace("-", "_")
    if (default := Options._field_defaults[name]) not in (None, ()):
        settings |= {"default": default, "show_default": True}
    return name, click.option(flag, metavar=metavar, help=text, **settings)


def _flag(flag: str, name: str, text: str, **settings: Any) -> tuple[str, _Decorator]:
    return name, click.option(flag, name, is_flag=True, help=text, **settings)


_SETTING = (
    _value(
        "--media",
        "DIR",
        "A folder, mod, modpack, game or texture pack. Repeatable; a later one wins. "
        "Default: the mod that holds the file, else the file's folder.",
        type=PATH,
        multiple=True,
    ),
    _value("--scene", "FILE", "The scene. Default: NAME.json beside the form.", type=PATH),
    _value("--prepend", "TEXT", "The game's prepend, in place of the scene's."),
    _value("--theme", "DIR", "Take the prepend and media of this game.", type=PATH),
    _value("--luanti", "DIR", "Take fonts and base textures from this install.", type=PATH),
    _value("--fallback-font", "FILE", "A font for the characters that others lack.", type=PATH),
    _value("--window", "WxH", "The window's size in pixels, or phone, 720p, 1080p or 4k."),
    _value("--gui-scaling", "FACTOR", "The client's gui_scaling setting.", type=float),
    _value("--language", "CODE", "Translate with the media's .tr and .po files."),
)
_LUA = (
    _value("--call", "NAME", "The function of a Lua file that gives the form."),
    _value("--args", "JSON", "That function's arguments, as an array.", callback=_arguments),
)
_PICTURE = (
    _value("--pointer", "X,Y", "Rest the mouse on this pixel of the window.", callback=_point),
    _value("--hover", "NAME", "Rest the mouse on the element of this name."),
    _flag("--pressed", "pressed", "Hold the mouse button down."),
    _flag("--full-window", "full_window", "Save the whole window, not only the form."),
    _value("--backdrop", "COLOR", "What lies behind the form; `none` is clear."),
    _flag("--outline", "outline", "Show each element's box and name, and the grid."),
    _value("--scale", "N", "Enlarge each pixel to N by N.", type=int),
)
_STILL = (
    _value("--time", "MS", "The instant that a still shows.", type=int),
    _flag(
        "--no-client-support",
        "client_support",
        "Draw the still that a client shows when it cannot animate.",
        flag_value=False,
        default=True,
    ),
)
_PLAYBACK = (
    _value("--duration", "MS", "How long it plays. Default: one whole loop.", type=int),
    _value("--speed", "FACTOR", "Play this many times as fast.", type=float),
    _flag("--loop/--once", "loop", "Repeat or not. Default: if an animation does.", default=None),
    _value("--hold", "MS", "Rest this long on the last frame.", type=int),
    _value("--fps", "FPS", "A constant number of frames a second, for video.", type=float),
    _value(
        "--oneshots",
        None,
        "Among loops, whether one-shots play each time or show their end.",
        type=click.Choice(ONESHOT_MODES),
    ),
)
_OTHERS = (
    _value("--model-fps", "FPS", "The frames a second of moving models.", type=float),
    _flag("--reset-inputs", "reset_inputs", "In a story, each new frame resets the inputs."),
)
_OPTIONS = dict((*_SETTING, *_LUA, *_PICTURE, *_STILL, *_PLAYBACK, *_OTHERS))


def options(*names: str) -> Callable[[F], F]:
    """A command takes only those that it has a use for."""

    def decorate(function: F) -> F:
        for name in reversed(names):
            function = _OPTIONS[name](function)
        return function

    return decorate


setting_options = options(*dict(_SETTING))
lua_options = options(*dict(_LUA))
picture_options = options(*dict(_PICTURE))
playback_options = options(*dict(_PLAYBACK))
time_options = options(*dict(_STILL), *dict(_PLAYBACK))


def picture_output(default: str | None = None) -> Callable[[F], F]:
    text = "a.png is a still; a.gif, a.apng and a.webp animate; dir/%03d.png is a sequence."
    settings: dict[str, Any] = {"default": default, "show_default": True} if default else {}
    return click.option(
        "-o", "--output", type=PATH, required=not default, metavar="OUT", help=text, **settings
    )


def given_options(values: dict[str, Any]) -> dict[str, Any]:
    """Those of a command's values that the user gave."""
    source = click.get_current_context().get_parameter_source
    return {
        name: value for name, value in values.items() if source(name) != ParameterSource.DEFAULT
    }
