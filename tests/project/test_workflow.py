"""`init` in a mod, and the workflow of `init --github`, whose scripts run against local clones."""

import json
import os
import re
import shutil
import subprocess
import textwrap
import tomllib
import zipfile
from importlib.metadata import PathDistribution, distribution
from io import BytesIO
from pathlib import Path

import pytest
from in_process import run, write

from formspec_anim.project import pins, places
from formspec_anim.project.wheel import wheel_of

pytestmark = pytest.mark.skipif(
    os.name == "nt" or not shutil.which("git"), reason="needs git and a POSIX shell"
)
WORKFLOW = Path(".github/workflows/forms.yml")
OVEN = """
minetest.register_chatcommand("oven", {func = function(name)
    minetest.show_formspec(name, "oven:form", "size[4,2]label[0,0;" .. heat .. (pipes or "") .. "]")
end})
"""


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setattr(
        places, "folders_of", lambda kind, _=None: [Path.home() / f".minetest/{kind}s"]
    )


def git(folder, *words):
    who = "-c", "user.name=Test", "-c", "user.email=test@example.invalid"
    done = subprocess.run(["git", "-C", folder, *who, *words], check=True, capture_output=True)
    return done.stdout.decode().strip()


def cloned(folder, files):
    origin = Path("origins", Path(folder).name).absolute()
    for name, text in files.items():
        write(origin / name, text)
    for words in ["init", "-q"], ["add", "."], ["commit", "-qm", "First"]:
        git(origin, *words)
    git(".", "clone", "-q", origin, folder)
    return origin


def fetch(workflow, home):
    """Runs the step that gets the game and the mods."""
    script = re.search(r"(?s)the mods\n.*?run: \|\n(.*?)\n      - ", workflow)[1]
    environment = os.environ | {"HOME": str(home)}
    subprocess.run(["sh", "-ec", textwrap.dedent(script)], check=True, env=environment)


def test_the_project_passes_on_another_machine(server, tmp_path, monkeypatch):
    cloned("luanti/games/minetest_game", {"game.conf": "", "mods/default/init.lua": ""})
    origin = cloned("luanti/mods/pack", {"modpack.conf": "", "heat/init.lua": 'heat = "hot"'})
    write("luanti/mods/pipes/init.lua", 'pipes = "only here"')
    conf = "name = oven\ndepends = default, heat\noptional_depends = pipes"
    cloned("luanti/mods/oven", {"mod.conf": conf, "init.lua": OVEN})
    monkeypatch.chdir("luanti/mods/oven")
    assert "left out the optional pipes" in run("init", "--github", "--steps", 0).stderr
    project = tomllib.loads(Path("formspec-anim.toml").read_text())
    assert (project["game"], project["mods"]) == ("minetest_game", [".", "heat"])
    assert Path(project["picture"][0]["source"]).read_text().startswith('chat "/oven"')
    run("build", "-j1")

    write(origin / "heat/init.lua", 'heat = "a later commit"')
    git(origin, "commit", "-qam", "Second")
    there = tmp_path / "there/work/oven"
    shutil.copytree(".", there, ignore=shutil.ignore_patterns(".formspec-anim-cache"))
    shutil.rmtree(tmp_path / "luanti")
    monkeypatch.chdir(there)
    monkeypatch.setenv("HOME", str(tmp_path / "there"))
    write(tmp_path / "there/.minetest/mods/pipes/init.lua", 'pipes = "only there"')
    fetch(WORKFLOW.read_text(), tmp_path / "there")
    run("build", "--check", "-j1")
    assert "already exists" in run("init", "--github", status=2).stderr


def test_names_stay_text_and_a_release_is_unpacked(tmp_path, monkeypatch):
    if not shutil.which("curl"):
        pytest.skip("needs curl")
    odd = "it's $(touch oops) ${{ secrets.X }} #"
    cloned(f"mods/{odd}", {"mod.conf": "name = heat", "init.lua": ""})
    write("mods/pan/mod.conf", "name = pan\nauthor = A B\nrelease = 77")
    with zipfile.ZipFile("pan.zip", "w") as archive:
        archive.writestr("pan-1.0/init.lua", "-- pan")
    write("mods/oven/mod.conf", "name = oven\ndepends = heat, pan")
    write("mods/oven/init.lua", ""), write("mods/pan/init.lua", "")
    write("mods/oven/formspec-anim.toml", 'mods = [".", "../pan"]')
    run("init", "mods/oven", "--github")
    text = ("mods/oven" / WORKFLOW).read_text()
    assert "${{" not in text
    url = "https://content.luanti.org/packages/A%20B/pan/releases/77/download/"
    assert url in text
    monkeypatch.chdir(write("there/oven/init.lua", "").parent)
    fetch(text.replace(url, (tmp_path / "pan.zip").as_uri()), tmp_path / "there")
    assert Path("../pan/init.lua").read_text() == "-- pan"
    assert Path(f"../.minetest/mods/{odd}/mod.conf").exists()
    assert not Path("oops").exists()


def test_all_that_cannot_be_pinned_is_named():
    write("mods/heat/init.lua", ""), write("mods/pan/init.lua", "")
    write("mods/oven/mod.conf", "depends = heat, pan")
    write("mods/oven/formspec-anim.toml", "")
    said = run("init", "mods/oven", "--github", status=2).stderr
    assert re.search("heat, .*pan: install", said)
    assert not Path("mods/oven/.github").exists()


@pytest.mark.parametrize(
    "url",
    [
        "https://me:token@example.org/a/b.git",
        "git@example.org:a/b.git",
        "ssh://git@example.org:22/a/b.git",
    ],
)
def test_a_remote_loses_its_secrets(url):
    assert pins.public_url(url) == "https://example.org/a/b.git"


def test_the_program_is_pinned_by_what_pip_has_recorded():
    def url_for(**record):
        file = write("a.dist-info/direct_url.json", json.dumps(record))
        return pins.own_url(PathDistribution(file.parent))

    remote = "https://example.org/a.git"
    assert url_for(url=remote, vcs_info={"vcs": "git", "commit_id": "1f"}) == f"git+{remote}@1f"
    assert url_for(url=remote, archive_info={"hashes": {"sha256": "2e"}}) == f"{remote}#sha256=2e"
    cloned("copy", {"pyproject.toml": ""})
    local = {"url": Path("copy").absolute().as_uri(), "dir_info": {}}
    assert url_for(**local) is url_for() is None
    git("copy", "remote", "set-url", "origin", remote)
    assert url_for(**local) == f"git+{remote}@{git('copy', 'rev-parse', 'HEAD')}"


def test_the_wheel_is_a_whole_program():
    names = zipfile.ZipFile(BytesIO(wheel_of(distribution(pins.PACKAGE)))).namelist()
    endings = "METADATA", "entry_points.txt", "cli/init.py", "empty_game/game.conf", ".lark", ".ttf"
    assert all(any(name.endswith(ending) for name in names) for ending in endings)
