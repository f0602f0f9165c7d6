from pathlib import Path

import pytest
from PIL import Image

import formspec_anim
from formspec_anim.base.errors import FormspecError
from formspec_anim.media import folders
from formspec_anim.media.library import Media, default_folders
from formspec_anim.media.mods import mod_of


@pytest.fixture
def tree(tmp_path):
    def make(*entries):
        for entry in entries:
            name, _, text = entry.partition(": ")
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)
        return tmp_path

    return make


def test_the_later_folder_wins_and_finds_are_recorded(tree):
    root = tree("a/x.png", "a/y.png", "b/x.png", "b/z.png")
    media = Media([root / "a", root / "b"])
    assert media.find("x.png") == root / "b/x.png"
    assert media.find("y.png") == root / "a/y.png"
    assert media.find("none.png") is None
    assert media.used == {root / "b/x.png", root / "a/y.png"}
    assert {"x.png", "z.png", "blank.png"} <= set(media.names())


def test_a_mod_offers_only_what_a_server_sends(tree):
    sent = ["textures/a.png", "textures/gui/deep/b.jpg", "models/c.b3d", "media/d.tga"]
    kept_back = ["screenshot.png", "textures/_old/e.png", "textures/.git/f.png", "textures/g h.png"]
    kept_back += ["doc/i.png", "textures/j.bmp", "textures/k.PNG"]
    root = tree("init.lua", *sent, *kept_back)
    media = Media([root])
    assert [name for name in sent + kept_back if media.find(Path(name).name)] == sent


def test_a_mod_overrides_what_it_depends_on(tree):
    root = tree(
        "modpack.conf",
        "a/mod.conf: name = first",
        "inner/modpack.txt",
        "inner/m/mod.conf: depends = absent, first",
        "z/init.lua",
        "z/depends.txt: m?",
        *(f"{mod}/textures/all.png" for mod in ("a", "inner/m", "z")),
        *(f"{mod}/textures/two.png" for mod in ("a", "inner/m")),
    )
    assert Media([root]).find("all.png") == root / "z/textures/all.png"
    assert Media([root]).find("two.png") == root / "inner/m/textures/two.png"


def test_unrelated_mods_load_against_the_alphabet(tree):
    root = tree("a/init.lua", "a/textures/x.png", "b/init.lua", "b/textures/x.png")
    assert Media([root]).find("x.png") == root / "a/textures/x.png"


def test_mods_in_a_cycle_still_count(tree):
    root = tree("modpack.conf", "a/mod.conf: depends = a", "a/textures/x.png")
    assert Media([root]).find("x.png") == root / "a/textures/x.png"


def test_a_game_has_the_last_word_and_then_its_last_mod(tree):
    root = tree(
        'game.conf: last_mod = z\ndescription = """\nlast_mod = a\n"""',
        "textures/x.png",
        *(f"mods/{m}/{f}" for m in "az" for f in ("init.lua", "textures/x.png", "textures/y.png")),
    )
    assert Media([root]).find("x.png") == root / "textures/x.png"
    assert Media([root]).find("y.png") == root / "mods/z/textures/y.png"


def test_only_the_clients_own_files_ignore_the_extension(tree):
    root = tree("mod/x.png", "mod/y.png", "pack/texture_pack.conf", "pack/sub/x.jpg")
    media = Media([root / "mod", root / "pack"])
    assert media.find("x.png") == root / "pack/sub/x.jpg"
    assert media.find("y") is None
    assert media.find("heart").name == "heart.png"


def test_base_textures_come_from_luanti_alone_if_it_is_given(tree):
    root = tree("fonts/a.ttf", "textures/base/pack/heart.png", "mine/bubble.png")
    assert Media([], root).find("heart.png") == root / "textures/base/pack/heart.png"
    assert Media([], root).find("blank.png") is None
    assert Media([root / "mine"]).find("bubble.png") == root / "mine/bubble.png"


def test_a_name_is_never_a_path(tree):
    root = tree("outside.png", "media/sub/inside.png")
    media = Media([root / "media"])
    for name in ("../outside.png", str(root / "outside.png"), "sub/inside.png", "", ".", "\0"):
        assert media.find(name) is None


def test_the_walk_of_a_plain_folder_is_bounded(tree, monkeypatch):
    root = tree("x.png", "1/x.png", "1/2/3/4/near.png", "1/2/3/4/5/far.png")
    assert Media([root]).find("x.png") == root / "x.png"
    assert Media([root]).find("near.png")
    assert Media([root]).find("far.png") is None
    monkeypatch.setattr(folders, "_PLAIN_ENTRIES", 3)
    assert Media([root]).find("near.png") is None


def test_links_are_followed_but_not_in_circles(tree, link):
    root = tree("mod/init.lua", "mod/textures/a.png", "shared/b.png")
    link(root / "mod/textures/shared", root / "shared")
    link(root / "shared/back", root / "mod/textures")
    link(root / "shared/self.png", root / "shared/self.png")
    media = Media([root / "mod"])
    assert media.find("b.png") == root / "mod/textures/shared/b.png"
    assert media.find("self.png") is None


def test_locale_files_are_in_load_order(tree):
    root = tree(
        "modpack.conf",
        "a/init.lua",
        "a/locale/a.de.tr",
        "a/locale/a.fr.tr",
        "b/mod.conf: depends = a",
        "b/locale/b.de.po",
        "b/locale/template.txt",
    )
    assert Media([root]).locale_files("de") == [
        root / "a/locale/a.de.tr",
        root / "b/locale/b.de.po",
    ]


def test_the_default_is_the_mod_that_holds_the_file(tree):
    root = tree("m/mod.conf", "m/gui/init.lua", "old/init.lua")
    assert default_folders(root / "m/gui/a.formspec") == [root / "m"]
    assert mod_of(root / "old/forms/a.formspec") == root / "old"
    assert mod_of(root / "m/../a.formspec") is None


def test_outside_a_mod_the_default_leaves_other_subfolders_alone(tree):
    root = tree("a.png", "textures/gui/b.png", "holiday/c.png")
    found = default_folders(root / "a.formspec")
    assert found == [root, root / "textures"]
    assert [bool(Media(found).find(f"{name}.png")) for name in "abc"] == [True, True, False]


def test_unusable_folders_are_named(tree):
    root = tree("file", "fonts/a.ttf")
    for arguments, message in (
        (([root / "gone"],), "gone does not exist"),
        (([root / "file"],), "file is not a folder"),
        (([], root / "gone"), "gone does not exist"),
        (([], root), "no textures/base/pack/"),
        (([], root / "fonts"), "no fonts/"),
    ):
        with pytest.raises(FormspecError, match=message):
            Media(*arguments)


def test_a_check_of_many_forms_walks_their_media_once(tmp_path, monkeypatch):
    (textures := tmp_path / "mod/textures").mkdir(parents=True)
    (tmp_path / "mod/mod.conf").touch()
    for name in "abc":
        (tmp_path / f"mod/{name}.formspec").write_text(f"size[4,4]image[0,0;1,1;{name}.png]")
    listed, entries_of = [], folders.entries_of
    monkeypatch.setattr(folders, "entries_of", lambda at: listed.append(at) or entries_of(at))
    assert len(formspec_anim.check(tmp_path / "mod")) == 3
    assert listed.count(str(textures)) == 1
    Image.new("RGBA", (1, 1)).save(textures / "a.png")
    assert len(formspec_anim.check(tmp_path / "mod")) == 2, "the next check sees a new file"
