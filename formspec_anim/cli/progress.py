"""A progress bar for long work, on a terminal only."""

import sys

_LONG = 150  # frames
_WIDTH = 30


def show_progress(done: int, total: int) -> None:
    if total < _LONG or not sys.stderr.isatty():
        return
    filled = _WIDTH * done // total
    line = f"[{'#' * filled:-<{_WIDTH}}] {done}/{total} frames"
    sys.stderr.write(f"\r{line}" if done < total else f"\r{' ' * len(line)}\r")
    sys.stderr.flush()
