"""What went wrong in a server, in the user's own paths."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from formspec_anim.base.errors import FormspecError
from formspec_anim.base.paths import shortest, slashed
from formspec_anim.base.source import Place
from formspec_anim.playing.server.printed import PrintedLine

_LUA_ERROR = r"(.+?\.lua):(\d+): (.*)"


class PlayError(FormspecError):
    """A failure in the server. `place` and `cause` are those of the Lua error, if there was one."""

    printed: Sequence[PrintedLine] = ()  # by the mods, if the world has failed to start

    def __init__(
        self, message: str, place: Place | None = None, cause: str = "", timed_out: bool = False
    ) -> None:
        super().__init__(message, place.file if place else "", place.line if place else 0)
        self.place, self.cause, self.timed_out = place, cause, timed_out


class ServerError(PlayError):
    """The server has stopped, or cannot be used any more."""


class ModError(PlayError):
    """A mod's code has failed. In a real game the server would stop; ours goes on."""


def one_line(message: str, sources: Mapping[Path, Path]) -> str:
    """One line, with the user's paths in the place of the temporary world's."""
    message = message.partition("stack traceback:")[0]

    def whole(match: re.Match[str]) -> str:
        # Lua keeps only the end of a long path, after "...". On Windows it has both slashes.
        kept = slashed(match[1])
        for link, source in sources.items():
            for path in link.as_posix(), source.as_posix():
                for end in (path[cut:] + "/" for cut in range(len(path) - 3)):
                    if kept.startswith(end) and (source / kept[len(end) :]).exists():
                        return str(source / kept[len(end) :])
        return match[0]

    message = re.sub(r"\.\.\.([^:\n]+\.lua)(?=:)", whole, message)
    for link, source in sorted(sources.items(), key=lambda pair: -len(str(pair[0]))):
        message = message.replace(str(link), str(source))
    return " ".join(message.split())


def mod_error(
    message: str, caller: Place | None, sources: Mapping[Path, Path], timed_out: bool = False
) -> ModError:
    """`caller` is the innermost mod's code that was running, which a message may not name."""
    place, cause = caller, one_line(message, sources)
    if match := re.fullmatch(_LUA_ERROR, cause):
        if any(Path(match[1]).is_relative_to(source) for source in sources.values()):
            place = Place(str(shortest(Path(match[1]))), int(match[2]), 1)
        cause = match[3] if place else cause
    text = f"{place.file}:{place.line}: {cause}" if place else cause
    return ModError(text, place, cause, timed_out)


def crash(world: Path, when: str, sources: Mapping[Path, Path], timed_out: bool) -> ServerError:
    """The error for a server that has stopped, from its log."""
    require_dependencies(world)
    logged = one_line(cause_of_stop(world), sources)
    # It follows the name of the engine's callback, or of the script that was loading.
    found = re.search(rf"(?:\(\)|\.lua): {_LUA_ERROR}", logged)
    place, cause = (Place(found[1], int(found[2]), 1), found[3]) if found else (None, "")
    return ServerError(f"the server stopped{when}: {logged}", place, cause, timed_out)


def _text(path: Path) -> str:
    return path.read_text("utf-8", "replace") if path.exists() else ""


def _logged_errors(world: Path) -> list[str]:
    """The server's error lines, without their stack traces."""
    lines = re.findall(r"(?m)^\S+ \S+ ERROR\[[\w-]+\]: (.*)$", _text(world.parent / "server.log"))
    trace = re.compile(r"stack traceback:|\t|\s*$")
    return [line.strip() for line in lines if not trace.match(line)]


def require_dependencies(world: Path) -> None:
    # Older servers word this the first way, leave the mod out and carry on.
    lack = re.compile(r'mod "\w+" has unsatisfied dependencies:|- \w+ is missing:')
    if lacks := [line.lstrip("- ") for line in _logged_errors(world) if lack.match(line)]:
        raise ServerError(
            f"{'; '.join(lacks)}; add the missing mods with --mod, or their game with --game"
        )


def cause_of_stop(world: Path) -> str:
    errors = _logged_errors(world)
    fatal = [at for at, line in enumerate(errors) if re.match("ModError|ServerError", line)]
    printed = _text(world.parent / "server.out").strip().splitlines() or ["it printed nothing"]
    cause = " ".join(errors[fatal[0] :] if fatal else errors[-5:]) or printed[-1]
    return cause.removeprefix("ModError: ")
