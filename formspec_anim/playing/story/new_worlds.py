"""One new world after another. The next ones load while the player is still in this one."""

import os
import threading
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context

from formspec_anim.form.layout.client import Client
from formspec_anim.media.folders import walking_once
from formspec_anim.playing.server.setup import Setup
from formspec_anim.playing.server.world import World
from formspec_anim.playing.story.runner import StepRunner, client_for, playing_in
from formspec_anim.project.options import Options

_MOST_AHEAD = min(2, os.cpu_count() or 1)
# A world that is never played is wasted, so only a run that has needed many gets more ahead.
_WORLDS_FOR_EACH_AHEAD = 2


class NewWorlds:
    """A world's clock stands still until a player joins, so it is the same however long it waits.

    All share one client, which keeps the media and the forms that it has worked on.
    """

    def __init__(self, setup: Setup, options: Options, client: Client) -> None:
        self._setup, self._options, self._client = setup, options, client
        self._threads = ThreadPoolExecutor(_MOST_AHEAD + 1)
        self._loading = deque[Future[World]]()
        self._cancelled = threading.Event()
        self._played = 0
        with walking_once():  # all worlds are copies of the same files
            self._context = copy_context()

    @contextmanager
    def playing(self) -> Iterator[StepRunner]:
        self._played += 1
        ahead = min(self._played // _WORLDS_FOR_EACH_AHEAD, _MOST_AHEAD)
        with playing_in(self._next(ahead), self._options) as runner:
            yield runner

    def close(self) -> None:
        self._cancelled.set()
        self._threads.shutdown()
        while self._loading:
            if not (loaded := self._loading.popleft()).exception():
                loaded.result().close()

    def _next(self, ahead: int) -> World:
        while len(self._loading) <= ahead:
            self._loading.append(self._threads.submit(self._context.copy().run, self._load))
        self._loading[0].exception()  # it stays listed while we wait, since Ctrl+C may come
        world = self._loading.popleft().result()
        if world.client is self._client and self._client.media.received:
            world.close()
            return self._next(ahead)
        world.client.budget.renew()
        return world

    def _load(self) -> World:
        # The files that mods have made in one world must not be seen in the next.
        is_clean = not self._client.media.received
        client = self._client if is_clean else client_for(self._setup, self._options)
        return World(self._setup, client, self._cancelled)
