import json

import pytest

from formspec_anim.base.errors import FormspecError
from formspec_anim.media.scene.items import ItemStack, parse_stack
from formspec_anim.media.scene.scene import load_scene


def load(tmp_path, data):
    path = tmp_path / "scene.json"
    path.write_text(data if isinstance(data, str) else json.dumps(data))
    return load_scene(path)


def test_every_key_is_optional_and_media_is_relative_to_the_file(tmp_path):
    assert load(tmp_path, {}).inventories is None
    assert load(tmp_path, {"media": ["../textures"]}).media == (tmp_path / "../textures",)


def test_empty_lua_tables_and_nulls_are_taken_as_meant(tmp_path):
    scene = load(tmp_path, {"inventories": {"context": {"main": {}}}, "items": [], "prepend": None})
    assert (scene.stacks("current_name", "main"), scene.items, scene.prepend) == ([], {}, "")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ('{"prepend": }', r"scene\.json:1:13: not valid JSON"),
        ("[" * 100_000, "nests too deeply"),
        ([1], "the top level must be an object"),
        ({"inventory": {}}, "unknown key inventory; did you mean `inventories`"),
        ({"inventories": {"context": {"main": ["", 5]}}}, r"inventories\.context\.main\[1\] must"),
        ({"items": {"a:b": {"description": 1}}}, r'items\["a:b"\]\.description must be a string'),
        ({"items": {"a:b": {"tiles": "a.png"}}}, "tiles must be an object or an array"),
        ({"items": {"a:b": {"type": "nod"}}}, "type must be one of node"),
        ({"version": 2}, "upgrade"),
    ],
    ids=range(9),
)
def test_a_bad_scene_names_the_key(tmp_path, data, message):
    with pytest.raises(FormspecError, match=message):
        load(tmp_path, data)


@pytest.mark.parametrize(
    ("text", "stack"),
    [
        ("", ItemStack()),
        ("a:b 0", ItemStack()),
        ("a:b", ItemStack("a:b", 1)),
        ("a:b 7 300", ItemStack("a:b", 7, 300)),
        (r'a:b 1 0 "\u0001k\u0002\u00c3\u00a9 x\u0003"', ItemStack("a:b", 1, 0, (("k", "é x"),))),
    ],
)
def test_item_strings(text, stack):
    assert parse_stack(text) == stack
