"""The command line, run in this process."""

from pathlib import Path

from click.testing import CliRunner
from PIL import Image

from formspec_anim.cli import cli


def run(*words, status=0, stdin=None):
    result = CliRunner().invoke(cli, [*map(str, words)], input=stdin, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def write(name, text):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
    return path


def texture(name, color, size=(4, 4)):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Image.new("RGBA", size, color).save(name)
