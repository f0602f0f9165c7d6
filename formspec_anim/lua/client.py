"""What a Lua file is told about the player's client."""

from typing import Any, NamedTuple

from formspec_anim.base.geometry import Size, f32
from formspec_anim.form.layout.header import preferred_slot
from formspec_anim.form.layout.window import PHONE_HUD_SCALING, read_window
from formspec_anim.syntax.releases import NEWEST, PROTOCOLS, TOUCH_SINCE, WINDOW_SINCE, read_release

PROTOCOL_VERSIONS = {f"5.{minor}.0": each for minor, each in enumerate(PROTOCOLS)} | {"5.9.1": 45}


class ClientSettings(NamedTuple):
    window: str | Size = "720p"
    gui_scaling: float = 1.0
    language: str | None = None
    release: str | None = None


def player_for(client: ClientSettings) -> dict[str, Any]:
    release = min(read_release(client.release), NEWEST) if client.release else NEWEST
    information = {
        "lang_code": "" if client.language in (None, "en") else client.language,
        "formspec_version": release.version,
        "protocol_version": PROTOCOLS[release.minor],
    }
    width, height, density = read_window(client.window)
    is_phone = str(client.window).lower() == "phone"
    scaling = f32(client.gui_scaling)
    slot = preferred_slot((width, height), scaling, f32(scaling * density), release)
    window = {
        "size": {"x": width, "y": height},
        "max_formspec_size": {"x": f32(width / slot), "y": f32(height / slot)},
        "real_gui_scaling": f32(scaling * density),
        "real_hud_scaling": f32(density * f32(PHONE_HUD_SCALING)) if is_phone else density,
        "touch_controls": is_phone and release >= TOUCH_SINCE,
    }
    return {"information": information, "window": window if release >= WINDOW_SINCE else None}
