import pytest
from editor_client import Editor
from in_process import texture, write


@pytest.fixture(scope="session")
def shared_editor():
    pytest.importorskip("pygls")
    with Editor() as editor:
        yield editor


@pytest.fixture
def editor(shared_editor):
    yield shared_editor
    for uri in shared_editor.texts:
        shared_editor.tell("textDocument/didClose", textDocument={"uri": uri})
    shared_editor.texts.clear()


@pytest.fixture
def lua(tmp_path):
    """The init.lua of a mod with one texture."""
    write(tmp_path / "my oven/mod.conf", "name = oven\n")
    texture(tmp_path / "my oven/textures/oven_fire.png", "red", (16, 8))
    return write(tmp_path / "my oven/init.lua", "")
