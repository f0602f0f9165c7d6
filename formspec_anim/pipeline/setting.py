"""The client and the scene that a form is shown in."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from formspec_anim.layout.client import Client
from formspec_anim.layout.window import read_window
from formspec_anim.media.library import Media, default_folders
from formspec_anim.pipeline.options import Options, PathName
from formspec_anim.scene.scene import Scene, load_scene, scene_from


class Setting(NamedTuple):
    client: Client
    scene: Scene


def setting_for(file: Path | None, options: Options, own: Scene | None = None) -> Setting:
    """`own` is a scene that came with the form, as in a recording. --scene replaces it."""
    scene = scene_for(file, options, own)
    folders = list(scene.media)
    if options.theme is not None:
        from formspec_anim.scene.theme import load_theme

        theme = load_theme(Path(options.theme))
        scene, folders = scene._replace(prepend=theme.prepend), [*theme.media, *folders]
    if options.prepend is not None:
        scene = scene._replace(prepend=options.prepend)
    given = [options.media] if isinstance(options.media, str | PathLike) else options.media
    folders += [*map(Path, given)] or (default_folders(file) if file else [])
    client = Client(
        Media(folders, _path(options.luanti)),
        read_window(options.window),
        options.gui_scaling,
        options.language,
        _path(options.fallback_font),
        options.model_fps,
    )
    client.media.used.update([file] if file else [])
    return Setting(client, scene)


def scene_for(file: Path | None, options: Options, own: Scene | None = None) -> Scene:
    scene = _own_scene(file, options, own)
    if (beneath := options.beneath) is None:
        return scene
    return Scene(
        scene.prepend or beneath.prepend,
        beneath.inventories if scene.inventories is None else scene.inventories,
        {**beneath.items, **scene.items},
        beneath.metadata if scene.metadata is None else scene.metadata,
        (*beneath.media, *scene.media),
    )


def _own_scene(file: Path | None, options: Options, own: Scene | None) -> Scene:
    if isinstance(options.scene, Mapping):
        return scene_from(options.scene, Path())
    if options.scene is not None:
        return load_scene(Path(options.scene))
    beside = file.with_suffix(".json") if file and file.name and file.suffix != ".json" else None
    scene = load_scene(beside) if beside and beside.is_file() else Scene()
    if own is None:
        return scene
    return scene._replace(**{key: value for key, value in own._asdict().items() if value})


def _path(name: PathName | None) -> Path | None:
    return None if name is None else Path(name)
