"""The program: the command line, in a process that is set up for short runs."""

import atexit
import gc
import os


def main() -> None:
    # Most of a short run is imports, which leave no garbage to search for. Nor does the exit.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    # Our arrays are tiny: starting OpenBLAS's threads would cost more than all the sums.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from formspec_anim import cli

    cli.main()


if __name__ == "__main__":
    main()
