"""The files of formspec_anim, the Luanti mod that plays the mod dialect."""

from formspec_anim.base.data import data_path

MOD_NAME = "formspec_anim"


def mod_files() -> dict[str, str]:
    """Their texts, by name."""
    folder = data_path("assets", "lua_player")
    paths = [*sorted((folder / "mod").iterdir()), folder / "player.lua"]
    return {path.name: path.read_text(encoding="utf-8") for path in paths}
