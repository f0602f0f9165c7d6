"""Decoding PNG, JPEG and TGA files to the pixels that the client gets from them."""

import struct
import zlib
from collections.abc import Iterator
from io import BytesIO

from PIL import Image, ImageChops, ImageFile

from formspec_anim.media.textures import arguments
from formspec_anim.media.textures.pixels import bands, calculated

_GREY, _RGB, _PALETTE = 0, 2, 3
_SCREEN_GAMMA = 2.2


class Undecodable(Exception):
    """The client cannot load this file. The message says why."""


def decode(data: bytes, name: str) -> Image.Image:
    """Decodes an image file. The content decides the format; `name` is only for messages."""
    try:
        if data.startswith(arguments.PNG_SIGNATURE):
            return _png(data, name)
        if data.startswith(arguments.JPEG_SIGNATURE):
            return _jpeg(data, name)
        if data.endswith(arguments.TGA_SIGNATURE):
            return _tga(data, name)
    except (OSError, SyntaxError, ValueError, EOFError, IndexError, struct.error) as error:
        raise Undecodable(f"its data is damaged ({error})") from None
    if not data:
        raise Undecodable("the file is empty")
    if data.startswith(b"version https://git-lfs"):
        raise Undecodable("it is a Git LFS pointer, not the image")
    if name.endswith(".tga"):
        raise Undecodable("it has no TGA 2.0 footer, which the client needs")
    raise Undecodable("it is not a PNG, JPEG or TGA file")


def _check_size(file: Image.Image, name: str) -> None:
    arguments.admit(file.size, f"texture `{name}`")
    if max(file.size) > arguments.MAX_SIDE:
        raise Undecodable(f"the client loads no image with a side over {arguments.MAX_SIDE} pixels")


def png_chunks(data: bytes) -> Iterator[tuple[bytes, bytes]]:
    """The type and whole bytes of each valid chunk. A damaged optional one is skipped."""
    at, kind = len(arguments.PNG_SIGNATURE), b""
    while kind != b"IEND":
        length, kind = int.from_bytes(data[at : at + 4]), data[at + 4 : at + 8]
        chunk = data[at : at + length + 12]
        at += length + 12
        if at > len(data):
            raise Undecodable("the file is incomplete")
        if zlib.crc32(chunk[4:-4]) == int.from_bytes(chunk[-4:]):
            yield kind, chunk
        elif kind[:1].isupper():
            raise Undecodable("its data is damaged (a checksum is wrong)")


def _png(data: bytes, name: str) -> Image.Image:
    from PIL.PngImagePlugin import PngImageFile

    # Pillow gets only the pixels: it refuses some metadata that the client never looks at.
    kept, info = [arguments.PNG_SIGNATURE], dict[bytes, bytes]()
    for kind, chunk in png_chunks(data):
        if kind in (b"IHDR", b"PLTE", b"IDAT", b"IEND"):
            kept.append(chunk)
        if b"IDAT" not in info:
            info.setdefault(kind, chunk[8:-4])
    bare = b"".join(kept)
    file = PngImageFile(BytesIO(bare))
    _check_size(file, name)
    depth, color_type = info[b"IHDR"][8:10]
    key = info.get(b"tRNS", b"")
    if color_type == _PALETTE:
        if b"PLTE" not in info:
            raise Undecodable("it has no palette")
        if 0 < len(key) <= len(info[b"PLTE"]) // 3:
            file.info["transparency"] = key
        image = file.convert("RGBA")
    elif depth == 16 and color_type == _GREY:
        image = _byte_plane(file, 0).convert("RGBA")
    else:
        image = file.convert("RGBA")
    if (color_type, len(key)) in ((_GREY, 2), (_RGB, 6)):
        image.putalpha(_keyed_alpha(image, PngImageFile(BytesIO(bare)), key, depth))
    gamma = int.from_bytes(info.get(b"gAMA", b"")) / 100_000 * _SCREEN_GAMMA
    if gamma and b"sRGB" not in info and abs(gamma - 1) > 0.05:  # libpng lets small errors be
        levels = [int(255 * (level / 255) ** (1 / gamma) + 0.5) for level in range(256)]
        image = image.point(levels * 3 + [*range(256)])
    return image


