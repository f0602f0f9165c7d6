"""The program: the command line, in a process that is set up for short runs."""

import atexit
import gc
import os
import sys
from contextlib import suppress


def main() -> None:
    # Most of a short run is imports, which leave no garbage to search for.
    gc.set_threshold(200_000)
    # Our arrays are tiny: starting OpenBLAS's threads would cost more than all the sums.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    statuses: list[object] = []
    atexit.register(_leave_quickly, statuses)  # first, so that it runs after all later ones
    from formspec_anim import cli

    try:
        cli.main()
    except SystemExit as leaving:
        statuses.append(leaving.code)
        raise


def _leave_quickly(statuses: list[object]) -> None:
    """Python would free each object in turn, which takes a tenth as long as a whole picture."""
    if statuses and isinstance(status := statuses[0], int):
        with suppress(OSError, ValueError, AttributeError):  # Python reports a broken output itself
            sys.stdout.flush()
            sys.stderr.flush()
            os._exit(status)


if __name__ == "__main__":
    main()
