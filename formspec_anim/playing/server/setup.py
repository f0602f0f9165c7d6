"""What to play: the server, the game, the mods and the settings. Options win over what is found."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from itertools import count, groupby
from pathlib import Path
from typing import NamedTuple, TypeVar

from formspec_anim.base.errors import FormspecError
from formspec_anim.base.terminal import tell
from formspec_anim.media.load_order import server_order
from formspec_anim.media.mods import version_range
from formspec_anim.playing.server.failures import PlayError
from formspec_anim.project import explain, places
from formspec_anim.project.context import EMPTY_GAME, OUR_MOD, ModFinder
from formspec_anim.project.dependencies import ModContext
from formspec_anim.project.options import Options
from formspec_anim.project.servers import choose_server, version_of

T = TypeVar("T")
_MOST_GUESSES = 4  # failed starts, after which all optional mods are left out


class Setup(NamedTuple):
    program: Path
    game: Path
    mods: tuple[Path, ...]  # all that are loaded and are not in the game
    settings: Mapping[str, str]
    timeout: float
    context: ModContext | None = None  # how they were found

    @property
    def media(self) -> tuple[Path, ...]:
        return self.game, *self.mods

    @property
    def own_mods(self) -> tuple[Path, ...]:
        """Those that the user has asked for, without their dependencies."""
        return tuple(self.context.roots) if self.context else self.mods


def setup_for(file: Path | None, options: Options, without: Collection[str] = ()) -> Setup:
    """For the game, mod or modpack that holds `file`. `without` names optional mods."""
    options.require_granted()
    settings = {}
    for text in options.settings:
        key, equals, value = text.partition("=")
        if not equals:
            raise FormspecError(f"a setting is written KEY=VALUE, and `{text}` is not")
        settings[key.strip()] = value.strip()
    program, context = _server_and_context(file or options.played, options, without)
    added = server_order(None, [mod.folder for mod in context.added.values()])
    return Setup(
        program, context.game, (*added, *context.roots), settings, options.timeout, context
    )


def _server_and_context(
    path: Path | None, options: Options, without: Collection[str]
) -> tuple[Path, ModContext]:
    """All that is missing is named in one error."""
    given = Path(options.server) if options.server else None
    try:
        program = choose_server(given)
    except FormspecError as error:
        others = explain.problems(ModFinder(options).context_of(path))
        raise FormspecError("\n".join([str(error), *others])) from None
    context = ModFinder(options, lambda: version_of(program)).context_of(path, without)
    if problems := explain.problems(context):
        raise FormspecError("\n".join(problems))
    limits = (version_range(settings)[1] for settings in context.declarations.values())
    if newest := min(filter(None, limits), default=()):
        program = choose_server(given, newest)
    return program, context


@contextmanager
def started(
    file: Path | None, options: Options, start: Callable[[Setup], AbstractContextManager[T]]
) -> Iterator[T]:
    """Enters `start` with what is found for `file`, and without optional mods that stop it."""
    causes: dict[str, str] = {}  # for each mod that is left out
    with ExitStack() as stack:
        for attempt in count(1):
            setup = setup_for(file, options, causes)
            assert setup.context is not None
            if not causes:
                _tell_choices(setup.program, setup.context, options)
            try:
                result = stack.enter_context(start(setup))
                break
            except PlayError as error:
                if not (names := _suspects(error, setup.context, attempt >= _MOST_GUESSES)):
                    _tell_causes({n: cause for n, cause in causes.items() if cause != str(error)})
                    raise
                causes |= dict.fromkeys(names, str(error))
        _tell_causes(causes)
        yield result


def _tell_causes(causes: Mapping[str, str]) -> None:
    for cause, names in groupby(causes, causes.__getitem__):
        tell(explain.going_without(names, cause), warn=True)


def _suspects(error: PlayError, context: ModContext, is_last: bool) -> Sequence[str]:
    """The optional mod in which the error lies, or else all of them."""
    optional = {
        name: mod.folder
        for name, mod in context.added.items()
        if name in context.optional and mod.folder != OUR_MOD
    }
    if error.place and not is_last:
        file = Path(error.place.file).resolve()
        if named := [name for name, mod in optional.items() if file.is_relative_to(mod.resolve())]:
            return named
    return sorted(optional)


def _tell_choices(program: Path, context: ModContext, options: Options) -> None:
    has_chosen_game = options.game is None and context.game != EMPTY_GAME
    has_chosen_mods = any(mod.folder != OUR_MOD for mod in context.added.values())
    if has_chosen_game or has_chosen_mods or (not options.server and places.servers()[1:]):
        tell(explain.choices(program, context))
    for line in explain.doubts(program, context):
        tell(line, warn=True)
