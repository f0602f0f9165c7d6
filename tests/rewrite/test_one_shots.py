"""One-shots that the client plays from a form that is sent once, on a real server."""

import random
from pathlib import Path

import pytest
from in_process import run, write
from PIL import Image, ImageSequence

import formspec_anim
from formspec_anim.syntax.lua_strings import quoted

HEAD = "formspec_version[6]size[4,4]"
FIELD = "field[0.2,3;3,0.6;words;;]"
OPTIONS = {"window": "320x240", "full_window": True}
PLACE = "0.5,0.5;1.82,1.82"  # 96 pixels, so that no sample falls between two texels
HOUR = 3_600_000
ARROW = "rim.png^\\[lowpart:%s0:solid_1.png^\\[transformR270"
# Each with what `check` says of it, and for how many milliseconds the client holds it.
CLIPS = {
    "solid:4,100": ("", 23 * HOUR),
    "solid:4,100,50,400,7": ("", 23 * HOUR),
    "large:4,50": ("", 23 * HOUR),
    **{f"{kind}:4,100": ("", 23 * HOUR) for kind in ("growing", "indexed", "keyed", "grey")},
    f"{ARROW}:10,50": ("", 23 * HOUR),
    "growing_%s.png^\\[transformFXR90^\\[colorize:red:99:4,100": ("", 23 * HOUR),
    "\\[combine:16x16:0,0=growing_%s.png:4,100": ("", 23 * HOUR),
    "half:4,200": ("one-shot-repeats", 256 * 200),
    "half:4,100,50,400,7": ("one-shot-repeats", 256 * 50),
    "shrinking:4,100": ("one-shot-repeats", 256 * 100),
    "solid_%s.png^\\[opacity:99:4,100": ("one-shot-repeats", 256 * 100),
    "large_%s.png^\\[opacity:99:4,100": ("animation-fallback", 0),
    "solid:4,101,100,100,100": ("animation-fallback", 0),
    "photo_%s.jpg:4,100": ("animation-fallback", 0),
    "photo_%s.jpg^\\[resize:16x16^\\[noalpha:4,100": ("", 23 * HOUR),
}


def once(clip):
    return f"animated_image[{PLACE};{clip};true]"


@pytest.fixture(scope="module")
def art(tmp_path_factory):
    folder, dice = tmp_path_factory.mktemp("mods") / "art", random.Random(3)
    (textures := folder / "textures").mkdir(parents=True)

    def noise(side=16, rows=None):
        image = Image.frombytes("RGB", (side, side), dice.randbytes(3 * side * side))
        return image.convert("RGBA").crop((0, 0, side, rows or side)).crop((0, 0, side, side))

    for n in range(1, 5):
        frames = {
            "solid": noise(),
            "large": noise().resize((256, 256), Image.NEAREST),
            "half": noise(),
        }
        frames |= {"growing": noise(rows=3 * n), "shrinking": noise(rows=16 - 3 * n)}
        frames["grey"] = frames["growing"].convert("LA")
        frames["half"].putalpha(50 * n)
        for name, image in frames.items():
            image.save(textures / f"{name}_{n}.png")
        frames["growing"].convert("RGB").save(textures / f"keyed_{n}.png", transparency=(0, 0, 0))
        indexed = Image.frombytes("P", (16, 16), bytes(dice.choices(range(1, 16), k=256)))
        indexed.putpalette(dice.randbytes(48))
        indexed.paste(0, (0, 3 * n, 16, 16))
        indexed.save(textures / f"indexed_{n}.png", transparency=0, bits=4)
        noise().convert("RGB").save(textures / f"photo_{n}.jpg")
    noise(rows=2).save(textures / "rim.png")
    write(folder / "mod.conf", "name = art\ndepends = formspec_anim\n")
    write(
        folder / "init.lua",
        """art = {sent = 0}
        local show = core.show_formspec
        function core.show_formspec(...) art.sent = art.sent + 1 return show(...) end
        core.register_on_player_receive_fields(function(_, _, fields) art.fields = fields end)
        core.register_node("art:box", {on_construct = function(pos)
            art.pos = pos
            core.get_meta(pos):set_string("formspec", formspec_anim.expand(art.form, {id = pos}))
        end})""",
    )
    return folder


@pytest.fixture(scope="module")
def joined(art, server):
    with formspec_anim.play(mods=[art], **OPTIONS) as player:
        yield player


