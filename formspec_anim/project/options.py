"""Every option of a rendering or a check. An annotation is the only statement of its option."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Annotated as A
from typing import Any, NamedTuple

from formspec_anim.base.errors import FormspecError, did_you_mean
from formspec_anim.base.geometry import Point, Size
from formspec_anim.media.scene.scene import Scene
from formspec_anim.project import value_types as of
from formspec_anim.schedule.plan import Playback

PathName = str | PathLike[str]
_RATE = of.NUMBER.within(0.001, 1000)


class OptionSpec(NamedTuple):
    type: of.ValueType
    unit: str  # stands for the value in --help; for a flag, its spelling if that is not its name
    help: str
    flag: str = ""  # on the command line, if that is not its name


# fmt: off
class Options(NamedTuple):
    # The client and the scene.
    media: A[PathName | Sequence[PathName], OptionSpec(
        of.PATHS, "DIR", "A folder, mod, modpack, game or texture pack. Repeatable; a later one "
        "wins. Default: the mod that holds the file, else the file's folder.")] = ()
    scene: A[PathName | Mapping[str, Any] | None, OptionSpec(
        of.SCENE, "FILE", "Items and inventories. Default: NAME.json beside the form.")] = None
    prepend: A[str | None, OptionSpec(
        of.TEXT, "TEXT", "The elements that the game puts before each form.")] = None
    theme: A[PathName | None, OptionSpec(
        of.PATH, "DIR", "Use the look and the textures of this game, by folder or name.")] = None
    luanti: A[PathName | None, OptionSpec(
        of.PATH, "DIR", "Take fonts and base textures from this Luanti folder.")] = None
    fallback_font: A[PathName | None, OptionSpec(
        of.PATH, "FILE", "A font for characters that the other fonts do not have.")] = None
    system_fonts: A[bool, OptionSpec(
        of.FLAG, "", "Use this computer's fonts for Chinese, Japanese and Korean.")] = False
    window: A[str | Size, OptionSpec(
        of.WINDOW, "WxH", "The window's size in pixels, or phone, 720p, 1080p or 4k.")] = "1280x720"
    gui_scaling: A[float, OptionSpec(
        of.NUMBER.within(0.5, 20), "FACTOR", "The client's gui_scaling setting.")] = 1.0
    font_size: A[int | None, OptionSpec(
        of.WHOLE.within(5, 72), "N",
        "The client's font_size setting. Default: 16, or 14 on a phone.")] = None
    client: A[str | None, OptionSpec(
        of.TEXT._replace(words='a string such as "5.6"'), "5.X",
        "Draw what this older Luanti shows, at its scale.")] = None
    language: A[str | None, OptionSpec(
        of.TEXT, "CODE", "Translate with the mod's .tr and .po files.")] = None

    # The player's hand.
    pointer: A[Point | None, OptionSpec(
        of.POINT, "X,Y", "Put the mouse on this pixel of the window.")] = None
    hover: A[str | None, OptionSpec(
        of.TEXT, "NAME", "Put the mouse on the element with this name.")] = None
    pressed: A[bool, OptionSpec(of.FLAG, "", "Hold the mouse button down.")] = False

    # The picture.
    full_window: A[bool, OptionSpec(
        of.FLAG, "", "Save the whole window, not only the form.")] = False
    backdrop: A[PathName, OptionSpec(
        of.BACKDROP, "COLOR|FILE",
        "The colour or picture behind the form; `none` is transparent.")] = "#4a6a8a"
    aspect: A[str | None, OptionSpec(
        of.ASPECT, "W:H", "Pad the picture to this shape. ContentDB wants 3:2.")] = None
    outline: A[bool, OptionSpec(
        of.FLAG, "", "Show each element's box and name, and the grid.")] = False
    scale: A[float, OptionSpec(
        of.NUMBER.within(0.01, 10_000), "N",
        "Enlarge or shrink: 2 makes each pixel 2 by 2, and 0.5 halves the picture.")] = 1
    width: A[int | None, OptionSpec(
        of.WHOLE.within(1, 100_000), "PIXELS", "Scale the picture to this width.")] = None
    max_size: A[str | int | None, OptionSpec(
        of.BYTES, "SIZE",
        "Lower the quality until the file is this small, such as 5MB.")] = None

    # Time.
    time: A[int, OptionSpec(
        of.MILLISECONDS.within(0, 2**63), "MS", "The moment that a PNG shows.")] = 0
    client_support: A[bool, OptionSpec(
        of.FLAG, "--no-client-support",
        "Draw what a client shows when it cannot animate.")] = True
    duration: A[int | None, OptionSpec(
        of.MILLISECONDS.within(1, 2**31 - 1), "MS",
        "How long it plays. Default: one whole loop.")] = None
    speed: A[float, OptionSpec(_RATE, "FACTOR", "Play this many times as fast.")] = 1.0
    loop: A[bool | None, OptionSpec(
        of.FLAG, "--loop/--once", "Repeat or not. Default: repeat if an animation does.")] = None
    hold: A[int, OptionSpec(of.MILLISECONDS, "MS", "Stay this long on the last frame.")] = 0
    fps: A[float | None, OptionSpec(
        _RATE, "FPS", "A constant number of frames per second, for video.")] = None
    oneshots: A[str, OptionSpec(
        of.one_of("replay", "finished"), "[replay|finished]",
        "In a loop: repeat animations that play once, or show their end.")] = "replay"
    model_fps: A[float, OptionSpec(
        of.NUMBER.within(1, 100), "FPS", "Frames per second for moving models.")] = 20.0

    # A Lua file.
    call: A[str | None, OptionSpec(
        of.TEXT, "NAME", "The function of a Lua file that gives the form.")] = None
    args: A[Sequence[Any], OptionSpec(
        of.ARGUMENTS, "JSON", "That function's arguments, as an array.")] = ()

    # A story.
    reset_inputs: A[bool, OptionSpec(
        of.FLAG, "", "In a story, reset typed text whenever a frame must be sent.")] = False
    show_chat: A[bool, OptionSpec(
        of.FLAG, "", "In a story, show the chat messages that the player gets.")] = False

    # Playing a mod.
    game: A[PathName | None, OptionSpec(
        of.PATH, "DIR", "The folder or name of the game to play in; `none` is an empty one. "
        "Default: one that fits the mod.")] = None
    mods: A[PathName | Sequence[PathName], OptionSpec(
        of.PATHS, "DIR", "A mod or modpack to load. Repeatable. The mod that holds the file "
        "is loaded too, with what it must have; with no --mod, also with its optional mods.",
        "--mod")] = ()
    server: A[PathName | None, OptionSpec(
        of.PATH, "PATH", "Luanti's program or folder, or `flatpak`. Default: the newest "
        "installed.")] = None
    settings: A[Sequence[str], OptionSpec(
        of.TEXTS, "KEY=VALUE", "A setting of the server. Repeatable.", "--setting")] = ()
    timeout: A[float, OptionSpec(
        of.NUMBER.within(0.1, 86_400), "SECONDS",
        "How long a mod may run without a pause before it counts as stuck.")] = 20.0
    trace: A[PathName | None, OptionSpec(
        of.PATH, "FILE", "Write what is sent and shown to this file, as JSON lines.")] = None
    allow_write: A[PathName | Sequence[PathName], OptionSpec(
        of.PATHS, "DIR", "Let a project file or a story write in this folder too. "
        "Repeatable.")] = ()

    # Not for users to give: what their project fills in where the form's scene is silent.
    beneath: Scene | None = None
    # Nor this: the mod, modpack or game to play when there is no story.
    played: Path | None = None
    # Nor this: the oldest client that a check is for, which a Lua file is told of.
    checked_client: str | None = None
    # Nor this: each option that their project file may not set, with the error that says so.
    withheld: tuple[tuple[str, str], ...] = ()

    def require_granted(self, *names: str) -> None:
        """Raises if one of these options, or else any, was withheld from the project file."""
        if errors := [error for name, error in self.withheld if name in names or not names]:
            raise FormspecError("\n".join(errors))

    def without_trace(self) -> "Options":
        withheld = tuple(each for each in self.withheld if each[0] != "trace")
        return self._replace(trace=None, withheld=withheld)

    @property
    def playback(self) -> Playback:
        return Playback(self.duration, self.speed, self.loop, self.hold, self.fps, self.oneshots)
# fmt: on


OPTIONS: Mapping[str, OptionSpec] = {
    name: hint.__metadata__[0]
    for name, hint in Options.__annotations__.items()
    if name not in ("beneath", "played", "checked_client", "withheld")
}


def checked(given: Mapping[str, Any]) -> dict[str, Any]:
    """The options that a caller has given. None counts as not given."""
    for name, value in given.items():
        if name not in OPTIONS:
            raise FormspecError(f"`{name}` is not an option{did_you_mean(name, OPTIONS)}")
        if value is not None:
            OPTIONS[name].type.enforce(value, f"the option `{name}`")
    return {name: value for name, value in given.items() if value is not None}
