"""How each modifier reads its arguments."""

import binascii
import re

from formspec_anim.base.color import parse_color
from formspec_anim.base.geometry import clamp
from formspec_anim.base.numbers import to_int
from formspec_anim.media.textures import arguments
from formspec_anim.media.textures.pieces import Substring, shown

_TURN = re.compile("[0-7]|i|r90|r180|r270|fx|fy", re.IGNORECASE | re.ASCII)
_TURN_NAMES = {"i": 0, "r90": 1, "r180": 2, "r270": 3, "fx": 4, "fy": 6}
_BASE64 = re.compile(r"([A-Za-z0-9+/]*+)(=*+)")


def _nothing(args: arguments.Arguments) -> arguments.Values:
    return ()


def _color(args: arguments.Arguments) -> arguments.Values:
    return (args.color(),)


def _texture(args: arguments.Arguments) -> arguments.Values:
    args.input(args.texture())
    return ()


def _crack(args: arguments.Arguments) -> arguments.Values:
    opaque_only = args.until(":").text.startswith("o")
    numbers = [1, args.number(":", "frame count"), args.number(":", "stage")]
    if (third := args.until(":")).text:
        numbers.append(args.integer(third, "stage"))
    tiles, frames, stage = numbers[-3:]
    return opaque_only, tiles % 256, frames, stage


def _combine(args: arguments.Arguments) -> arguments.Values:
    args.until(":")
    size = args.size(checked=not args.has_base)
    places = []
    while not args.done:
        x, y = args.until(","), args.until("=")
        if x.text == ":0":  # a doubled colon makes any X read as 0, which is no harm to this one
            x = x.cut(1, 2)
        if ":" in x.text.rstrip(":") or not y.text:
            # What stands before the next `X,Y=` is most often the tail of a nested modifier.
            stray = x.text.rpartition(":")[0] or x.text
            args.complain(
                x, f"has {shown(stray)} where `X,Y=texture` belongs", arguments.ESCAPE_HELP
            )
        places.append((args.integer(x, "X"), args.integer(y, "Y")))
        args.input(args.texture())
    return size, tuple(places)


def _fill(args: arguments.Arguments) -> arguments.Values:
    args.until(":")
    size = args.size()
    start = args.position
    first = args.until(",")
    if color := parse_color(first.text):
        return size, (0, 0), color
    if args.done:
        args.position = start
        args.color()
        raise args.cancel(args.rest(), "has text after its colour")
    corner = args.integer(first, "X"), args.number(":", "Y")
    if args.has_base and min(corner) < 0:
        raise args.cancel(first, "has a negative position")
    return size, corner, args.color()


def _makealpha(args: arguments.Arguments) -> arguments.Values:
    return args.number(",", "red"), args.number(",", "green"), args.integer(args.rest(), "blue")


def _transform(args: arguments.Arguments) -> arguments.Values:
    """Folds the list into a flip from left to right, or none, and then quarter turns."""
    flipped, turns = False, 0
    while word := _TURN.match(args.piece.text, args.position):
        args.position = word.end()
        code = int(word[0]) if word[0].isdigit() else _TURN_NAMES[word[0].lower()]
        if code >= 4:
            flipped, turns = not flipped, -turns
        turns = (turns + code) % 4
    if args.piece.text[args.position :].lower() in ("r0", "r360"):  # unknown, so rightly no turn
        args.rest()
    return flipped, turns


def _inventorycube(args: arguments.Arguments) -> arguments.Values:
    if args.has_base:
        raise args.cancel(args.piece, "follows another image", "put it first, or in parentheses")
    args.until("{")
    for _ in range(3):
        face = args.until("{")
        args.input(Substring(face.text.replace("&", "^"), face.offsets))
    return ()


def _lowpart(args: arguments.Arguments) -> arguments.Values:
    percent = clamp(args.number(":", "percentage"), 0, 100)
    args.input(args.texture())
    return (percent,)


def _verticalframe(args: arguments.Arguments) -> arguments.Values:
    piece = args.until(":")
    count = args.integer(piece, "frame count")
    if count <= 0:
        args.complain(piece, f"has a frame count of {count}", "a strip has at least 1 frame")
    count = count % 2**32 or 1
    piece = args.until(":")
    index = args.integer(piece, "frame")
    if not 0 <= index < count:
        fault = f"has no frame {index}, so the client shows the last one"
        args.complain(piece, fault, f"the frames count from 0 to {count - 1}", "warning")
    return count, min(index % 2**32, count - 1)


def _colorize(args: arguments.Arguments) -> arguments.Values:
    color, ratio = args.color(), args.until(":")
    if ratio.text.isascii() and ratio.text.isdigit():
        return color, clamp(to_int(ratio.text), 0, 255), False
    if ratio.text not in ("", "alpha"):
        fault = f"has the ratio {shown(ratio.text)}, which the client ignores"
        args.complain(ratio, fault, "the ratio is a whole number from 0 to 255, or `alpha`")
    return color, color.alpha, ratio.text == "alpha"


