import pytest
from PIL import Image

from formspec_anim.media.library import Media
from formspec_anim.media.textures.store import Textures


@pytest.fixture
def textures(tmp_path):
    """A store over `tmp_path`, which it reads at its first use."""
    return Textures(Media([tmp_path]))


@pytest.fixture
def save(tmp_path):
    def save(name, rows):
        data = bytes(level for row in rows for pixel in row for level in pixel)
        Image.frombytes("RGBA", (len(rows[0]), len(rows)), data).save(tmp_path / name)

    return save


@pytest.fixture
def pixels(textures):
    def pixels(texture):
        image = textures.get(texture).image
        assert image.mode == "RGBA"
        return [[image.getpixel((x, y)) for x in range(image.width)] for y in range(image.height)]

    return pixels
