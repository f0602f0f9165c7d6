"""The page around the form, in Chromium: its room, its keys, its lists and what it remembers."""

import json
import re
import shutil
import subprocess
import sys
import tomllib

import pytest
from browsing import (
    BLUE,
    GREEN,
    HEAD,
    RED,
    box_of,
    click_at,
    drag,
    eventually,
    expect,
    known,
    looks_like,
    middle_of,
    point_at,
    rect_of,
    settle,
    shows,
)
from PIL import Image
from preview_tab import Tab

from formspec_anim.base.data import data_path

SCROLLED = (
    f"{HEAD}scroll_container[0,0;4,4;bar;vertical]{{}}scroll_container_end[]"
    "scrollbar[9,0;1,4;vertical;bar;0]"
)


def image(number):
    return f"{HEAD}image[0,0;4,4;lamp_{number}.png]"


@pytest.fixture
def lua(folder):
    pytest.importorskip("lupa")
    return folder / "a.lua"


def download(page, key):
    with page.expect_download() as started:
        page.keyboard.press(key)
    return Image.open(started.value.path())


def test_the_tab_goes_on_when_the_preview_is_started_again_on_its_port(context, serve, form):
    form.write_text(image(1))
    page = context.new_page()
    command = [sys.executable, "-m", "formspec_anim", "preview", form, "--no-open", "--port=0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as first:
        try:
            url, port = re.search(
                r"(http://127.0.0.1:(\d+)/\w+/)", first.stdout.readline()
            ).groups()
            page.goto(url)
            shows(page, RED)
        finally:
            first.terminate()
    expect(page.locator("#link")).to_have_text("The preview has stopped")
    page.keyboard.press("p")
    expect(page.locator("#toast")).to_contain_text("Start it again")
    form.write_text(image(2))
    serve(form, int(port))
    shows(page, GREEN)
    expect(page.locator("#link")).to_have_text("Live")
    page.close()


def test_places_are_lines_of_the_lua(visit, lua, folder):
    lua.write_text(f'-- A form\nreturn "{HEAD}" ..\n  "image[0,0;1,1;lamp_9.png]"')
    (folder / "a.story").write_text("show a.lua\nwait 1s\n")
    page = visit(None, folder)
    for file in "a.lua", "a.story":
        expect(page.locator("#title")).to_contain_text(file)
        expect(page.locator("#problems .place")).to_contain_text("a.lua:3:")
        if file == "a.lua":
            expect(page.locator("#elements .line")).to_have_text(["2", "2", "3"])
            page.keyboard.press("]")


def test_the_form_gets_the_room_in_a_small_window(visit, tmp_path):
    page = visit(None, shutil.copytree(data_path("assets", "demo"), tmp_path / "demo"))
    page.click("#files li:has-text('still')")
    expect(page.locator(".track")).to_have_count(6)
    page.set_viewport_size({"width": 900, "height": 600})
    eventually(page, lambda: 560 < rect_of(page, "#frame")[2] < 620, True)  # of 636
    assert (
        rect_of(page, "#timeline")[0] + rect_of(page, "#timeline")[2] <= rect_of(page, "#tabs")[0]
    )
    x, y, *_ = rect_of(page, "#size-side")
    drag(page, (x + 2, y + 200), -100, 0, free=False)
    page.press("#size-side", "ArrowLeft")
    assert rect_of(page, "#side")[2] == 300 + 100 + 24
    page.keyboard.press("s")
    expect(page.locator("#zoom option").first).to_have_text("Fit, 100%")
    for key, panel in ("f", "#folder"), ("t", "#tracks"):
        expect(page.locator(panel)).to_be_hidden()
        page.keyboard.press(key)
        expect(page.locator(panel)).to_be_visible()


def test_the_keyboard_moves_a_pointer_and_reveals_an_element(visit):
    page = visit(SCROLLED.format("image[0,9;4,4;lamp_3.png]"))
    for key in "Shift+ArrowRight", *["Control+Shift+ArrowDown"] * 3:
        page.keyboard.press(key)
    expect(page.locator("#coordinates")).to_have_text("2.19, 2.06650, 363 px")
    page.keyboard.press("2")
    for _ in range(4):
        page.keyboard.press("ArrowDown")
    shows(page, BLUE)


def test_keys_stay_with_the_form_or_with_the_page(visit):
    def text(one, two):
        fields = f"field[0,0;4,1;one;;{one}]field[0,1;4,1;two;;{two}]button[0,2;1,1;b;]"
        return f"{HEAD}{fields}animated_image[2,2;2,2;lamp:3,100]"

    page = visit(text("old", ""))
    click_at(page, 700, 280)
    for key in "Control+a", "n", "Tab", "r", "Tab", "r", "Escape":
        page.keyboard.press(key)
    expect(page.locator("#typing")).to_be_hidden()
    for top in 260, 313:
        looks_like(page, text("n", "r").replace(HEAD, f"{HEAD}set_focus[b]"), (537, top, 30, 40))
    assert page.evaluate("getSelection().toString()") == ""
    page.click("#no-support")
    page.click("#no-support")
    expect(page.locator("#play")).to_be_enabled()
    page.keyboard.press("ArrowRight")
    expect(page.locator("#clock")).to_have_text("0.100 / 0.300 s")
    page.keyboard.press("Space")
    expect(page.locator("#play")).to_have_attribute("aria-label", "Pause")


def test_a_download_has_the_inputs_and_no_carried_stack(visit, lua):
    slots = "list[context;main;0,0;2,1]checkbox[0,2;c;]"
    lua.write_text(f'function form(t) return "{HEAD}{slots}label[3,3;" .. t .. "]" end')
    items = {"a:lamp": {"inventory_image": "lamp_1.png"}}
    scene = {"inventories": {"context": {"main": ["a:lamp", ""]}}, "items": items}
    page = visit(None, lua, call="form", duration=200, scene=scene)
    before = download(page, "g").convert("RGB")
    for x, y in (560, 280), (626, 280), (542, 360):
        click_at(page, x, y)
    settle(page)
    moved = download(page, "g").convert("RGB")
    assert [list(moved.getpixel((x, 26))) == RED for x in (26, 92)] == [False, True]
    assert moved.crop((0, 96, 20, 116)) != before.crop((0, 96, 20, 116))
    click_at(page, 626, 280)
    point_at(page, 800, 280)
    settle(page)
    assert download(page, "g").size == before.size


def test_a_note_on_a_download_names_an_option_of_the_page(visit):
    page = visit(f"{HEAD}animated_image[0,0;4,4;lamp:3,100]")
    page.click("#show-export")
    page.fill("#duration", "250")
    page.press("#duration", "Enter")
    page.click("#gif")
    expect(page.locator("#toast")).to_contain_text("--duration")
    expect(page.locator("#clock")).to_contain_text("/ 0.300 s")
    expect(page.locator("#export")).to_contain_text("--duration")


def test_an_animation_that_starts_out_of_sight(visit):
    page = visit(SCROLLED.format("animated_image[0,4.2;4,4;lamp:3,100]"))
    expect(page.locator(".cell")).to_have_text(["1", "2", "3"])
    point_at(page, 640, 360)
    for _ in range(3):
        page.mouse.wheel(0, 120)
    page.keyboard.press("ArrowLeft")
    shows(page, BLUE)


def test_back_and_reload(visit, folder, lua):
    forms = (f'core.show_formspec("me", "m:{n}", "{image(n)}")' for n in (2, 3))
    lua.write_text("\n".join(forms))
    page = visit(image(1), folder)
    page.click("#files li:has-text('lua')")
    shows(page, BLUE)
    page.go_back()
    shows(page, RED)
    page.go_forward()
    page.select_option("#take", label="m:2, line 1")
    page.fill("#file-filter", "lua")
    page.click("#tab-elements")
    page.click("#show-view")
    page.select_option("#backdrop", "#ffffff")
    page.check("#full_window")
    page.reload()
    shows(page, GREEN)
    expect(page.locator("#files li")).to_have_count(1)
    expect(page.locator("#elements")).to_be_visible()
    expect(page.locator("#backdrop")).to_have_value("#ffffff")
    expect(page.locator("#full_window")).to_be_checked()


def test_a_folder_that_is_moved_away_and_back(visit, folder, form):
    page = visit(image(1), folder)
    away = folder.rename(folder.with_name("away"))
    expect(page.locator("#banner")).to_contain_text("cannot read")
    (away / form.name).write_text(image(2))
    away.rename(folder)
    shows(page, GREEN)
    page.reload()
    shows(page, GREEN)
    form.write_text(image(3))
    shows(page, BLUE)


def test_a_tab_follows_its_textures_however_many_others_come(visit, folder):
    (folder / "b.formspec").write_text(HEAD)
    page = visit(image(1), folder)
    settle(page)
    for number in range(9):
        Tab(page.server, f"other {number}", file="b.formspec")
    shutil.copy(folder / "lamp_3.png", folder / "lamp_1.png")
    shows(page, BLUE)


def test_problems_of_other_forms_and_of_a_corrupt_texture(visit, lua, folder):
    texts = {"m:bad": f"{HEAD}buton[0,0;1,1;a;A]", "m:good": image(1)}
    lua.write_text("\n".join(f'core.show_formspec("me", "{n}", "{t}")' for n, t in texts.items()))
    page = visit(None, lua)
    expect(page.locator("#problems")).to_contain_text("In another form: m:bad")
    (folder / "lamp_1.png").write_bytes((folder / "lamp_1.png").read_bytes()[:45])
    expect(page.locator("#seen")).to_contain_text("lamp_1.png")
    page.locator("#problems li", has_text="m:bad").click()
    expect(page.locator("#take")).to_have_value("0")


def test_call_is_for_the_files_that_have_the_function(visit, lua, folder):
    lua.write_text("".join(f'function f{n}() return "{image(n)}" end\n' for n in (1, 2)))
    (folder / "b.lua").write_text(f'return "{image(3)}"')
    page = visit(None, folder, call="f1")
    shows(page, RED)
    page.select_option("#call", "f2")
    shows(page, GREEN)
    page.click("#files li:has-text('b')")
    shows(page, BLUE)


def test_a_clip_under_an_activitys_name(visit, folder):
    (library := folder / "animations.toml").write_text(
        'sequences.a.texture = "lamp"\nsequences.a.frames = 2\nsequences.a.durations = [50]\n'
        '# Works\nactivities.work.pool = ["a"]\n'
    )
    page = visit(image(1))
    page.click("#tab-library")
    page.fill("#reference", "lamp:3,200")
    page.fill("#name", "work")
    expect(page.locator("#save")).to_have_text("Save")
    page.click("#save")
    expect(page.locator("#reference")).to_have_value("seq:work")
    expect(page.locator("#emitted")).to_contain_text("lamp:3,200")
    page.dblclick("#delete")
    expect(page.locator("#delete")).to_have_text("Really delete?")
    page.click("#delete")
    expect(page.locator("#entries b")).to_have_text(["a", "work"])
    assert tomllib.loads(library.read_text())["activities"] == {"work": {"pool": ["a"]}}


def test_places_in_legacy_coordinates(visit):
    legacy = "field[1,1;2,1;a;;]textarea[4,1;2,2;b;;]button[1,3;2,3;c;C]list[a;b;6,4;1,1]"
    page = visit(f"size[8,7]{legacy}real_coordinates[true]box[7,7;1,1;red]")
    for text, place in ("field", [1, 1]), ("textarea", [4, 1]), ("button", [1, 3]), ("box", [7, 7]):
        point_at(page, *box_of(page, text)[:2])
        shown = json.loads(f"[{page.inner_text('#units')}]")
        assert shown == pytest.approx(place, abs=0.02), text
    page.click("#editing")
    click_at(page, *middle_of(page, "list"))
    expect(page.get_by_label("columns")).to_have_value("1")
    assert known(page, "form")["elements"][4]["units"] == [6, 4, 1, 1]


def test_the_timeline_follows_the_switch(visit):
    page = visit(f"{HEAD}animated_image[0,0;4,4;lamp:3,100;true]")
    page.click("#no-support")
    expect(page.locator(".counter")).to_have_text("3/3")


def test_a_lua_animation_steps_within_its_forms(visit, lua):
    show = f'core.show_formspec("me", "m", "{HEAD}animated_image[0,0;4,4;lamp:%d,100]")'
    lua.write_text(f"{show % 3}\ncore.after(1, function() {show % 2} end)")
    page = visit(None, lua)
    expect(page.locator(".cell")).to_have_count(2)
    page.keyboard.press("ArrowRight")
    shows(page, GREEN)


def test_a_tooltip_is_shown_past_the_stage(visit):
    page = visit(f"formspec_version[6]size[20,4]button[19,1;1,1;b;B]tooltip[b;{'Tip ' * 9}]")
    point_at(page, *middle_of(page, "button"))
    expect(page.locator("#outside")).to_be_visible()
    (left, _, width, _), stage = rect_of(page, "#outside"), rect_of(page, "#stage")
    assert stage[0] + stage[2] < left + width <= 1300


def test_filters_and_long_names(visit, folder):
    for end in "one", "two":
        (folder / f"{'a_very_long_name_' * 4}{end}.formspec").write_text(HEAD)
    page = visit(image(1), folder)
    page.fill("#file-filter", "two long")
    expect(page.locator("#files li")).to_have_count(1)
    (left, _, width, _), panel = rect_of(page, "#files .cut :last-child"), rect_of(page, "#files")
    assert left + width <= panel[2]
    page.fill("#file-filter", "three")
    expect(page.locator("#no-files")).to_be_visible()
