"""The bar that shows how worn a tool is."""

import json
from collections.abc import Mapping
from typing import Any

from formspec_anim.base.color import BLACK, Color, parse_color
from formspec_anim.base.geometry import Rect, f32, trunc
from formspec_anim.base.numbers import to_float
from formspec_anim.form.layout.pen import Pen
from formspec_anim.form.layout.skin import mix
from formspec_anim.media.scene.items import ItemDef, ItemStack


def draw_wear(pen: Pen, rect: Rect, stack: ItemStack, item: ItemDef) -> None:
    across, down, wear = rect.width / 16, rect.height / 16, f32(stack.wear / 65535)
    edges = rect.left + across, rect.bottom - 2 * down, rect.right - across, rect.bottom - down
    bar = Rect(*map(trunc, edges))
    end = trunc(f32(f32(wear * bar.left) + f32(f32(1 - wear) * bar.right)))
    color = _custom_color(_from_meta(stack) or item.get("wear_color"), f32(1 - wear))
    # By default from green through yellow to red.
    level = min(int(f32(wear * 600)) + 10, 511)
    pen.fill(bar._replace(right=end), color or Color(min(level, 255), min(511 - level, 255), 0))
    pen.fill(bar._replace(left=end), BLACK)


def _from_meta(stack: ItemStack) -> Any:
    try:
        return json.loads(stack.meta.get("wear_color", ""))
    except (ValueError, RecursionError):
        return None


def _custom_color(rule: Any, durability: float) -> Color | None:
    if isinstance(rule, str):
        return parse_color(rule)
    given = rule.get("color_stops") if isinstance(rule, Mapping) else None
    # Lua's {[1] = "red"} becomes an array.
    given = dict(enumerate(given, 1)) if isinstance(given, list) else given
    stops = sorted(
        (to_float(str(at)), color)
        for at, name in (given.items() if isinstance(given, Mapping) else ())
        if (color := parse_color(str(name)))
    )
    if not stops:
        return None
    below = [stop for stop in stops if stop[0] <= durability]
    low, high = (below or stops[:1])[-1], stops[min(len(below), len(stops) - 1)]
    if low[0] == high[0] or rule.get("blend") != "linear":
        return low[1]
    return mix(low[1], high[1], f32((durability - low[0]) / (high[0] - low[0])))
