"""The client and the scene that the options ask for."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path

from formspec_anim.base.filetypes import ending_of, scene_beside
from formspec_anim.form.form import Environment
from formspec_anim.form.layout.client import Client
from formspec_anim.form.layout.window import read_window
from formspec_anim.lua.client import ClientSettings
from formspec_anim.media.library import Media, default_folders
from formspec_anim.media.scene.scene import Scene, load_scene, scene_from
from formspec_anim.project.options import Options, PathName
from formspec_anim.syntax.releases import NEWEST, read_release


def environment_for(file: Path | None, options: Options, own: Scene | None = None) -> Environment:
    scene = scene_for(file, options, own)
    folders = [*scene.media, *([] if options.media or not file else default_folders(file))]
    client = Client(
        Media(folders, _path(options.luanti)),
        read_window(options.window),
        options.gui_scaling,
        options.language,
        _path(options.fallback_font),
        options.model_fps,
        options.font_size,
        NEWEST if options.client is None else read_release(options.client),
        system_fonts() if options.system_fonts else (),
    )
    client.media.used.update([file] if file else [])
    return Environment(client, scene)


def scene_for(file: Path | None, options: Options, own: Scene | None = None) -> Scene:
    """The scene to draw with. --prepend wins over --theme, the form's scene, then the project.

    The form's scene is --scene, or else `own`, as a recording has it, over NAME.json.
    """
    scene = _own_scene(file, options, own)
    if (beneath := options.beneath) is not None:
        scene = Scene(
            scene.prepend or beneath.prepend,
            beneath.inventories if scene.inventories is None else scene.inventories,
            {**beneath.items, **scene.items},
            beneath.metadata if scene.metadata is None else scene.metadata,
            (*beneath.media, *scene.media),
            scene.sender,
        )
    if options.theme is not None:
        from formspec_anim.lua.theme import load_theme
        from formspec_anim.project.places import find_game

        game = Path(options.theme)
        theme = load_theme(game if game.is_dir() else find_game(game, _path(options.server)))
        scene = scene._replace(prepend=theme.prepend, media=(*theme.media, *scene.media))
    given = [options.media] if isinstance(options.media, str | PathLike) else options.media
    prepend = scene.prepend if options.prepend is None else options.prepend
    return scene._replace(prepend=prepend, media=(*scene.media, *map(Path, given)))


def client_settings(options: Options) -> ClientSettings:
    release = options.client or options.checked_client
    return ClientSettings(options.window, options.gui_scaling, options.language, release)


def _own_scene(file: Path | None, options: Options, own: Scene | None) -> Scene:
    if isinstance(options.scene, Mapping):
        return scene_from(options.scene, Path())
    if options.scene is not None:
        return load_scene(Path(options.scene))
    beside = scene_beside(file) if file and file.name and ending_of(file) != ".json" else None
    scene = load_scene(beside) if beside and beside.is_file() else Scene()
    if own is None:
        return scene
    return scene._replace(**{key: value for key, value in own._asdict().items() if value})


def system_fonts() -> tuple[Path, ...]:
    from formspec_anim.media.text.system_fonts import installed_fonts
    from formspec_anim.project.places import installs

    return installed_fonts(tuple(installs()))


def _path(name: PathName | None) -> Path | None:
    return None if name is None else Path(name)
