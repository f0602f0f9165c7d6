import json
import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
from click.testing import CliRunner
from drawing import BLUE, GREEN, REAL, RED, same, solid
from PIL import Image, ImageSequence

import formspec_anim
from formspec_anim.cli import COMMANDS, cli

FORM = f"{REAL}animated_image[0,0;1,1;dot:3,100,50,250]"


@pytest.fixture
def form(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "textures").mkdir()
    for number, color in enumerate((RED, GREEN, BLUE), 1):
        solid(tmp_path / "textures", f"dot_{number}.png", color)
    (tmp_path / "a.formspec").write_text(FORM)
    return tmp_path / "a.formspec"


def run(*words, **more):
    return CliRunner().invoke(cli, ["render", *map(str, words)], catch_exceptions=False, **more)


def decoded(path):
    with Image.open(path) as image:
        frames = [
            (frame.convert("RGBA").getpixel((9, 9)), frame.info["duration"])
            for frame in ImageSequence.Iterator(image)
        ]
        return frames, image.info.get("loop")


@pytest.mark.parametrize(("name", "once"), [("a.gif", None), ("a.apng", 1), ("a.webp", 1)])
def test_animated_formats(form, name, once):
    assert run(form, "-o", name).output == ""
    assert decoded(name) == ([(RED, 100), (GREEN, 50), (BLUE, 250)], 0)
    run(form, "-o", name, "--once", "--speed", 0.5, "--hold", 300)
    assert decoded(name) == ([(RED, 200), (GREEN, 100), (BLUE, 800)], once)


def test_a_sequence_at_a_constant_rate(form, tmp_path):
    run(form, "-o", "out/%03d.png", "--fps", 10)
    files = sorted((tmp_path / "out").glob("*.png"))
    assert [Image.open(file).convert("RGBA").getpixel((9, 9)) for file in files] == [
        *(RED, GREEN, BLUE, BLUE)
    ]
    assert "001.png" in (tmp_path / "out/frames.json").read_text()


def test_standard_input_scale_and_time(form):
    run("-", "-o", "a.png", "--media", "textures", "--scale", 2, "--time", 120, input=FORM)
    image = Image.open("a.png").convert("RGBA")
    assert (image.size, image.getpixel((105, 105))) == ((1060, 848), GREEN)


def test_the_scene_beside_the_form_is_used(form):
    form.with_suffix(".json").write_text(json.dumps({"prepend": "bgcolor[red]"}))
    assert formspec_anim.render(form).getpixel((200, 200)) == RED


def test_a_faulty_form_is_drawn_and_fails_only_when_strict(form, tmp_path):
    form.write_text(f"{REAL}\n  button[0,0;1,1;a]")
    result = run("a.formspec", "-o", "a.png")
    assert result.exit_code == 0 and result.stderr.startswith("a.formspec:2:")
    assert (tmp_path / "a.png").exists()
    assert run(form, "-o", "a.png", "--strict").exit_code == 1


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["none.formspec", "-o", "old.gif"], "cannot read none.formspec"),
        (["textures", "-o", "old.gif"], "textures holds no .formspec"),
        (["textures/dot_1.png", "-o", "old.gif"], "not a text file"),
        (["a.formspec", "-o", "a.bmp"], "unknown output type"),
        (["a.formspec", "-o", "old.gif", "--media", "nowhere"], "nowhere does not exist"),
        (["a.formspec", "-o", "old.gif", "--scene", "none.json"], "cannot read none.json"),
        (["a.formspec", "-o", "old.gif", "--backdrop", "blurple"], "backdrop"),
        (["a.formspec", "-o", "old.gif", "--speed", "0"], "--speed"),
        (["a.formspec", "-o", "old.gif", "--gui-scaling", "nan"], "scaling"),
        (["a.formspec", "-o", "old.gif/a.png"], "cannot write"),
        (["a.formspec", "-o", "textures/dot_%d.png"], f"made from {Path('textures/dot_1.png')}"),
        (["old.gif", "-o", "old.gif"], "made from old.gif"),
        (["a.formspec", "-o", "old.gif", "--fallback-font", "old.gif"], "cannot load the font"),
    ],
)
def test_an_unusable_call_exits_2_with_one_line_and_loses_nothing(form, tmp_path, words, cause):
    (tmp_path / "old.gif").write_text("old")
    result = run(*words)
    assert result.exit_code == 2
    assert cause in result.stderr and result.stderr.count("\n") == 1
    assert (tmp_path / "old.gif").read_text() == "old"


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help(name):
    assert CliRunner().invoke(cli, [name, "--help"]).exit_code == 0


