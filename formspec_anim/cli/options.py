"""The options that several commands share. Their names are those of `Options`."""

import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click
from click.core import ParameterSource

from formspec_anim.pipeline.options import Options
from formspec_anim.schedule.plan import ONESHOT_MODES

F = TypeVar("F", bound=Callable[..., Any])

# Not `exists=True`: what reads the path says in one line what is wrong with it.
PATH = click.Path(path_type=Path, readable=False, allow_dash=True)


def _point(ctx: click.Context, param: click.Parameter, text: str | None) -> Any:
    if text is None:
        return None
    if not (match := re.fullmatch(r"\s*(-?\d{1,9})\s*,\s*(-?\d{1,9})\s*", text)):
        raise click.BadParameter(f"`{text}` is not X,Y in whole pixels")
    return int(match[1]), int(match[2])


def _json_array(ctx: click.Context, param: click.Parameter, text: str | None) -> Any:
    try:
        value = json.loads("[]" if text is None else text)
    except (ValueError, RecursionError) as error:
        raise click.BadParameter(f"not valid JSON: {error}") from None
    return value if isinstance(value, list) else [value]


def _option(*names: str, **settings: Any) -> Callable[[F], F]:
    name = names[-1].removeprefix("--").replace("-", "_")
    if (default := Options._field_defaults.get(name)) and not settings.get("is_flag"):
        settings |= {"default": default, "show_default": True}
    return click.option(*names, **settings)


def _group(*options: Callable[[F], F]) -> Callable[[F], F]:
    def decorate(function: F) -> F:
        for option in reversed(options):
            function = option(function)
        return function

    return decorate


setting_options = _group(
    _option(
        "--media",
        type=PATH,
        multiple=True,
        metavar="DIR",
        help="A folder, mod, modpack, game or texture pack. Repeatable; a later one wins. "
        "Default: the mod that holds the file, else the file's folder.",
    ),
    _option("--scene", type=PATH, metavar="FILE", help="Default: NAME.json beside the form."),
    _option("--prepend", metavar="TEXT", help="The game's prepend, in place of the scene's."),
    _option("--theme", type=PATH, metavar="DIR", help="Take the prepend and media of this game."),
    _option("--luanti", type=PATH, metavar="DIR", help="Take fonts and base textures from here."),
    _option("--fallback-font", type=PATH, metavar="FILE", help="For characters that fonts lack."),
    _option("--window", metavar="WxH", help="The window's size, or phone, 720p, 1080p or 4k."),
    _option("--gui-scaling", type=float, metavar="F", help="The client's gui_scaling setting."),
    _option("--language", metavar="CODE", help="Translate with the media's .tr and .po files."),
)
lua_options = _group(
    _option("--call", metavar="NAME", help="The function of a Lua file that gives the form."),
    _option("--args", metavar="JSON", callback=_json_array, help="Its arguments, as an array."),
)
picture_options = _group(
    _option("--pointer", metavar="X,Y", callback=_point, help="Rest the mouse on this pixel."),
    _option("--hover", metavar="NAME", help="Rest the mouse on the element of this name."),
    _option("--pressed", is_flag=True, help="Hold the mouse button down."),
    _option("--full-window", is_flag=True, help="Save the whole window, not only the form."),
    _option("--backdrop", metavar="COLOR", help="What lies behind the form; `none` is clear."),
    _option("--outline", is_flag=True, help="Show each element's box and name, and the grid."),
    _option("--scale", type=int, metavar="N", help="Enlarge each pixel to N by N."),
)
playback_options = _group(
    _option("--duration", type=int, metavar="MS", help="Default: one whole loop."),
    _option("--speed", type=float, metavar="F", help="Play this many times as fast."),
    _option("--loop/--once", "loop", default=None, help="Default: loop if an animation does."),
    _option("--hold", type=int, default=0, metavar="MS", help="Rest on the last frame."),
    _option("--fps", type=float, metavar="F", help="A constant frame rate, for video."),
    _option("--oneshots", type=click.Choice(ONESHOT_MODES), help="One-shots among loops."),
)
time_options = _group(
    _option("--time", type=int, default=0, metavar="MS", help="The instant that a still shows."),
    _option(
        "--no-client-support",
        "client_support",
        is_flag=True,
        flag_value=False,
        default=True,
        help="The still that a client shows when it cannot animate.",
    ),
    playback_options,
    _option("--model-fps", type=float, metavar="F", help="The frame rate of moving models."),
    _option("--reset-inputs", is_flag=True, help="In a story, each new frame resets the inputs."),
)


def given_options(values: dict[str, Any]) -> dict[str, Any]:
    """Those of a command's values that the user gave."""
    source = click.get_current_context().get_parameter_source
    return {
        name: value for name, value in values.items() if source(name) != ParameterSource.DEFAULT
    }
