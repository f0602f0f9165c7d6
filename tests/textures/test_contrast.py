from PIL import Image

from formspec_anim.media.textures.recolor import contrast


def test_it_rounds_in_single_precision_as_the_client_does():
    grey = Image.new("RGBA", (1, 1), (116, 116, 116, 255))
    assert contrast(grey, -20, 70).getpixel((0, 0)) == (194, 194, 194, 255)
