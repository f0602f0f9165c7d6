"""What an input holds cannot drive the terminal, nor a CI's log."""

import errno
import io
import os
import re
import subprocess
import sys

import pytest
from in_process import run, write

COMMAND = [sys.executable, "-m", "formspec_anim"]


def controls(text):
    return re.findall(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]", text)


def test_errors_have_no_control_characters():
    write("a.lua", r'error("\27]0;PWN\7\27[31mred")')
    write("a.formspec", "size[1,1]animated_image[0,0;1,1;\x1b\\]0\\;PWN\x07:2,100]")
    for words in ("render", "a.lua", "-o", "a.png"), ("convert", "a.formspec", "--to", "engine"):
        said = run(*words, status=2).output
        assert "PWN" in said and not controls(said)


@pytest.mark.skipif(sys.platform == "win32", reason="no file can have this name")
def test_the_names_of_files_have_none():
    write("a.formspec", "size[1,1]")
    output = r"\u001b]0;PWN\u0007\n::error::x.png"
    write("formspec-anim.toml", f'[[picture]]\nsource = "a.formspec"\noutput = "{output}"\n')
    said = run("build").output
    assert "PWN" in said and not controls(said) and "\n::" not in said


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_form_is_exact_in_a_pipe_and_harmless_on_a_terminal():
    write("a.formspec", form := "label[0,0;\x1b(c@red)\x07]\n")
    assert run("fmt", "a.formspec").stdout_bytes == form.encode()
    ours, theirs = os.openpty()
    subprocess.run([*COMMAND, "fmt", "a.formspec"], stdout=theirs, check=True)
    shown = os.read(ours, 1000).decode()
    os.close(ours), os.close(theirs)
    assert "(c@red)" in shown and not controls(shown)


@pytest.mark.parametrize("line", ["::error::x", "  ::stop-commands::x", "a ##[error]x"])
def test_lua_cannot_print_a_workflow_command(line):
    write("a.lua", f'print("{line}") return "size[1,1]lable[0,0;a]"')
    result = run("check", "a.lua", "--format", "github", status=1)
    assert result.stdout.startswith("::error file=a.lua")
    assert "x\n" in result.stderr and not re.search(r"(?m)^\s*::|##\[", result.stderr)


def test_windows_calls_a_closed_pipe_an_invalid_argument(monkeypatch):
    from formspec_anim.base import terminal

    class Closed(io.StringIO):
        def write(self, text):
            raise OSError(errno.EINVAL, "Invalid argument")

    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", Closed())
        patch.setattr(sys, "platform", "win32")
        with terminal.filtered(), pytest.raises(BrokenPipeError):
            sys.stdout.write("a")


def test_arguments_are_not_expanded_on_windows(monkeypatch):
    import click

    from formspec_anim.cli import cli

    seen = {}
    monkeypatch.setattr(click.Group, "main", lambda _, **options: seen.update(options))
    cli.main()
    assert seen["windows_expand_args"] is False


def test_a_pattern_of_files_still_works_on_windows(monkeypatch):
    from pathlib import Path

    from formspec_anim.cli.form_files import files_at

    forms = [write(f"[old]/{name}.formspec", "") for name in "ab"]
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        found = files_at(Path("[old]/*.formspec"), ".formspec")
    assert found == forms