@pytest.mark.parametrize(
    ("words", "absent"),
    [(["render", "a.formspec", "-o", "a.gif"], "numpy"), (["check", "a.formspec"], "PIL")],
)
def test_heavy_libraries_load_only_when_needed(form, words, absent):
    if absent == "PIL":  # frames that are there are looked at, to tell who can play them
        form.write_text(f"{REAL}image[0,0;1,1;dot_1.png]animated_image[2,0;1,1;absent:3,100]")
    command = [sys.executable, "-X", "importtime", "-m", "formspec_anim", *words]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "lark" in imports and f" {absent}\n" not in imports


@pytest.mark.parametrize(
    ("words", "status", "said"),
    [(["parse", "a.formspec"], 0, "size"), (["render", "no.formspec", "-o", "a.png"], 2, "error")],
)
def test_the_program_ends_with_its_status_and_all_its_output(form, words, status, said):
    buffered = {**os.environ, "PYTHONUNBUFFERED": ""}
    command = [sys.executable, "-m", "formspec_anim", *words]
    done = subprocess.run(command, capture_output=True, text=True, env=buffered, check=False)
    assert done.returncode == status and said in done.stdout + done.stderr


def test_a_plain_render_imports_no_other_feature(form):
    program = (
        "import atexit, sys; atexit.register(lambda: print(*sys.modules)); "
        "from formspec_anim.cli import main; main()"
    )
    command = [sys.executable, "-c", program, "render", "a.formspec", "-o", "a.png"]
    modules = subprocess.check_output(command, text=True).split()
    features = (
        *("playing.server", "playing.story", "playing.capture", "lua.reader", "lua.sandbox"),
        *("film.rewrite", "film.importing", "preview", "pictures", "form.open_form"),
        *("form.carrying", "lint.catalog", "lint.lua"),
    )
    assert "formspec_anim.paint.painter" in modules
    names = {f"formspec_anim.{name}" for name in features}
    assert all(map(find_spec, names))
    assert not {*names, "rapidfuzz"} & set(modules)
    assert not {"numpy", "lupa", "tree_sitter", "tomlkit", "subprocess"} & set(modules)


def test_the_api_does_what_the_command_does(form, tmp_path):
    run(form, "-o", "cli.gif")
    assert formspec_anim.save(form, "api.gif") == []
    animation = formspec_anim.animate(FORM, media="textures")
    animation.save("animation.gif")
    assert len({file.read_bytes() for file in tmp_path.glob("*.gif")}) == 1
    assert (len(animation), animation.duration, animation.loop) == (3, 400, True)
    assert [frame.start for frame in animation] == [0, 100, 150]
    assert same(list(animation)[1].image, formspec_anim.render(form, time=100))


def test_results_display_in_jupyter(form):
    animation = formspec_anim.animate(form)
    assert animation._repr_html_().startswith('<img src="data:image/png;base64,iVBOR')
    assert next(iter(animation))._repr_png_().startswith(b"\x89PNG")


def test_a_file_name_is_not_taken_for_a_form():
    with pytest.raises(formspec_anim.FormspecError, match=r"pass Path\('a.formspec'\)"):
        formspec_anim.check("a.formspec")


def test_a_language_with_no_translations_gets_a_note(form):
    assert "language `zz`" in run(form, "-o", "a.png", "--language", "zz").stderr


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_an_unwritable_standard_output_is_one_line():
    with Path("/dev/full").open("w") as full:
        command = [sys.executable, "-m", "formspec_anim", "rule"]
        result = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert result.returncode == 2 and result.stderr.count("\n") == 1


def test_an_interrupt_exits_130_and_leaves_no_draft(form, tmp_path, monkeypatch):
    def interrupt(done, total):
        raise KeyboardInterrupt

    monkeypatch.setattr("formspec_anim.cli.messages.progress", interrupt)
    assert run(form, "-o", "a.webp").exit_code == 130
    assert not list(tmp_path.glob("*a.webp*"))


def test_a_misspelt_option_is_named():
    with pytest.raises(formspec_anim.FormspecError, match="did you mean `window`"):
        formspec_anim.render(REAL, windw="phone")


def test_all_that_is_public_exists():
    assert all(hasattr(formspec_anim, name) for name in formspec_anim.__all__)


def test_a_program_that_calls_main_keeps_its_own_status():
    program = (
        "import contextlib, sys; from formspec_anim.__main__ import main\n"
        "with contextlib.suppress(SystemExit): main()\n"
        "sys.exit(7)"
    )
    assert subprocess.run([sys.executable, "-c", program, "--help"]).returncode == 7
