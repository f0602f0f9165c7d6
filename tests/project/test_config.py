import re
import subprocess
import sys
from pathlib import Path

import pytest
from in_process import run, texture, write
from PIL import Image

import formspec_anim
from formspec_anim import FormspecError
from formspec_anim.project.config import lint_settings_for, options_for
from formspec_anim.project.options import OPTIONS, Options

TOML = "formspec-anim.toml"
EMPTY = "formspec_version[6]size[2,2]"
IMAGE = EMPTY + "image[0,0;2,2;a.png]"
RED, LIME, BLUE, WHITE = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255)


def middle(form, **options):
    image = formspec_anim.render(form, **options)
    return image.getpixel((image.width // 2, image.height // 2))[:3]


def game(folder, color):
    write(f"{folder}/game.conf", "")
    write(f"{folder}/mods/default/init.lua", f'player:set_formspec_prepend("bgcolor[{color}]")')
    texture(f"{folder}/mods/default/textures/a.png", color)


def test_every_option_has_a_type_that_its_default_fits():
    assert set(OPTIONS) == set(Options._fields) - {
        "beneath",
        "played",
        "checked_client",
        "withheld",
    }
    for name, option in OPTIONS.items():
        default = Options._field_defaults[name]
        assert default is None or option.type.fits(default), name


def test_the_nearest_file_gives_defaults_under_what_was_given():
    write(TOML, "scale = 2\nhold = 5")
    write(f"inner/{TOML}", "scale = 3")
    assert options_for(Path("deep/er/a.formspec"), {}).scale == 2
    assert options_for(Path("a.formspec"), {"scale": 1}).scale == 1
    assert options_for(Path("a.formspec"), {"scale": None}).scale == 2
    inner = options_for(Path("inner/a.formspec"), {})
    assert (inner.scale, inner.hold) == (3, 0)
    assert options_for(None, {}) == options_for(Path("-"), {}) == Options()


def test_the_command_line_reads_it():
    write(TOML, 'window = "320x240"\nfull_window = true')
    run("render", write("a.formspec", EMPTY), "-o", "a.png")
    with Image.open("a.png") as image:
        assert image.size == (320, 240)


def test_whose_prepend_counts():
    form = write("forms/a.formspec", EMPTY)
    game("one", "red")
    game("two", "white")
    write(TOML, 'theme = "one"')
    assert middle(form) == RED
    write(TOML, 'theme = "one"\nprepend = "bgcolor[lime]"')
    assert middle(form) == LIME
    write("forms/a.json", '{"prepend": "bgcolor[blue]"}')
    assert middle(form) == BLUE
    assert middle(form, theme="two") == WHITE
    assert middle(form, theme="two", prepend="bgcolor[red]") == RED


def test_a_prepend_that_lua_sets_is_the_scenes_own():
    pytest.importorskip("lupa")
    write(TOML, 'prepend = "bgcolor[lime]"')
    assert middle(write("a.lua", f'return "{EMPTY}"')) == LIME
    setter = 'core.get_player_by_name("singleplayer"):set_formspec_prepend("bgcolor[blue]")'
    assert middle(write("b.lua", f'{setter} return "{EMPTY}"')) == BLUE


def test_whose_texture_counts():
    form = write("mod/forms/a.formspec", IMAGE)
    write("mod/mod.conf", "")
    game("game", "red")
    write(f"mod/{TOML}", 'theme = "../game"')
    assert middle(form) == RED
    texture("other/a.png", "lime")
    write(f"mod/{TOML}", "theme = '..\\game'\nmedia = '../other'")
    assert middle(form) == LIME
    texture("mod/textures/a.png", "blue")
    assert middle(form) == BLUE
    texture("pack/a.png", "white")
    assert middle(form, media="pack") == WHITE


def test_the_projects_scene_fills_in_what_the_forms_own_lacks():
    texture("sub/art/a.png", "red")
    write(f"sub/{TOML}", '[scene]\nmedia = ["art"]\nitems."m:a".inventory_image = "a.png"')
    form = write("sub/a.formspec", EMPTY + "list[context;main;0.5,0.5;1,1;]")
    write("sub/a.json", '{"inventories": {"context": {"main": ["m:a"]}}}')
    assert middle(form) == RED


def test_an_option_cancels_the_default_that_contradicts_it():
    write(TOML, 'hover = "ok"\ncall = "f"\nargs = [1]')
    options = options_for(Path("a.lua"), {"pointer": (1, 2), "call": "g"})
    assert (options.hover, options.args) == (None, ())


def test_lint_settings():
    assert lint_settings_for(Path("a.formspec")) == {}
    write(TOML, '[lint]\nclient = "5.4"\nignore = ["stray-text"]')
    assert lint_settings_for(Path("a.formspec")) == {"client": "5.4", "ignore": ["stray-text"]}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("gui-scaling = 2", "unknown key gui-scaling; did you mean `gui_scaling`?"),
        ('scale = "2"', "scale must be a number, not '2'"),
        ("scale = true", "scale must be a number, not true"),
        ("media = [1]", "media must be a path or a list of paths"),
        ('media = ["gone"]', "media: gone is not a folder"),
        ('theme = "gone"', "theme: there is no game gone"),
        ('scene = "gone.json"', "scene: cannot read gone.json"),
        ('window = "big"', "window: the window must be"),
        ("[scene]\nprepend = 1", "scene: prepend must be a string"),
        ("[lint]\nclient = 5.10", 'lint.client must be a string such as "5.6"'),
        ("[lint]\nscale = 2", "unknown key lint.scale; it belongs above the first table"),
        ("[picture]", "picture must be written as [[picture]] tables"),
        ("[[pictures]]", "did you mean `picture`?"),
        ('[[picture]]\nsource = "a"', "picture[1] has no `output`"),
        ('[[picture]]\nouput = "a"', "picture[1].ouput; did you mean `output`?"),
        ("version = 2\nnovelty = 1", "has version 2: upgrade"),
        ('theme = "C:\\games"', "'single quotes' keeps its backslashes"),
        ("scale =", "is not valid TOML"),
    ],
)
def test_a_bad_file_is_named_with_its_key(text, message):
    write(TOML, text)
    with pytest.raises(FormspecError, match=f"^{TOML}.*{re.escape(message)}"):
        options_for(Path("a.formspec"), {})


@pytest.mark.parametrize("name", OPTIONS)
def test_the_api_names_an_option_of_the_wrong_type(name):
    with pytest.raises(FormspecError, match=f"the option `{name}` must be"):
        formspec_anim.render(EMPTY, **{name: {1}})


def test_the_api_names_an_unknown_option():
    with pytest.raises(FormspecError, match="did you mean `scale`"):
        formspec_anim.render(EMPTY, scael=None)


def test_no_toml_reader_is_loaded_without_a_file():
    code = (
        "import pathlib, sys; from formspec_anim.project.config import options_for;"
        "options_for(pathlib.Path('a'), {}); assert 'tomllib' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
