"""Drawing the models of the coming frames on a second core.

That takes a process: numpy's steps are too short here for threads to share Python's lock well.
It only saves time. Whatever it does not deliver, the painter draws itself, with the usual errors.
"""

import os
import pickle
import subprocess
import sys
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from typing import IO

from formspec_anim.base import budget, children
from formspec_anim.paint.allocator import keep_freed_memory
from formspec_anim.paint.ops import Op
from formspec_anim.paint.painter import FigurePose, Painter, PlacedImage

_FRAMES_AHEAD = 10
# While the worker has this many frames to do, we draw the next one ourselves.
_MOST_ASKED = 3
_PIPE_BYTES = 2**20
_ENVIRONMENT = {"OPENBLAS_NUM_THREADS": "1"}  # it needs no threads for its sums
_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"


def drawn_ahead(frames: Iterable[Sequence[Op]], painter: Painter) -> Iterator[Sequence[Op]]:
    """Yields the same frames, after giving the painter the figures that a worker drew for each."""
    waiting: deque[tuple[Sequence[Op], list[FigurePose], Future[list[PlacedImage]] | None]] = (
        deque()
    )

    def oldest() -> Sequence[Op]:
        ops, poses, answer = waiting.popleft()
        for pose, tile in zip(poses, answer.result() if answer else (), strict=False):
            painter.keep(pose, tile)
        return ops

    with ExitStack() as stack:
        try:
            worker = _Worker(stack)
        except OSError:
            yield from frames
            return
        for ops in frames:
            coming = {pose for _, poses, _ in waiting for pose in poses}
            poses = [pose for pose in painter.lacking(ops) if pose not in coming]
            waiting.append((ops, poses, worker.ask(poses) if poses else None))
            if len(waiting) > _FRAMES_AHEAD:
                yield oldest()
        while waiting:
            yield oldest()


class _Worker:
    def __init__(self, stack: ExitStack) -> None:
        """Starts the worker, which ends when `stack` closes."""
        self._reader = stack.enter_context(ThreadPoolExecutor(1))
        child = stack.enter_context(
            children.running(
                [sys.executable, "-P", "-c", _START, *map(str, sys.path)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env=os.environ | _ENVIRONMENT,
                pipesize=_PIPE_BYTES,
            )
        )
        assert child.stdin
        assert child.stdout
        self._input, self._output = child.stdin, child.stdout
        stack.callback(self._close_input)
        stack.callback(child.kill)
        # One pickler for all frames sends each figure only once.
        self._pickler = pickle.Pickler(self._input)
        self._broken = False
        # Its first answer is empty, and says that it has started.
        self._started = self._reader.submit(self._answer)
        self._asked = deque([self._started], maxlen=_MOST_ASKED)

    def ask(self, poses: list[FigurePose]) -> Future[list[PlacedImage]] | None:
        """Asks the worker to draw the poses. Returns None if it is busy or broken."""
        if not (self._started.done() and self._asked[0].done()) or self._broken:
            return None
        try:
            self._pickler.dump(poses)
            self._input.flush()
        except OSError:
            self._broken = True
            return None
        self._asked.append(self._reader.submit(self._answer))
        return self._asked[-1]

    def _close_input(self) -> None:
        with suppress(OSError):  # the worker is dead: a broken pipe, or on Windows EINVAL
            self._input.close()

    def _answer(self) -> list[PlacedImage]:
        if not self._broken:
            with suppress(OSError, EOFError, pickle.UnpicklingError):
                tiles: list[PlacedImage] = pickle.load(self._output)
                return tiles
        self._broken = True
        return []


def serve() -> None:
    """Runs the worker process: reads poses and writes their pictures, until any error."""
    import formspec_anim.media.meshes.models  # noqa: F401 (so that nobody waits for it)

    keep_freed_memory()
    questions, output = pickle.Unpickler(sys.stdin.buffer), sys.stdout.buffer
    _send([], output)
    while True:
        with budget.one_picture():
            _send([pose.draw() for pose in questions.load()], output)


def _send(tiles: list[PlacedImage], output: IO[bytes]) -> None:
    output.write(pickle.dumps(tiles))
    output.flush()
