"""`formspec-anim record`."""

from functools import partial
from pathlib import Path

import click

from formspec_anim.base.errors import FormspecError
from formspec_anim.cli.options import PATH


@click.command("record", short_help="Record the forms that players are shown in a world.")
@click.argument("world", type=PATH)
@click.option(
    "-o",
    "--output",
    type=PATH,
    metavar="DIR",
    help="Copy what has been recorded into this folder, with a .formspec file for each form.",
)
@click.option("--remove", is_flag=True, help="Remove the recorder. Its recordings stay.")
def command(world: Path, output: Path | None, remove: bool) -> None:
    """Install the recorder in WORLD, a world's folder or name. Then play.

    Each form that a player is shown is saved in the world's formspec_anim/ folder.
    A form that changes while it is open becomes an animation.
    """
    from formspec_anim.playing.capture.export import export
    from formspec_anim.playing.capture.world import MOD_FOLDER, RECORDINGS, install_mod, remove_mod
    from formspec_anim.project.places import find_world

    world = find_world(world)
    if output is not None:
        written = export(world / RECORDINGS, output, warn=partial(click.echo, err=True))
        if not written:
            raise FormspecError(
                f"nothing has been recorded in {world}; run `formspec-anim record` on it with no "
                "options, then start the world and open some forms"
            )
        click.echo("\n".join(map(str, written)))
    if remove:
        removed = remove_mod(world)
        click.echo(f"Removed {world / MOD_FOLDER}" if removed else f"{world} has no recorder")
    elif output is None:
        install_mod(world)
        click.echo(f"Installed {world / MOD_FOLDER}")
        click.echo(f"Start the world and play. Forms are saved in {world / RECORDINGS}")
