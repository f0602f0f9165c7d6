"""An item stack's icon, with its overlay, wear bar and count."""

from collections.abc import Hashable, Mapping
from typing import Any

from formspec_anim.base.color import WHITE, Color
from formspec_anim.base.findings import Problem
from formspec_anim.base.geometry import Rect, div
from formspec_anim.base.numbers import to_int
from formspec_anim.form.elements.wear import draw_wear
from formspec_anim.form.layout.pen import Pen
from formspec_anim.media.meshes.tint import item_color
from formspec_anim.media.overrides import overridden
from formspec_anim.media.scene.items import ItemDef, ItemStack
from formspec_anim.media.scene.scene import Scene
from formspec_anim.paint.ops import Look

_BUILT_IN: dict[str, ItemDef] = {
    "": {},
    "air": {"description": "Air", "inventory_image": "air.png"},
    "ignore": {"description": "Ignore", "inventory_image": "ignore.png"},
    "unknown": {"description": "Unknown Item", "inventory_image": "unknown_item.png"},
}


def definition_of(stack: ItemStack, scene: Scene) -> ItemDef:
    if stack.name in scene.items:
        return scene.items[stack.name]
    return _BUILT_IN.get(stack.name, _BUILT_IN["unknown"])


def description_of(stack: ItemStack, scene: Scene) -> str:
    own = stack.meta.get("description")
    return own or definition_of(stack, scene).get("description") or stack.name


def draw_stack(pen: Pen, rect: Rect, stack: ItemStack, scene: Scene) -> None:
    if not stack.name or pen.sheet.measuring or not rect.overlaps(pen.clip):
        return
    defined, meta = definition_of(stack, scene), stack.meta
    item = overridden(defined, stack.name, pen.client.media.overrides)
    if stack.name not in scene.items and stack.name not in _BUILT_IN:
        message = f"the scene does not define `{stack.name}`, so it shows as an unknown item"
        advice = "add it to the scene's `items`, or let `formspec-anim capture` write the scene"
        pen.report([Problem("unknown-item", "note", message, help=advice)])
    image, overlay = (
        meta.get(key) or item.get(key, "") for key in ("inventory_image", "inventory_overlay")
    )
    if _texture_of(image):
        _draw_image(pen, rect, image, item_color(item, stack, pen.client.textures))
    elif item.get("type") == "node":
        _draw_node(pen, rect, stack, item, (id(defined), stack.name, stack.fields))
    else:
        pen.picture(rect, Look("no_texture.png"))
    _draw_image(pen, rect, overlay, WHITE)
    is_tool = item.get("type") == "tool"
    if is_tool and stack.wear:
        draw_wear(pen, rect, stack, item)
    count = str(stack.amount) if stack.amount > 1 and not is_tool else ""
    if text := meta.get("count_meta") or count:
        _draw_count(pen.within(rect), rect, text, to_int(meta.get("count_alignment", "")))


def _texture_of(image: Any) -> str:
    name: str = image.get("name", "") if isinstance(image, Mapping) else image
    return name


def _draw_image(pen: Pen, rect: Rect, image: Any, tint: Color) -> None:
    look = Look(_texture_of(image), tint=tint)
    if not (look.texture and isinstance(image, Mapping) and image.get("animation")):
        pen.picture(rect, look)
        return
    from formspec_anim.media.meshes.node import read_node
    from formspec_anim.media.meshes.tiles import load_flipbook

    # An item's image is animated just as a node's tile is.
    book = load_flipbook(read_node({"tiles": [image]}, "").tiles[0], pen.client.textures)
    columns, rows = book.grid

    def look_of(frame: int) -> Look:
        cell = f"{columns}x{rows}:{frame % columns},{frame // columns}"
        return look._replace(texture=f"{look.texture}^[sheet:{cell}")

    pen.animation(rect, book.track, look_of)


def _draw_node(pen: Pen, rect: Rect, stack: ItemStack, item: ItemDef, key: Hashable) -> None:
    from formspec_anim.media.meshes.icons import node_icon  # needs numpy

    client = pen.client
    pen.figure(rect, client.figure(key, lambda: node_icon(item, stack, client.textures)))


def _draw_count(pen: Pen, rect: Rect, text: str, alignment: int) -> None:
    """Draw a stack's count. `alignment` has two bits an axis: 1 start, 2 middle, else end."""
    font, styled = pen.client.font, pen.client.styled(text)
    x, y = (
        {1: start, 2: div(start + end - length, 2)}.get(bits & 3, end - length)
        for bits, start, end, length in zip(
            (alignment, alignment >> 2), rect[:2], rect[2:], font.measure(styled.text), strict=True
        )
    )
    pen.text(styled, (x, y), font)
