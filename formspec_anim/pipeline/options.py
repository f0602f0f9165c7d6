"""Every option of a rendering or a check, under the names of the API and the command line."""

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any, NamedTuple

from formspec_anim.errors import FormspecError, did_you_mean
from formspec_anim.geometry import Point, Size
from formspec_anim.layout.client import DEFAULT_MODEL_FPS
from formspec_anim.scene.scene import Scene
from formspec_anim.schedule.plan import Playback

PathName = str | PathLike[str]


class Options(NamedTuple):
    # The client and the scene.
    media: PathName | Sequence[PathName] = ()
    scene: PathName | Mapping[str, Any] | None = None
    prepend: str | None = None
    theme: PathName | None = None
    luanti: PathName | None = None
    fallback_font: PathName | None = None
    window: str | Size = "1280x720"
    gui_scaling: float = 1.0
    language: str | None = None
    # The player's hand.
    pointer: Point | None = None
    hover: str | None = None
    pressed: bool = False
    # The picture.
    full_window: bool = False
    backdrop: str = "#4a6a8a"
    outline: bool = False
    scale: int = 1
    # Time.
    time: int = 0
    client_support: bool = True
    duration: int | None = None
    speed: float = 1.0
    loop: bool | None = None
    hold: int = 0
    fps: float | None = None
    oneshots: str = "replay"
    model_fps: float = DEFAULT_MODEL_FPS
    # A Lua file.
    call: str | None = None
    args: Sequence[Any] = ()
    # A story.
    reset_inputs: bool = False
    # Not for users to give: what their project fills in where the form's scene is silent.
    beneath: Scene | None = None

    @property
    def playback(self) -> Playback:
        return Playback(self.duration, self.speed, self.loop, self.hold, self.fps, self.oneshots)


def require_known(given: Mapping[str, Any]) -> None:
    for name in given:
        if name not in Options._fields:
            raise FormspecError(f"`{name}` is not an option{did_you_mean(name, Options._fields)}")
