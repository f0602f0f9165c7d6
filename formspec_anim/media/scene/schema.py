"""Checks a scene's data, and names the path of the first bad key."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from formspec_anim.base.errors import FormspecError, did_you_mean

VERSION = 1


class _Each(NamedTuple):
    """An object with any keys, or an array, whose values all have one shape."""

    container: type
    shape: Any


class _Fields(NamedTuple):
    shapes: dict[str, Any]
    closed: bool = False  # other keys are mistakes


_NUMBER = [int, float]
_ANIMATION = _Fields(
    {"type": str}
    | dict.fromkeys(
        ("aspect_w", "aspect_h", "length", "frames_w", "frames_h", "frame_length"), _NUMBER
    )
)
_IMAGE = [str, _Fields({"name": str, "animation": _ANIMATION})]
_TILES = [_Fields({}), _Each(list, [str, _Fields({})])]
_ITEM_TYPES = ("node", "craft", "tool", "none")
_WEAR_COLOR = [str, _Fields({"blend": str, "color_stops": [_Each(dict, str), _Each(list, str)]})]
_ITEM = _Fields(
    dict.fromkeys(("type", "description", "drawtype", "mesh", "palette", "paramtype2"), str)
    | dict.fromkeys(("inventory_image", "inventory_overlay"), _IMAGE)
    | dict.fromkeys(("tiles", "overlay_tiles", "special_tiles"), _TILES)
    | {"wear_color": _WEAR_COLOR, "visual_scale": _NUMBER}
)
_SCENE = _Fields(
    {
        "version": int,
        "prepend": str,
        "inventories": _Each(dict, _Each(dict, _Each(list, str))),
        "items": _Each(dict, _ITEM),
        "metadata": _Each(dict, [str, *_NUMBER]),
        "media": _Each(list, str),
        "lua": _Fields(dict.fromkeys(("place", "mod", "digest"), str)),
    },
    closed=True,
)
_WORDS = {
    str: "a string",
    int: "a number",
    float: "a number",
    bool: "true or false",
    dict: "an object",
    list: "an array",
}


def validate(data: Any, name: str) -> dict[str, Any]:
    """The data with its nulls dropped and its empty tables given their proper type."""
    version = data.get("version") if isinstance(data, Mapping) else None
    if isinstance(version, int) and version > VERSION:
        raise FormspecError(f"{name} has version {version}: upgrade formspec-anim to read it")
    checked: dict[str, Any] = _checked(data, _SCENE, name, "")
    for item, definition in checked.get("items", {}).items():
        if definition.get("type", "none") not in _ITEM_TYPES:
            raise FormspecError(
                f"{name}: items[{_quoted(item)}].type must be one of {', '.join(_ITEM_TYPES)}"
            )
    return checked


def _type_of(shape: Any) -> type:
    if isinstance(shape, _Each):
        return shape.container
    return dict if isinstance(shape, _Fields) else shape


def _checked(value: Any, wanted: Any, name: str, path: str) -> Any:
    options = wanted if isinstance(wanted, list) else [wanted]
    actual = dict if isinstance(value, Mapping) else list if type(value) is tuple else type(value)
    types = [_type_of(option) for option in options]
    if actual not in types:
        # Lua writes an empty table as either.
        if actual in (dict, list) and not value and types[-1] in (dict, list):
            return types[-1]()
        expected = " or ".join(dict.fromkeys(_WORDS[kind] for kind in types))
        found = _WORDS.get(actual, "null" if value is None else actual.__name__)
        raise FormspecError(f"{name}: {path or 'the top level'} must be {expected}, not {found}")
    shape = options[types.index(actual)]
    if actual is list:
        return [_checked(item, shape.shape, name, f"{path}[{i}]") for i, item in enumerate(value)]
    if actual is not dict:
        return value
    result = {}
    for key, item in value.items():
        step = f"{path}.{key}".lstrip(".") if str(key).isidentifier() else f"{path}[{_quoted(key)}]"
        inner = shape.shape if isinstance(shape, _Each) else shape.shapes.get(key)
        if inner is None and shape.closed:
            raise FormspecError(f"{name}: unknown key {step}{did_you_mean(str(key), shape.shapes)}")
        if item is not None:
            result[key] = item if inner is None else _checked(item, inner, name, step)
    return result


def _quoted(key: Any) -> str:
    return json.dumps(str(key), ensure_ascii=False)
