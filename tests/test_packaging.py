import tomllib
from importlib import import_module
from pathlib import Path

from formspec_anim.base.data import data_path

ROOT = Path(__file__).parent.parent


def test_every_package_is_listed():
    # One that is not listed works in a checkout and is absent from the wheel.
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]
    folders = {file.parent.relative_to(ROOT) for file in ROOT.glob("formspec_anim/**/*.py")}
    found = {".".join(folder.parts) for folder in folders}
    assert set(settings["packages"]) == found | set(settings["package-dir"])


def test_a_checkout_finds_its_own_grammar_and_assets():
    assert data_path("grammar", "formspec.lark").is_file()
    assert data_path("assets", "fonts").is_dir()


def test_the_command_names_a_function_that_exists():
    scripts = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["scripts"]
    module, _, name = scripts["formspec-anim"].partition(":")
    assert callable(getattr(import_module(module), name))
