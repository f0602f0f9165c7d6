"""Which file wins, and what override.txt changes."""

import pytest
from drawing import REAL, draw, same

from formspec_anim.media.library import Media

NODE = {"type": "node", "tiles": ["[fill:1x1:red", {"name": "[fill:1x1:blue", "color": "#888"}]}


def make(root, *names):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).touch()


def test_a_game_s_textures_win_over_a_mod_s_but_not_over_a_pack_s(tmp_path):
    make(tmp_path, "g/game.conf", "g/textures/a.png", "g/textures/b.png", "m/mod.conf")
    make(tmp_path, "m/textures/a.png", "p/texture_pack.conf", "p/b.png")
    media = Media([tmp_path / name for name in "gmp"])
    assert media.find("a.png") == tmp_path / "g/textures/a.png"
    assert media.find("b.png") == tmp_path / "p/b.png"


def test_images_are_sent_from_sounds_and_fonts(tmp_path):
    make(tmp_path, "mod.conf", "sounds/a.png", "models/a.png", "fonts/b.png")
    found = [Media([tmp_path]).find(name) for name in ("a.png", "b.png")]
    assert found == [tmp_path / "sounds/a.png", tmp_path / "fonts/b.png"]


@pytest.mark.parametrize(
    ("marker", "file"),
    [("texture_pack.conf", "more/override.txt"), ("game.conf", "textures/override.txt")],
)
@pytest.mark.parametrize(
    ("line", "changes"),
    [
        ("m:n inventory,wield [fill:1x1:lime", {"inventory_image": "[fill:1x1:lime"}),
        ("m:n top [fill:1x1:lime", {"tiles": ["[fill:1x1:lime", NODE["tiles"][1]]}),
        (
            "m:n sides,nonsense [fill:1x1:lime",
            {"tiles": ["[fill:1x1:red", {"name": "[fill:1x1:lime", "color": "#888"}]},
        ),
        ("#m:n all air.png\nm:n all\nm:other all air.png", {}),
    ],
)
def test_overrides(tmp_path, marker, file, line, changes):
    make(tmp_path, marker, file)
    (tmp_path / file).write_text(f"{line}\n")
    form = f"{REAL}item_image[1,1;2,2;m:n]"
    drawn = draw(form, media=[tmp_path], scene={"items": {"m:n": NODE}})
    assert same(drawn, draw(form, scene={"items": {"m:n": NODE | changes}}))
