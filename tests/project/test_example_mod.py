import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from in_process import run

MOD = Path(__file__).parents[2].resolve() / "docs" / "example_mod"


@pytest.fixture(autouse=True)
def clone(in_an_empty_folder, server):
    shutil.copytree(MOD, "clone", ignore=shutil.ignore_patterns(".*"))


def test_its_pictures_are_up_to_date_and_its_forms_are_clean():
    assert run("build", "clone", "--check", "--strict", "-j1").stdout == "3 up to date\n"
    run("check", "clone", "--strict")


def test_its_own_tests_pass():
    command = [sys.executable, "-m", "pytest", "-q", "clone/tests"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert "2 passed" in done.stdout, done.stdout