def _byte_plane(grey: Image.Image, which: int) -> Image.Image:
    """The high (0) or low (1) bytes of a 16-bit grey image."""
    return Image.frombytes("L", grey.size, grey.tobytes("raw", "I;16B")[which::2])


def _keyed_alpha(
    image: Image.Image, file: ImageFile.ImageFile, key: bytes, depth: int
) -> Image.Image:
    """An alpha that is 0 for the key colour, at the file's own depth. `file` is not loaded yet."""
    channels = list(image.split()[: len(key) // 2])
    if depth < 16:
        most = 2**depth - 1
        wanted = [(level & most) * 255 // most for level in key[1::2]]
    else:
        wanted = [*key[::2], *key[1::2]]
        if len(key) == 2:
            channels.append(_byte_plane(file, 1))
        else:  # Pillow keeps one byte of each sample; the other byte order yields the other one
            file.tile = [tile._replace(args="RGB;16L") for tile in file.tile]
            channels += file.split()
    alpha = Image.new("L", image.size)
    for channel, level in zip(channels, wanted, strict=True):
        alpha = ImageChops.lighter(alpha, channel.point([255 * (n != level) for n in range(256)]))
    return alpha


def _jpeg(data: bytes, name: str) -> Image.Image:
    """Decodes a JPEG. The client repeats coarse colour samples, where Pillow smooths them."""
    from PIL.JpegImagePlugin import JpegImageFile, get_sampling

    file = JpegImageFile(BytesIO(data))
    _check_size(file, name)
    if file.mode == "CMYK":  # the client also swaps red and blue here
        red, green, blue, black = ImageChops.invert(file).split()
        inks = [ImageChops.multiply(channel, black) for channel in (blue, green, red)]
        return Image.merge("RGB", inks).convert("RGBA")
    if get_sampling(file) != 2 or min(file.size) < 2:
        # The draft flag repeats samples too, but costs a level or two of precision.
        file.decoderconfig = (1, any(layer[1:3] != (1, 1) for layer in file.layer))
        return file.convert("RGBA")
    # Decoded at half size, 4:2:0 colour planes come out exactly as they are stored.
    half = JpegImageFile(BytesIO(data))
    half.draft("YCbCr", (file.width // 2, file.height // 2))
    file.draft("YCbCr", None)
    doubled = half.resize((half.width * 2, half.height * 2), Image.Resampling.NEAREST)
    image = Image.new("RGBA", file.size)
    for band in bands(file.size):
        planes = file.crop(band).getchannel(0), *doubled.crop(band).split()[1:]
        channels = [_from_ycbcr(planes, *weights) for weights in _CHROMA_WEIGHTS]
        image.paste(Image.merge("RGB", channels), band)
    return image


# JFIF's weights of Cb and Cr in red, green and blue, in 65536ths.
_CHROMA_WEIGHTS = ((0, 91881), (-22554, -46802), (116130, 0))


def _from_ycbcr(planes: tuple[Image.Image, ...], blue: int, red: int) -> Image.Image:
    return calculated(
        lambda y, cb, cr: y + (((cb - 128) * blue + (cr - 128) * red + 32768) >> 16), *planes
    )


def _tga(data: bytes, name: str) -> Image.Image:
    from PIL.TgaImagePlugin import TgaImageFile

    kind, depth = data[2], data[16]
    if kind not in (1, 2, 3, 10):
        raise Undecodable("of compressed TGA files, the client reads only those in true colour")
    # The client obeys the flag for top to bottom, but not the one for right to left.
    file = TgaImageFile(BytesIO(data[:17] + bytes([data[17] & ~0x10]) + data[18:]))
    _check_size(file, name)
    image = file.convert("RGBA")
    if depth == 16 or (kind == 1 and data[7] == 16):
        # Five bits a colour, widened by repeating them; the top bit means opaque, not clear.
        levels = [level & 0xF8 | level >> 5 for level in range(256)]
        image = image.point(levels * 3 + [*range(255, -1, -1)])
    return image
