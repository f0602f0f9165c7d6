"""Small operations on images that several writers need."""

from functools import reduce

from PIL import Image, ImageChops


def enlarged(image: Image.Image, scale: int) -> Image.Image:
    if scale == 1:
        return image
    return image.resize((image.width * scale, image.height * scale), Image.Resampling.NEAREST)


def is_opaque(image: Image.Image) -> bool:
    alpha = image.tobytes("raw", "A")
    return alpha == b"\xff" * len(alpha)  # several times as fast as `getextrema`


def nonzero(image: Image.Image) -> Image.Image:
    """A mask of the pixels that have a level above 0 in any channel."""
    highest = reduce(ImageChops.lighter, image.split())
    return ImageChops.add(highest, highest, scale=1 / 128)  # `point` is slow to set up


def fingerprint(image: Image.Image) -> int:
    """A 64-bit SipHash of the pixels: it stands for them without holding their memory."""
    return hash(image.tobytes())