def _resize(args: arguments.Arguments) -> arguments.Values:
    args.until(":")
    return (args.size(),)


def _opacity(args: arguments.Arguments) -> arguments.Values:
    piece = args.until(":")
    ratio = args.integer(piece, "ratio")
    if ratio == 0 and piece.text.strip("0. "):
        fault = f"has the ratio {shown(piece.text)}, which reads as 0 and hides the image"
        args.complain(piece, fault, "the ratio runs from 0 to 255, not to 1", "warning")
    return (clamp(ratio, 0, 255),)


def _invert(args: arguments.Arguments) -> arguments.Values:
    channels = args.rest()
    if not channels.text or channels.text.strip("rgba,: "):
        args.complain(channels, "knows only the channels `r`, `g`, `b` and `a`")
    return ("".join(channel for channel in "rgba" if channel in channels.text),)


def _sheet(args: arguments.Arguments) -> arguments.Values:
    columns, rows = args.size()
    piece = args.until(",")
    x, y = args.integer(piece, "X"), args.number(":", "Y")
    if not (0 <= x < columns and 0 <= y < rows):
        help = f"the tiles count from 0,0 to {columns - 1},{rows - 1}"
        raise args.cancel(piece, f"has no tile {x},{y}", help)
    return (columns, rows), (x, y)


def _png(args: arguments.Arguments) -> arguments.Values:
    blob = args.rest()
    digits, padding = match.groups() if (match := _BASE64.fullmatch(blob.text)) else ("?", "")
    lacking = "=" * (-len(digits) % 4)
    data = b"" if len(lacking) == 3 else binascii.a2b_base64(digits + lacking)
    # The client lets the padding be left out, but not be wrong, and wants spare bits to be zero.
    canonical = binascii.b2a_base64(data, newline=False).decode()
    if padding not in ("", lacking) or canonical != digits + lacking:
        raise args.cancel(blob, "has malformed base64", "encode it with `core.encode_base64`")
    if not data.startswith(
        (arguments.PNG_SIGNATURE, arguments.JPEG_SIGNATURE)
    ) and not data.endswith(arguments.TGA_SIGNATURE):
        raise args.cancel(blob, "holds no PNG file", "make one with `core.encode_png`")
    return (data,)


def _hsl(args: arguments.Arguments) -> arguments.Values:
    hue = clamp(args.number(":", "hue"), -180, 360)
    saturation = args.optional("saturation", 0 if args.modifier.name == "hsl" else 50)
    return hue, clamp(saturation, -100, 1000), clamp(args.optional("lightness", 0), -100, 100)


def _contrast(args: arguments.Arguments) -> arguments.Values:
    contrast, brightness = args.number(":", "contrast"), args.optional("brightness", 0)
    return clamp(contrast, -127, 127), clamp(brightness, -127, 127)


MODIFIERS = (
    arguments.Modifier("[applyfiltersformesh", "", _nothing),
    arguments.Modifier("[brighten", "", _nothing),
    arguments.Modifier("[colorize:", "COLOR:RATIO", _colorize),
    arguments.Modifier("[colorizehsl:", "HUE:SATURATION:LIGHTNESS", _hsl),
    arguments.Modifier("[combine", ":WxH:X,Y=TEXTURE:X,Y=TEXTURE", _combine, needs_base=False),
    arguments.Modifier("[contrast:", "CONTRAST:BRIGHTNESS", _contrast),
    arguments.Modifier("[crack", ":FRAMES:STAGE", _crack),
    arguments.Modifier("[fill", ":WxH:X,Y:COLOR", _fill, needs_base=False),
    arguments.Modifier("[hardlight:", "TEXTURE", _texture),
    arguments.Modifier("[hsl:", "HUE:SATURATION:LIGHTNESS", _hsl),
    arguments.Modifier("[inventorycube", "{TOP{LEFT{RIGHT", _inventorycube, needs_base=False),
    arguments.Modifier("[invert:", "rgba", _invert),
    arguments.Modifier("[lowpart:", "PERCENT:TEXTURE", _lowpart, needs_base=False),
    arguments.Modifier("[makealpha:", "R,G,B", _makealpha),
    arguments.Modifier("[mask:", "TEXTURE", _texture),
    arguments.Modifier("[multiply:", "COLOR", _color),
    arguments.Modifier("[noalpha", "", _nothing),
    arguments.Modifier("[opacity:", "RATIO", _opacity),
    arguments.Modifier("[overlay:", "TEXTURE", _texture),
    arguments.Modifier("[png:", "BASE64", _png, needs_base=False),
    arguments.Modifier("[resize", ":WxH", _resize),
    arguments.Modifier("[screen:", "COLOR", _color),
    arguments.Modifier("[sheet:", "WxH:X,Y", _sheet),
    arguments.Modifier("[transform", "FXR90", _transform),
    arguments.Modifier("[verticalframe:", "COUNT:FRAME", _verticalframe),
)
