"""Small operations on images that several writers need."""

from PIL import Image


def enlarged(image: Image.Image, scale: int) -> Image.Image:
    if scale == 1:
        return image
    return image.resize((image.width * scale, image.height * scale), Image.Resampling.NEAREST)


def is_opaque(image: Image.Image) -> bool:
    return image.getchannel("A").getextrema()[0] == 255


def fingerprint(image: Image.Image) -> int:
    """A 64-bit SipHash of the pixels: it stands for them without holding their memory."""
    return hash(image.tobytes())
