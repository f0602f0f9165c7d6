"""Following a recipe to its image."""

from collections.abc import Callable

from PIL import Image

from formspec_anim.base import limits
from formspec_anim.base.findings import Problem
from formspec_anim.media.textures import recolor, reshape
from formspec_anim.media.textures.arguments import MALFORMED
from formspec_anim.media.textures.formats import Undecodable, decode
from formspec_anim.media.textures.pixels import blank, draw_over, scaled
from formspec_anim.media.textures.recipe import FILE, GROUP, Instruction, Recipe

Loader = Callable[[str], tuple[Image.Image, Problem | None]]

# Each takes the image so far, the images of its arguments, and then their other values.
_FILTERS: dict[str, Callable[..., Image.Image]] = {
    "applyfiltersformesh": lambda image: image,  # does nothing with the default settings
    "brighten": recolor.brighten,
    "colorize": recolor.colorize,
    "contrast": recolor.contrast,
    "invert": recolor.invert,
    "makealpha": recolor.makealpha,
    "mask": recolor.mask,
    "multiply": recolor.multiply,
    "noalpha": recolor.noalpha,
    "opacity": recolor.opacity,
    "resize": scaled,
    "screen": recolor.screen,
    "sheet": reshape.sheet,
    "transform": reshape.transform,
    "verticalframe": reshape.verticalframe,
}

# A pixel of these takes as long as so many more pixels of a plain step.
_SLOW = {"hsl": 16, "colorizehsl": 6, "overlay": 2, "hardlight": 2, "mask": 2, "crack": 2}


def _filter(name: str) -> Callable[..., Image.Image]:
    if name in _FILTERS:
        return _FILTERS[name]
    from formspec_anim.media.textures import tones  # loads numpy

    found: Callable[..., Image.Image] = getattr(tones, name)
    return found


class TextureBuilder:
    """Makes one texture, and collects what only its files can tell."""

    def __init__(self, load: Loader, spend: Callable[[int], None], skipped: frozenset[str]) -> None:
        self._load, self._spend_of_form, self._skipped = load, spend, skipped
        self._waiting = self.work = 0
        self.problems: dict[str, Problem] = {}

    def build(self, recipe: Recipe) -> Image.Image | None:
        image = None
        for step in (each for each in recipe if each.action not in self._skipped):
            if image and step.action in _SLOW:
                self._spend_of_form(image.width * image.height * _SLOW[step.action])
            image = self._apply(step, image)
            self._spend(image)
        return image

    def _spend(self, image: Image.Image | None) -> None:
        pixels = image.width * image.height if image else 0
        self.work += pixels
        limits.TEXTURE_WORK.enforce(self.work, "a texture")
        self._spend_of_form(pixels)

    def _nested(self, recipe: Recipe, *held: Image.Image | None) -> Image.Image | None:
        """Build while other images wait. Those count together, or nesting would multiply memory."""
        pixels = sum(image.width * image.height for image in held if image)
        self._waiting += pixels
        limits.TEXTURE_PIXELS.enforce(self._waiting, "the sum of a texture's nested layers")
        image = self.build(recipe)
        self._waiting -= pixels
        return image

    def _file(self, name: str, step: Instruction, *, report: bool = True) -> Image.Image:
        image, problem = self._load(name)
        if problem and report:
            self.problems.setdefault(name, problem._replace(offset=step.offset))
        return image

    def _note(self, step: Instruction, code: str, message: str, help: str) -> None:
        self.problems.setdefault(message, Problem(code, "warning", message, step.offset, help))

    def _apply(self, step: Instruction, base: Image.Image | None) -> Image.Image | None:
        if step.action == FILE:
            name, plausible = step.values
            return reshape.stack(base, self._file(name, step, report=plausible))
        if step.action == "combine":
            return self._combine(step, base)
        inputs: list[Image.Image] = []
        for recipe in step.inputs:
            if (image := self._nested(recipe, base, *inputs)) is None:
                return None if step.action == GROUP else base
            inputs.append(image)
        if step.action == GROUP:  # unlike a file, a group is not scaled to fit
            return draw_over(base, inputs[0]) if base else inputs[0]
        if step.action == "fill":
            return self._fill(step, base)
        if step.action == "inventorycube":
            return reshape.inventorycube(*inputs)
        if step.action == "lowpart":
            return reshape.lowpart(base, inputs[0], *step.values)
        if step.action == "png":
            return self._embedded(step, base)
        if base is None:
            return None
        if step.action == "crack":
            return reshape.crack(base, self._file("crack_anylength.png", step), *step.values)
        return _filter(step.action)(base, *inputs, *step.values)

    def _combine(self, step: Instruction, base: Image.Image | None) -> Image.Image | None:
        size, places = step.values
        if base is None:
            if min(size) <= 0:
                return None
            base = blank(size)
        for (x, y), recipe in zip(places, step.inputs, strict=True):
            if x <= base.width and y <= base.height and (part := self._nested(recipe, base)):
                base = draw_over(base, part, (x, y))
        return base

    def _fill(self, step: Instruction, base: Image.Image | None) -> Image.Image:
        x, y = step.values[1]
        if base and (x >= base.width or y >= base.height):
            message = f"`[fill` starts at {x},{y}, so the client skips it"
            self._note(step, MALFORMED, message, f"the image is only {base.width}x{base.height}")
        return reshape.fill(base, *step.values)

    def _embedded(self, step: Instruction, base: Image.Image | None) -> Image.Image | None:
        try:
            return reshape.stack(base, decode(step.values[0], "[png"))
        except Undecodable as error:
            message = f"the image in `[png` cannot be loaded: {error}"
            self._note(step, "corrupt-texture", message, "the client skips the modifier")
            return base
