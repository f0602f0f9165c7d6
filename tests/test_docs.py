"""The manual's examples run, its links lead somewhere, and its tables are those of the code."""

import re
import runpy
import shlex
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

from formspec_anim.cli import cli
from formspec_anim.elements import registry

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
by_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page):
    fenced = r"^```(\w*)(?: file=(\S+))?\n(.*?)^```"
    return re.findall(fenced, page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


def calls(language, text):
    lines = text.replace("\\\n", "").splitlines() if language == "sh" else ()
    words = (shlex.split(line, comments=True) for line in lines)
    return [each[1:] for each in words if each[:1] == ["formspec-anim"]]


@pytest.mark.parametrize("name", ["getting-started", "scenes", "api"])
def test_the_examples_run(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    known, scope = dict(registry.SHAPES), {}
    for language, file, text in blocks(ROOT / f"docs/{name}.md"):
        if file:
            Path(file).write_text(text)
        elif language == "python":
            exec(text, scope)
        for words in calls(language, text):
            result = CliRunner().invoke(cli, words, catch_exceptions=False)
            assert result.exit_code == 0, result.output
    for custom in set(registry.SHAPES) - set(known):
        del registry.SHAPES[custom]
    assert any(file.suffix in (".png", ".webp") for file in tmp_path.iterdir())


@by_page
def test_every_command_and_flag_shown_exists(page):
    for language, _, text in blocks(page):
        for words in calls(language, text):
            command = cli
            while isinstance(command, click.Group):
                command = command.get_command(None, words.pop(0))
            flags = {flag for each in command.params for flag in each.opts + each.secondary_opts}
            assert {word.split("=")[0] for word in words if word.startswith("--")} <= flags


@by_page
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)", prose):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", t).replace(" ", "-").lower() for t in titles]


@by_page
def test_the_tables_are_up_to_date(page):
    filled = runpy.run_path(str(ROOT / "docs/generate.py"))["filled"]
    text = page.read_text(encoding="utf-8")
    assert filled(text) == text, "run: python docs/generate.py"


def test_the_pictured_form_is_the_one_in_the_guide():
    [text] = [text for _, file, text in blocks(ROOT / "docs/getting-started.md") if file]
    assert text == (ROOT / "docs/first_form/oven.formspec").read_text()


def test_the_shell_completes_commands_and_options():
    def complete(line):
        env = {"COMP_WORDS": line, "COMP_CWORD": str(line.count(" "))}
        env["_FORMSPEC_ANIM_COMPLETE"] = "bash_complete"
        return CliRunner().invoke(cli, env=env, prog_name="formspec-anim").output.split()

    assert complete("formspec-anim ren") == ["plain,render"]
    assert complete("formspec-anim render --back") == ["plain,--backdrop"]
