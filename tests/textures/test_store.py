import pytest
from hypothesis import given
from hypothesis import strategies as st

from formspec_anim.base.errors import LimitError
from formspec_anim.media.library import Media
from formspec_anim.media.textures import store
from formspec_anim.media.textures.modifiers import MODIFIERS
from formspec_anim.media.textures.syntax import files_in, problems_in

RED, MAGENTA = (255, 0, 0, 255), (255, 0, 255, 255)


@pytest.mark.parametrize("name", ["my_furnace", "my_furnice.png", "textures/My_Furnace.jpg"])
def test_a_missing_file_is_named_with_the_folders_and_a_guess(tmp_path, save, textures, name):
    save("my_furnace.png", [[RED]])
    image, (problem,) = textures.get(f"blank.png^{name}^{name}")
    assert image.getpixel((0, 0)) == MAGENTA
    assert (problem.code, problem.severity, problem.offset) == ("missing-texture", "warning", 10)
    for words in (f"`{name}`", str(tmp_path), "did you mean `my_furnace.png`"):
        assert words in problem.message


def test_a_corrupt_file_draws_the_same_placeholder(tmp_path, textures):
    (tmp_path / "bad.png").write_text("<html>")
    image, (problem,) = textures.get("bad.png")
    assert image == textures.get("gone.png").image
    assert problem.code == "corrupt-texture"
    assert str(tmp_path) in problem.message


@pytest.mark.parametrize("texture", ["air.png^[nonsense", "air.png[brighten"])
def test_syntax_is_left_to_the_linter(textures, texture):
    assert textures.get(texture).problems == ()


def test_a_fill_outside_the_image_is_told(textures):
    (problem,) = textures.get("air.png^[fill:1x1:16,0:red").problems
    assert "16x16" in problem.help


@pytest.mark.parametrize("change", ["b.png", "[makealpha:255,0,0", "[combine:1x1:0,0=b.png"])
def test_drawing_leaves_the_cached_file_alone(save, textures, pixels, change):
    save("a.png", [[RED]])
    save("b.png", [[MAGENTA]])
    assert pixels(f"(a.png^[transformI)^{change}") != [[RED]]
    assert pixels("a.png") == [[RED]]


def test_the_cache_drops_what_was_used_longest_ago(textures, monkeypatch):
    monkeypatch.setattr(store, "_CACHE_BYTES", 100_000)
    monkeypatch.setattr(store._EARLIER, "get", lambda texture: None)
    red, blue = textures.get("[fill:100x100:red"), textures.get("[fill:100x100:blue")
    assert textures.get("[fill:100x100:red") is red
    textures.get("[fill:100x100:lime")
    assert textures.get("[fill:100x100:red") is red
    assert textures.get("[fill:100x100:blue") is not blue


def test_a_later_rendering_reuses_a_texture_only_while_its_files_are_the_same(tmp_path, save):
    def image():
        return store.Textures(Media([tmp_path])).get("a.png^[transformI").image

    save("a.png", [[RED]])
    assert image() is image()
    save("a.png", [[(0, 0, 255, 255)]])
    assert image().getpixel((0, 0)) == (0, 0, 255, 255)


@pytest.mark.parametrize(
    ("texture", "limit"),
    [
        ("(" * 65 + "air.png" + ")" * 65, "nested"),
        ("(" * 5000 + "air.png" + ")" * 5000, "nested"),
        ("[combine:20000x20000", "pixels"),
        ("[fill:9000x9000:red", "pixels"),
        ("air.png^[resize:9000x9000", "pixels"),
    ],
    ids=range(5),
)
def test_limits(textures, texture, limit):
    with pytest.raises(LimitError, match=limit):
        textures.get(texture)


def test_deep_and_long_textures_within_the_limits(pixels):
    assert pixels("(" * 64 + "[fill:1x1:red" + ")" * 64) == [[RED]]
    assert pixels("[fill:1x1:red" + "^[transformFX" * 5000) == [[RED]]


WORDS = [modifier.prefix for modifier in MODIFIERS]
WORDS += [*"^^^():::,x={&\\", "air.png", "heart.png", "red", "0:", "3,", "-1", "7x5:", "2:", "1,1="]
TEXTURES = store.Textures(Media([]))


@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=2), max_size=25).map("".join))
def test_any_string_gives_an_answer(texture):
    problems = problems_in(texture)
    assert all(0 <= problem.offset <= len(texture) for problem in problems)
    for name, offset in files_in(texture):
        assert texture[offset] == name[0]
    image = TEXTURES.get(texture).image
    assert image is not None or problems or not texture.strip("^")
