"""`formspec-anim mod`."""

from pathlib import Path

import click

from formspec_anim.base import files, guard
from formspec_anim.base.data import data_path
from formspec_anim.base.errors import FormspecError
from formspec_anim.cli.options import PATH


@click.command("mod", short_help="Write our Luanti mod, for animations that play once.")
@click.option(
    "-o", "--output", type=PATH, required=True, metavar="DIR", help="Your folder of mods."
)
@click.option("--force", is_flag=True, help="Replace another formspec_anim mod that is there.")
def command(output: Path, force: bool) -> None:
    """Write the mod formspec_anim into DIR.

    The mod dialect is our own kind of animated_image[]. It can play once, and works on any client.
    Show such a form with formspec_anim.show_formspec(player_name, formname, formspec),
    or make a plain one with formspec_anim.expand(formspec).
    """
    ours = data_path("assets", "lua_player") / "formspec_anim"
    folder = output / ours.name
    texts = {folder / path.name: files.read_text(path) for path in sorted(ours.iterdir())}
    for path, text in texts.items():
        guard.check(path)
        if not force and path.exists() and path.read_bytes().split() != text.encode().split():
            raise FormspecError(f"{path} exists, and differs. Give --force to replace it")
    for path, text in texts.items():
        files.write_text(path, text)
    click.echo(f"wrote {folder}; add `depends = {ours.name}` to your mod.conf", err=True)
