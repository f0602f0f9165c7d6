"""A program of its own, which removes a temporary folder if formspec-anim is killed.

Its input is a pipe that only formspec-anim holds open.
"""

import os
import shutil
import sys
import time

if __name__ == "__main__":
    sys.stdin.read()
    for _ in range(20):  # a server that is ending may still hold or write a file
        time.sleep(0.2)
        shutil.rmtree(sys.argv[1], ignore_errors=True)
        if not os.path.exists(sys.argv[1]):  # noqa: PTH110
            break