@pytest.fixture
def player(joined):
    joined.lua('core.close_formspec("player", "") art.sent = 0')
    return joined


@pytest.fixture
def picture(art):
    def draw(form, time, **options):
        return formspec_anim.render(form, media=art, time=time, **OPTIONS, **options).tobytes()

    return draw


def show(player, form, options="nil"):
    player.lua(f'formspec_anim.show_formspec("player", "art:f", {quoted(form)}, {options})')


def expand(player, form, options="nil"):
    return player.lua(f"return formspec_anim.expand({quoted(form)}, {options})")


def codes(form, art):
    found = formspec_anim.check(form, media=art)
    return [each.code for each in found]


@pytest.mark.parametrize("clip", CLIPS)
def test_expand_plays_once_and_holds_as_check_says(player, art, picture, clip):
    form, (code, hold) = HEAD + once(clip), CLIPS[clip]
    plain = expand(player, form)
    assert codes(form, art) == [code] * bool(code)
    assert codes(plain, art) == []
    if not hold:
        assert picture(plain, 0) == picture(form, HOUR)
        return
    for time in 0, 99, 100, 150, 299, 300, 549, 550, 600, 2450, 4450, hold // 3, hold - 1:
        assert picture(plain, time) == picture(form, time), time
    assert picture(plain, 0, client="5.1") == picture(form, HOUR, client="5.1")


@pytest.mark.parametrize("clip", ["solid:4,100", "half:4,100,50,400,7", "large:4,50"])
def test_convert_gives_the_mods_timing_within_4096_pixels(player, art, picture, clip):
    form = HEAD + once(clip)
    words = "convert", "-", "--to", "engine", "--media", art, "--strips", "out"
    converted = run(*words, stdin=form).stdout

    def timing(text):
        return [each.split(";")[-2:] for each in text.split("]") if "animated_image" in each]

    assert timing(converted) == timing(expand(player, form))
    for path in Path("out").iterdir():
        with Image.open(path) as strip:
            assert max(strip.size) <= 4096
            assert strip.width * strip.height * 4 <= 4 * 2**20
    for time in 0, 120, 12_000:
        drawn = formspec_anim.render(converted, media=[art, "out"], time=time, **OPTIONS)
        assert drawn.tobytes() == picture(form, time)


