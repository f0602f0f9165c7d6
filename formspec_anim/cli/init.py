"""`formspec-anim init`."""

import os
from pathlib import Path
from typing import Any

import click

from formspec_anim.base import files, guard
from formspec_anim.base.errors import FormspecError
from formspec_anim.base.paths import relative, shortest
from formspec_anim.base.words import counted
from formspec_anim.cli import messages
from formspec_anim.cli import options as shared
from formspec_anim.project.config import FILE_NAME
from formspec_anim.project.options import Options


@click.command("init", short_help=f"Write a first {FILE_NAME} for a mod.")
@click.argument("folder", type=shared.PATH, metavar="[DIR]", default=".")
@click.option("--github", is_flag=True, help="Also write a GitHub workflow that checks it.")
@shared.options("game", "mods", "server")
@shared.steps_option("How far it clicks through the mod's forms. 0 only opens them.")
def command(folder: Path, github: bool, steps: int, **values: Any) -> None:
    """Write DIR/formspec-anim.toml, with a picture for each form that is found there.

    A mod gets its game and its dependencies listed. If it has no story, it is played, and gets
    stories that lead to its forms. An existing file is never replaced.
    """
    if not folder.is_dir():
        raise FormspecError(f"{folder} is not a folder")
    options, path = Options(**shared.given_options(values)), folder / FILE_NAME
    if github:
        from formspec_anim.project import workflow

        _require_absent(shortest(workflow.top_of(folder) / workflow.FILE))
    if not (github and os.path.lexists(path)):
        _require_absent(path)
        _write_project(path, options, steps)
    elif options.game or options.mods:
        raise FormspecError(f"the workflow follows {path}: put --game and --mod in there")
    if github:
        _write_workflow(path, Path(options.server) if options.server else None)


def _require_absent(path: Path) -> None:
    if os.path.lexists(path):
        raise FormspecError(f"{path} already exists, and was not changed")


def _require_inside(path: Path, folder: Path) -> None:
    if not guard.real_path(path).is_relative_to(folder.resolve()):
        raise FormspecError(f"{path} leads out of {folder} through a link, and was not written")


def _write_project(path: Path, options: Options, steps: int) -> None:
    from formspec_anim.cli.starter import starter_for

    starter = starter_for(path.parent, options, steps, messages.note)
    for story in starter.stories:
        _require_inside(story, path.parent)
    for file, text in (*starter.stories.items(), (path, starter.text)):
        files.write_text(file, text)
    if starter.stories:
        where = next(iter(starter.stories)).parent
        click.echo(f"wrote {counted(len(starter.stories), 'story file')} in {where}")
    if starter.pictures:
        pictures = counted(starter.pictures, "picture")
        click.echo(f"wrote {path} with {pictures}; next: formspec-anim build")
    else:
        click.echo(
            f"wrote {path}, but found no form to list in it; "
            "`formspec-anim record` saves the forms that you open while you play"
        )


def _write_workflow(path: Path, server: Path | None) -> None:
    from formspec_anim.project import places, servers, workflow
    from formspec_anim.project.explain import dotted
    from formspec_anim.project.project import load_project

    made = workflow.workflow_for(load_project(relative(path)), server)
    for file in made.files:
        _require_inside(file, workflow.top_of(path.parent))
        _require_absent(file)
    messages.note(*made.notes)
    local = servers.version_of(servers.choose_server(server)) if places.servers(server) else ()
    if local and local[:2] != workflow.LUANTI[:2]:
        messages.note(
            f"the workflow plays on Luanti {dotted(workflow.LUANTI)} and you have {dotted(local)}, "
            "so a mod may show other forms there"
        )
    for file, data in made.files.items():
        files.write_bytes(file, data)
        click.echo(f"wrote {shortest(file)}")
