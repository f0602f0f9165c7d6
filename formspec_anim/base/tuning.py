"""Settings for a process that is all ours. A program that only imports us keeps its own."""

import atexit
import gc
import os


def tune_process() -> None:
    # Most of a short run is imports, which leave no garbage: searching for it, as they go and
    # again at the exit, takes a fifth of the time.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    # Once glibc has freed a block this large, it keeps that much memory for reuse. Otherwise it
    # gives each frame's images back to the system, and asks for them again.
    bytes(8 * 2**20)
    # Our arrays are tiny: starting OpenBLAS's threads would cost more than all the sums.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
