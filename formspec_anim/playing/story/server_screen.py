"""A player's screen with a real server behind it."""

from collections.abc import Sequence
from pathlib import Path

from formspec_anim.base.paths import shortest
from formspec_anim.base.source import Source
from formspec_anim.form import resend
from formspec_anim.form.form import Environment
from formspec_anim.form.layout.client import Client
from formspec_anim.form.messages import Address, Closed, Fields, Message
from formspec_anim.lua.origins import Origins
from formspec_anim.media.mods import is_mod
from formspec_anim.media.scene.scene import Scene, scene_from
from formspec_anim.playing.animations.library import Library
from formspec_anim.playing.server.joined_player import JoinedPlayer, ServerForm
from formspec_anim.playing.story.camera import Cues
from formspec_anim.playing.story.screen import Screen, Shot
from formspec_anim.project.environment import scene_for
from formspec_anim.project.forms import Forms, TimedForm
from formspec_anim.project.options import Options

_CHAT_LOOK = 100  # milliseconds between two looks for new chat


class ServerScreen(Screen):
    has_server = True

    def __init__(
        self, player: JoinedPlayer, client: Client, options: Options, *, filmed: bool
    ) -> None:
        super().__init__(client, reset_inputs=False, filmed=filmed)
        self.player, self.events = player, player.world.events
        self.server_form: ServerForm | None = None  # what `open` shows
        self.seen: dict[tuple[str, str], TimedForm] = {}  # each form once, by its name and text
        self._client, self._options = client, options
        self._prepend = scene_for(None, options._replace(scene=None)).prepend
        self._forces_prepend = options.prepend is not None or options.theme is not None
        self.follow()

    def beside(self, player: JoinedPlayer) -> "ServerScreen":
        """The screen of another player in the same film."""
        screen = ServerScreen(player, self._client, self._options, filmed=self.filmed)
        self.seen |= screen.seen
        screen.shots, screen.seen, screen.camera = self.shots, self.seen, self.camera
        return screen

    @property
    def time(self) -> int:
        return self.player.world.time

    def show(self, timed: TimedForm, library: Library, *, keep: bool) -> None:
        """Shows a file's form, which nothing answers."""
        self.player.leave_form()
        self.server_form = None
        super().show(timed, library, keep=keep)

    def send(self, messages: Sequence[Message]) -> None:
        if self.server_form and messages:
            try:
                self.player.send(messages)
            finally:
                self.follow(moved=any(not isinstance(each, Fields | Closed) for each in messages))

    def put(self, slot: Address, item: str) -> None:
        if not self.server_form:
            return super().put(slot, item)
        self.player.put(*slot, item)
        return self.follow()

    def why_no_form(self) -> str:
        if self.player.has_left:
            return f"`{self.player.name}` has left"
        said = [self._client.plain(line) for line in self.player.chat_lines[-2:]]
        return "no form is open" + (f"; the last chat was `{' '.join(said)}`" if said else "")

    def forms_seen(self) -> list[Forms]:
        """Forms of one name count as one form over time."""
        by_name: dict[str, list[TimedForm]] = {}
        for timed in self.seen.values():
            by_name.setdefault(timed.source.name, []).append(timed)
        return [Forms(forms, animated=True) for forms in by_name.values()]

    def follow(self, *, moved: bool = False) -> None:
        """Shows what the server has open now. After `moved`, its inventories undo our guesses."""
        old, new = self.server_form, self.player.form
        self.server_form = new
        if new is None:
            if old:
                self.close()
        elif old is None or old[:4] != new[:4]:
            self._receive(old, new)
        elif moved or new is not old:
            self.send(self.open.sync(self._scene(new)))

    def _cues(self) -> Cues:
        cues = super()._cues()._replace(player=(name := self.player.name))
        if not self._options.show_chat:
            return cues
        self.camera.listen(self.events, self._client)
        is_first = name == next(iter(self.player.world.players))
        return cues._replace(chat=self.camera.chat_at(self.time, "" if is_first else name))

    def _keep(self, shot: Shot) -> None:
        """A look that found no new chat only lengthens the shot before."""
        if self._options.show_chat and self.shots:
            last = self.shots[-1]
            if last._replace(start=last.start + last.duration, duration=shot.duration) == shot:
                shot = self.shots.pop()._replace(duration=last.duration + shot.duration)
        super()._keep(shot)

    def _advance(self, until: int) -> None:
        if self._options.show_chat and self.filmed and self.camera.is_on:
            until = min(until, (self.time // _CHAT_LOOK + 1) * _CHAT_LOOK)
        try:
            self.player.world.advance(until)
        except Exception:
            self.follow()
            raise

    def _receive(self, old: ServerForm | None, new: ServerForm) -> None:
        timed = TimedForm(
            _source(new, self.player.world.setup.mods), Environment(self._client, self._scene(new))
        )
        self.seen.setdefault((new.name, new.text), timed)
        if old is None or old.opening != new.opening:
            self.open_anew(timed, served=True)
            if not new.name:
                self.open.open_unnamed()
            return
        if old.text != new.text:
            self._opened = self.time
        survivors = resend.resent if old.name == new.name else resend.replaced
        self.send(self.open.receive(timed.source, timed.environment, survivors))

    def _scene(self, form: ServerForm) -> Scene:
        scene = scene_from(form.scene, Path(), "the server's scene")._replace(context=form.context)
        if self._forces_prepend or not scene.prepend:
            return scene._replace(prepend=self._prepend)
        return scene


def _source(form: ServerForm, mods: Sequence[Path]) -> Source:
    source = Source(form.text, form.name, shown_as="named", title=form.name)
    if not form.name:
        title = "the node's form" if form.node else "the inventory"
        source = Source(
            form.text, f"<{title}>", shown_as="node" if form.node else "inventory", title=title
        )
    source = source._replace(sent=True)
    if form.sender is None:
        return source
    file = Path(form.sender.file)
    # One mod may send what another has written, as sfinv does.
    apart = (mod for mod in mods if is_mod(mod) and not file.resolve().is_relative_to(mod))
    origin = Origins(form.text, [file, *map(shortest, apart)], (file, form.sender.line))
    return source._replace(file=file, origin=origin)
