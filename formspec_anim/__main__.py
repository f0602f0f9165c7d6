"""The program: the command line, in a process that is set up for short runs."""

import atexit
import gc
import os
import sys
from contextlib import suppress


def main() -> None:
    # Most of a short run is imports, which leave no garbage to search for.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)  # nor is there any need to search at the end
    # Our arrays are tiny: starting OpenBLAS's threads would cost more than all the sums.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from formspec_anim import cli

    cli.main()


def console_script() -> None:
    """Runs `main` as the whole process, which may therefore end without freeing each object."""
    status: object = None

    @atexit.register  # first, so that it runs after all later ones
    def leave() -> None:
        with suppress(OSError, ValueError, AttributeError):  # Python reports a broken output itself
            if isinstance(status, int):
                sys.stdout.flush()
                sys.stderr.flush()
                os._exit(status)

    try:
        main()
    except SystemExit as leaving:
        status = leaving.code
        raise


if __name__ == "__main__":
    main()
