"""`formspec-anim capture`."""

import math
from pathlib import Path

import click

from formspec_anim.base.errors import FormspecError
from formspec_anim.cli import messages
from formspec_anim.cli.options import PATH, given_options, steps_option
from formspec_anim.media.mods import is_game
from formspec_anim.project.config import FILE_NAME, find_config, options_for


def _pairs(
    context: click.Context, option: click.Parameter, values: tuple[str, ...]
) -> list[tuple[str, str]]:
    parts = [value.partition("=") for value in values]
    for value, (key, equals, _) in zip(values, parts, strict=True):
        if not (key.strip() and equals):
            raise click.BadParameter(f"{value!r} is not of the form {option.metavar}")
    return [(key.strip(), value.strip()) for key, _, value in parts]


def _seconds(context: click.Context, option: click.Parameter, value: float) -> float:
    if not 0 < value < math.inf:
        raise click.BadParameter(f"{value:g} is not a positive number of seconds")
    return value


@click.command("capture", short_help="Save the forms of a game and its mods, using the server.")
@click.option(
    "--game", type=PATH, metavar="DIR", help="A game's folder or name. Default: one that fits."
)
@click.option(
    "--mod", "mods", type=PATH, multiple=True, metavar="DIR", help="Add a mod or a modpack."
)
@click.option(
    "-o",
    "--output",
    type=PATH,
    default="captured",
    show_default=True,
    metavar="DIR",
    help="Save the forms here.",
)
@click.option("--only", multiple=True, metavar="MOD", help="Open only this mod's forms.")
@click.option(
    "--node",
    "nodes",
    multiple=True,
    metavar="NAME",
    help="Open only this node or item; * matches anything.",
)
@click.option("--give", multiple=True, metavar="ITEM", help="Give the player an item stack.")
@click.option(
    "--put",
    multiple=True,
    metavar="LIST=ITEM",
    callback=_pairs,
    help="Put an item stack in a list of each --node.",
)
@click.option(
    "--duration",
    type=click.IntRange(1, 3_600_000),
    metavar="MS",
    help="Let each --node run this long, and record it.",
)
@click.option(
    "--setting",
    "settings",
    multiple=True,
    metavar="KEY=VALUE",
    callback=_pairs,
    help="A minetest.conf setting, such as creative_mode=true.",
)
@click.option(
    "--server",
    type=PATH,
    metavar="PATH",
    help="Luanti's server or client. Default: the newest installed.",
)
@click.option(
    "--timeout",
    type=float,
    default=120,
    metavar="SECONDS",
    show_default=True,
    callback=_seconds,
    help="How long a mod may run without a pause before it counts as stuck.",
)
@steps_option("How far it clicks through the forms. 0 only opens them.")
def command(
    game: Path | None,
    mods: tuple[Path, ...],
    output: Path,
    only: tuple[str, ...],
    nodes: tuple[str, ...],
    give: tuple[str, ...],
    put: list[tuple[str, str]],
    duration: int | None,
    settings: list[tuple[str, str]],
    server: Path | None,
    timeout: float,
    steps: int,
) -> None:
    """Open the forms of a game and its mods in the real server, and save them.

    A player in a temporary world opens the inventory and each node, uses each item, runs the
    mods' chat commands, and clicks through the forms that appear. Each becomes NAME.formspec and a
    scene file, ready for `render` and `check`.
    In a mod's folder, that mod is loaded too, with what it depends on.
    Options that name a mod, node, item or setting can be repeated.
    """
    from formspec_anim.playing.capture.tour import Plan, capture
    from formspec_anim.playing.explore.scope import with_mods_at
    from formspec_anim.project.context import ModFinder, home_of
    from formspec_anim.project.project import load_project

    if (put or duration) and not nodes:
        raise click.UsageError("--put and --duration need --node, to say which node")
    texts = [f"{key}={value}" for key, value in settings]
    given = {"game": game, "mods": mods, "server": server, "settings": texts, "timeout": timeout}
    defaults = load_project(config).defaults if (config := find_config(Path(FILE_NAME))) else {}
    if "timeout" in defaults and not given_options({"timeout": timeout}):
        del given["timeout"]
    options = options_for(Path(FILE_NAME), {key: value for key, value in given.items() if value})
    plan = Plan(only, nodes, give, put, duration or 0, steps)
    home = home_of(Path())
    if home and game and not mods:  # the user may mean that game alone
        missing = not is_game(home) and ModFinder(options).context_of(home).missing
        if missing:
            messages.note(f"{home.name} is not loaded, since it needs {', '.join(missing)}")
        home = None if missing or is_game(home) else home
    if home:
        options = with_mods_at(home, options)
    elif not (options.game or options.mods):
        raise click.UsageError("there is no mod here: name one with --mod, or a game with --game")
    if not (game or only or nodes):
        if home and not mods:
            plan = plan._replace(folder=home)
        elif not options.game:  # a game that we choose is not what the user has asked about
            plan = plan._replace(only=[*ModFinder(options).context_of(home).own])
    captured = capture(output, options, plan)
    for path in captured.written:
        click.echo(path)
    for reason in dict.fromkeys(miss.reason for miss in captured.missed):
        names = ", ".join(miss.name for miss in captured.missed if miss.reason == reason)
        click.echo(f"{names}: {reason}", err=True)
    if captured.coverage:
        messages.note(captured.coverage)
    if captured.failure:
        raise FormspecError(captured.failure)
    if not captured.written:
        raise FormspecError(
            "no form was shown; `record` saves the forms that you open while you play"
        )