def test_import_once_needs_no_mod_and_its_gif_plays_once():
    first, *others = (Image.new("RGB", (8, 8), color) for color in ("red", "lime", "blue"))
    first.save("a.gif", save_all=True, append_images=others, duration=[100, 200, 100], loop=0)
    form = write("a.formspec", HEAD + run("import", "a.gif", "-o", ".", "--once").stdout)

    def color(**options):
        image = formspec_anim.render(form, **options)
        return image.convert("RGB").getpixel((image.width // 8, image.height // 8))

    red, lime, blue = (255, 0, 0), (0, 255, 0), (0, 0, 255)
    assert [color(time=time) for time in (0, 299, 300, 400, HOUR)] == [red, lime, blue, blue, blue]
    assert color(client="5.1") == color(client_support=False) == blue
    run("render", form, "-o", "out.gif")
    with Image.open("out.gif") as gif:
        assert "loop" not in gif.info
        assert [each.info["duration"] for each in ImageSequence.Iterator(gif)][:-1] == [100, 200]


@pytest.mark.parametrize("clip", ["solid:4,100", "half:4,100"])
def test_it_is_sent_once_and_typed_text_stays(player, clip):
    show(player, HEAD + once(clip) + FIELD)
    player.type("words", "hi")
    player.wait(30_000)
    assert player.lua("return art.sent") == 1
    player.key("enter")
    assert player.lua("return art.fields.words") == "hi"


def test_a_form_with_nothing_to_lose_is_settled_before_it_would_play_again(player, picture):
    show(player, form := HEAD + once("half:4,50"))
    player.wait(10_000)
    assert player.lua("return art.sent") == 1
    player.wait(2_800)  # the strip starts again now
    assert player.render().tobytes() == picture(form, HOUR)
    assert player.lua("return art.sent") == 2


@pytest.mark.parametrize("clip", ["solid:4,200", "half:4,200", "large_%s.png^\\[opacity:9:4,200"])
def test_a_resend_goes_on_and_only_a_restart_starts_again(player, picture, clip):
    show(player, form := HEAD + once(clip))
    for time in 200, 400, 600, 800:
        player.wait(200)
        show(player, changed := f"{form}label[1,3;{time}]")
        assert player.render().tobytes() == picture(changed, time)
    for _ in range(2):  # the client ignores a text that it has already
        show(player, form, "{restart = true}")
        assert player.render().tobytes() == picture(form, 0)
        player.wait(800)


def test_the_same_form_again_is_the_same_text(player):
    show(player, form := HEAD + once("solid:4,200") + FIELD)
    before, expanded = player.form.formspec, expand(player, form, '{id = "same"}')
    player.wait(300)
    show(player, form)
    assert player.form.formspec == before
    assert expand(player, form, '{id = "same"}') == expanded


def test_a_nodes_form_does_not_start_again(player, picture):
    form = HEAD + once("solid:4,200")
    player.lua(f"art.form = {quoted(form)}")
    player.open("art:box")
    assert player.render().tobytes() == picture(form, 0)
    player.wait(1000)
    changed = form + "label[1,3;Done]"
    assert picture(expand(player, changed, "{id = art.pos}"), 0) == picture(changed, 1000)
    assert picture(expand(player, changed, '{id = "another"}'), 0) == picture(changed, 0)


def test_elapsed_starts_halfway_with_the_same_textures(player, picture):
    form = HEAD + once(f"{ARROW}:10,100")
    start, halfway = (expand(player, form, f"{{elapsed = {time}}}") for time in (0, 0.5))
    for time in 0, 100, 399, 400, HOUR:
        assert picture(halfway, time) == picture(form, 500 + time)

    def textures(text):
        return {each.split(";")[3] for each in text.split("]") if "animated_image" in each}

    assert textures(halfway) == textures(start)


def test_an_old_client_gets_the_first_frame_of_a_loop(player, picture):
    form = HEAD + f"animated_image[{PLACE};half:4,100]"
    assert picture(expand(player, form), 250) == picture(form, 250)
    assert picture(expand(player, form), 250, client="5.1") == picture(form, 0, client="5.1")


def test_no_texture_stops_the_server(player):
    dice = random.Random(5)
    kinds = "verticalframe sheet resize combine lowpart mask overlay opacity colorize invert fill"
    words = ["", "0", "-1", "1.5", "3", "%s", "2x2", "0x0", "9,9", "1,1=rim.png", "rim.png", "x"]

    def modifier():
        kind = dice.choice([*kinds.split(), "transformR90", "transform9", ""])
        return ":".join([f"^\\[{kind}", *dice.choices(words, k=dice.randrange(3))])

    bases = dice.choices(["rim.png", "growing_%s.png", "(half_1.png)", "", "gone.png"], k=600)
    form = "".join(once(f"{base}{modifier()}{modifier()}:2,100") for base in bases)
    assert player.lua(f"return #formspec_anim.expand({quoted(HEAD + form)})") > 0


def test_no_frame_replaces_the_respawn_form(art, server):
    with formspec_anim.play(mods=[art], settings=["enable_damage=true"], **OPTIONS) as player:
        show(player, HEAD + "animated_image[0,0;1,1;photo_%s.jpg:4,100]")
        player.wait(200)
        player.lua("player:set_hp(0) art.sent = 0")
        player.wait(300)
        assert player.lua("return art.sent") == 0


@pytest.mark.parametrize(
    "code",
    [
        'on_construct = function(pos) core.get_meta(pos):set_string("formspec", FORM) end',
        'on_rightclick = function() core.show_formspec("player", "plain:f", FORM) end',
    ],
)
def test_a_client_drops_the_dialect_that_no_mod_has_rewritten(art, server, code):
    ours = once("solid:4,100") + "formspec_ast:centered_label[0,3;4,1;Hi]"
    write("plain/mod.conf", "name = plain\n")
    for name, form in ("with", HEAD + ours), ("without", HEAD):
        node = "description = 'n', " + code.replace("FORM", quoted(form))
        write("plain/init.lua", f"core.register_node('plain:n', {{{node}}})")
        story = write("plain/a.story", "open plain:n\nwait 200ms\n")
        words = story, "--media", art, "--time", 150, "-o", f"{name}.png"
        run("render", *words)
        if name == "with":
            report = run("check", "plain", "--play", "--media", art, status=1).stdout
            assert report.count("error[mod-dialect]") == 2
    assert Path("with.png").read_bytes() == Path("without.png").read_bytes()
