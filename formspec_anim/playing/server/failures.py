"""What went wrong in a server, in the user's own paths."""

import re
from collections.abc import Mapping
from pathlib import Path

from formspec_anim.base.errors import FormspecError
from formspec_anim.base.paths import shortest, slashed
from formspec_anim.base.source import Place


class ServerError(FormspecError):
    """The server has stopped, or cannot be used any more."""


class ModError(FormspecError):
    """A mod's code has failed. In a real game the server would stop; ours goes on."""

    def __init__(self, cause: str, place: Place | None) -> None:
        self.cause, self.place = cause, place
        super().__init__(f"{place.file}:{place.line}: {cause}" if place else cause)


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


def mod_error(message: str, caller: Place | None, sources: Mapping[Path, Path]) -> ModError:
    """`caller` is the innermost mod's code that was running, which a message may not name."""
    message = one_line(message, sources)
    if match := re.fullmatch(r"(.+?\.lua):(\d+): (.*)", message):
        file = Path(match[1])
        if any(file.is_relative_to(source) for source in sources.values()):
            return ModError(match[3], Place(str(shortest(file)), int(match[2]), 1))
        message = match[3] if caller else message
    return ModError(message, caller)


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
