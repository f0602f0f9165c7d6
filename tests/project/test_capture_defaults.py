from pathlib import Path

import pytest
from click.testing import CliRunner

from formspec_anim.cli import cli
from formspec_anim.playing.capture import tour


@pytest.mark.parametrize(
    ("project", "words", "timeout"),
    [("", [], 120), ("timeout = 300", [], 300), ("timeout = 300", ["--timeout", "120"], 120)],
)
def test_the_timeout_is_the_users_or_the_projects(tmp_path, monkeypatch, project, words, timeout):
    used = []

    def capture(out, options, plan):
        used.append(options.timeout)
        return tour.Captured([Path("a.formspec")], [])

    monkeypatch.setattr(tour, "capture", capture)
    monkeypatch.chdir(tmp_path)
    Path("formspec-anim.toml").write_text(project)
    Path("oven").mkdir()
    Path("oven/init.lua").touch()
    result = CliRunner().invoke(cli, ["capture", "--mod", "oven", "-o", "out", *words])
    assert (result.exit_code, used) == (0, [timeout])
