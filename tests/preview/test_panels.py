"""Export, the Animations tab and the Play tab, in Chromium."""

import pytest
from browsing import (
    BLUE,
    GREEN,
    HEAD,
    RED,
    click_at,
    eventually,
    expect,
    known,
    middle_of,
    point_at,
    says,
    shows,
)
from PIL import Image

LAMP = f"{HEAD}animated_image[0,0;4,4;lamp:3,100]"


def download(page, start):
    with page.expect_download() as started:
        start()
    return Image.open(started.value.path())


def test_export_is_what_the_page_shows_and_never_changes_it(visit, folder):
    (folder / "formspec-anim.toml").write_text("speed = 4\n")
    page = visit(f"{LAMP}button[3,3;1,1;b;]tooltip[b;{'Tip ' * 9}]")
    page.click("#show-export")
    page.fill("#fps", "5000")
    page.click("#gif")
    says(page, "#toast", "fps")
    page.reload()
    shows(page, RED)
    page.select_option("#speed", "0.5")
    page.click("#show-export")
    page.fill("#fps", "")
    page.fill("#duration", "400")  # and no Enter
    gif = download(page, lambda: page.click("#gif"))
    assert (gif.n_frames, gif.info["duration"]) == (2, 200)
    expect(page.locator("#clock")).to_contain_text("/ 0.300 s")
    page.keyboard.press("Escape")
    point_at(page, *middle_of(page, "button"))
    eventually(page, lambda: bool(known(page, "outside")), True)
    assert download(page, lambda: page.keyboard.press("p")).width > gif.width


def test_a_chosen_function_stays_with_its_file(visit, folder):
    pytest.importorskip("lupa")
    form = f'"{HEAD}image[0,0;4,4;lamp_%d.png]"'
    (folder / "a.lua").write_text(f"function f() return {form % 2} end\nreturn {form % 1}")
    (folder / "b.lua").write_text(f"return {form % 3}")
    page = visit(None, folder)
    page.select_option("#call", "f")
    page.reload()
    shows(page, GREEN)
    page.click("#files li:has-text('b')")
    page.reload()
    shows(page, BLUE)


def test_animations_are_listed_with_no_picture_and_replaced_only_when_asked(visit, folder):
    text = '[sequences.blink]\ntexture = "lamp"\nframes = 2\ndurations = [100]\n'
    (library := folder / "animations.toml").write_text(text)
    (folder / "a.lua").write_text("size[ is no Lua")
    page = visit(None, folder / "a.lua", wait="#banner:not([hidden])")
    page.click("#tab-library")
    expect(page.locator("#entries b")).to_have_text(["blink"])
    page.fill("#reference", "lamp:3,200")
    page.fill("#name", "blink")
    page.press("#name", "Enter")
    expect(page.locator("#question")).to_contain_text("already")
    assert library.read_text() == text
    page.click("#agree")
    says(page, "#entries", "3 frames")


def test_the_play_tab_has_a_world_with_other_players(visit, toy):
    (lua := toy / "init.lua").write_text(
        f'{lua.read_text()}core.register_privilege("creative", {{give_to_singleplayer = false}})'
    )
    page = visit(None, toy, mods=[toy])
    page.check("#creative")
    (box := page.locator("#things li", has_text="toy:box")).click()
    box.hover()
    box.get_by_text("New").click()
    expect(page.locator("#present .at")).to_have_text(["8,8,8", "11,8,8"])
    page.select_option("#owner", "player")
    page.click("#show-more")
    page.get_by_text("Let another player join").click()
    page.fill("#second", "interact, shout")
    page.click("#agree")
    expect(page.locator("#player")).to_have_value("bob")
    expect(page.locator("#creative")).not_to_be_checked()
    page.check("#key-sneak")
    (second := page.locator("#present li").last).hover()
    second.get_by_text("Punch").click()
    page.click("#things li:has-text('/toy')")
    says(page, "#elements", "Hello")
    click_at(page, *middle_of(page, ";go;"))
    says(page, "#elements", "Heard")
    expect(page.locator("#steps li")).to_have_text(
        [
            'chat "/grant player creative"',
            *("open toy:box", "open toy:box at=11,8,8", "protect player"),
            *("join bob privs=interact,shout", "as bob", "punch at=11,8,8 keys=sneak"),
            *('chat "/toy"', "click go"),
        ]
    )
    lua.write_text(lua.read_text().replace(";go;", ";gone;"))
    says(page, "#banner-title", "Your steps no longer fit the mod")
