import pytest
from PIL import Image

from formspec_anim.media.library import Media
from formspec_anim.media.textures.store import Textures


@pytest.fixture
def media(tmp_path_factory):
    """Makes a texture store from files given as images, text or bytes."""

    def make(files=None):
        folder = tmp_path_factory.mktemp("media")
        for name, content in (files or {}).items():
            if isinstance(content, Image.Image):
                content.save(folder / name)
            else:
                (folder / name).write_bytes(
                    content.encode() if isinstance(content, str) else content
                )
        return Textures(Media([folder]))

    return make
