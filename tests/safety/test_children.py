"""Child processes end with us. Each inherits our pipe, so it closes when the last one is gone."""

import os
import signal
import subprocess
import sys
from contextlib import suppress

import pytest
from in_process import write

# On Windows, SIGTERM kills.
SIGNALS = ["SIGTERM"] if sys.platform == "win32" else ["SIGKILL", "SIGTERM", "SIGINT"]
KILL = getattr(signal, SIGNALS[0])
PATIENCE = 60


def all_end(code, number, children):
    """`code` starts children that each print their process number, and then wait."""
    write("parent.py", code)
    parent = subprocess.Popen([sys.executable, "parent.py"], stdout=subprocess.PIPE)
    started = [int(parent.stdout.readline()) for _ in range(children)]
    parent.send_signal(number)
    try:
        parent.communicate(timeout=PATIENCE)
    except subprocess.TimeoutExpired:
        for pid in started:
            with suppress(OSError):
                os.kill(pid, KILL)
        return False
    return True


@pytest.mark.parametrize("name", SIGNALS)
def test_builds_workers_end(name):
    table = '[[picture]]\nsource = "a.formspec"\noutput = "{}.png"\n'
    write("formspec-anim.toml", "".join(map(table.format, "abcd")))
    code = """
import os, signal, sys, time
from formspec_anim.cli import main
from formspec_anim.pictures import making

making.make = lambda job: (os.write(1, b"%d\\n" % os.getpid()), time.sleep(600))
if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.default_int_handler)
    sys.argv[1:] = ["build", "-j2"]
    main()
"""
    assert all_end(code, getattr(signal, name), 2)


def test_a_wrapper_scripts_children_end_too():
    wrapper = """
import subprocess, sys, time

time.sleep(1)
child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"], stdout=sys.stdout)
print(child.pid, flush=True)
child.wait()
"""
    write("wrapper.py", wrapper)
    code = """
import sys, time
from formspec_anim.base import children

with children.running([sys.executable, "wrapper.py"], stdout=sys.stdout):
    time.sleep(600)
"""
    assert all_end(code, KILL, 1)
