"""The page in headless Chromium."""

import tomllib

from browsing import BLUE, GREEN, HEAD, RED, eventually, expect, looks_like, point_at, shows
from PIL import Image

LAMP = f"{HEAD}animated_image[0,0;4,4;lamp:3,100]"


def test_a_save_redraws_and_a_broken_one_keeps_the_picture(visit, form):
    page = visit(f"{HEAD}image[0,0;4,4;lamp_1.png]")
    shows(page, RED)
    form.write_text(f"{HEAD}image[0,0;4,4;lamp_2.png]")
    shows(page, GREEN)
    form.write_text(f"{HEAD}\nimage[0,0;4,")
    expect(page.locator("#banner")).to_contain_text("a.formspec:2: the form ends in the middle")
    shows(page, GREEN)
    form.write_text(f"{HEAD}image[0,0;4,4;lamp_3.png]")
    shows(page, BLUE)
    expect(page.locator("#banner")).to_be_hidden()


def test_scrubbing_stepping_and_playing(visit):
    page = visit(LAMP)
    expect(page.locator(".cell")).to_have_text(["1", "2", "3"])
    width = page.locator("#scrub").bounding_box()["width"]
    for share, color in (0.5, GREEN), (0.9, BLUE):
        page.locator("#scrub").click(position={"x": width * share, "y": 8})
        shows(page, color)
    expect(page.locator(".cell.now")).to_have_text("3")
    page.keyboard.press("ArrowLeft")
    shows(page, GREEN)
    expect(page.locator("#clock")).to_have_text("0.100 / 0.300 s")
    page.keyboard.press("Space")
    for color in BLUE, RED, GREEN:
        shows(page, color)


def test_a_client_without_animation_support_sees_the_last_frame_of_a_oneshot(visit):
    page = visit(f"{HEAD}animated_image[0,0;4,4;lamp:3,100;true]")
    page.get_by_role("switch", name="Client without animation support").check()
    shows(page, BLUE)
    expect(page.locator("#play")).to_be_disabled()


def test_a_diagnostic_leads_to_its_element(visit):
    page = visit(f"{HEAD}\nlabel[0,0.5;Hi]\nimage[1,2;2,1;lamp_9.png]")
    page.locator("#problems li", has_text="lamp_9.png").click()
    expect(page.locator("#source")).to_have_value("image[1,2;2,1;lamp_9.png]")
    expect(page.locator("#box")).to_have_text("Real coordinates · at 1, 2 in the form · 106×53 px")  # noqa: RUF001
    # The form is 212 pixels a side in the middle of the window, with 53 in a unit.
    mark, picture = (page.locator(each).bounding_box() for each in (".selected", "#picture"))
    assert (mark["x"] - picture["x"], mark["y"] - picture["y"], mark["width"]) == (587, 360, 106)


def test_hostile_text_stays_text(visit, folder):
    attack = "<img src=x onerror=document.title='owned'><script>alert(1)</script>"
    (folder / "animations.toml").write_text(
        f'[sequences."<img src=x>"]\ntexture = "{attack}"\nframes = 2\ndurations = [100]\n'
    )
    page = visit(
        f"{HEAD}label[0,1;{attack}]button[0,2;2,1;{attack};x]{attack}[1]"
        f"animated_image[0,0;1,1;{attack}:2,100]"
    )
    expect(page.locator("#problems")).to_contain_text("<img src=x")
    expect(page.locator("#rows")).to_contain_text(attack)
    page.keyboard.press("2")
    page.locator("#elements li", has_text="label").click()
    expect(page.locator("#source")).to_have_value(f"label[0,1;{attack}]")
    page.keyboard.press("3")
    page.locator("#entries li", has_text="<img src=x>").click()
    expect(page.locator("#emitted")).to_contain_text(attack)
    assert (page.locator("img").count(), page.locator("script").count()) == (1, 1)
    assert page.title() == "a.formspec · formspec-anim"


def test_the_picker(visit, folder):
    (library := folder / "animations.toml").write_text(
        '# Ours\n[sequences.long]\ntexture = "lamp"\nframes = 4\ndurations = [250]\n'
        "oneshot = true\n"
    )
    page = visit(f"{HEAD}button[0,0;1,1;go;Go]image[1,1;2,2;lamp_3.png]")
    page.get_by_role("tab", name="Animations").click()
    page.locator("#entries li", has_text="1 missing").click()
    expect(page.locator("#facts")).to_have_text("4 frames, lasts 1 s")
    expect(page.locator("#remarks")).to_contain_text("frame 4: lamp_4.png")

    page.fill("#reference", "lamp:2,200")
    expect(page.locator("#facts")).to_have_text("2 frames, loops every 0.4 s")
    page.click("#copy-emitted")
    copied = "animated_image[1,1;2,2;lamp:2,200]"
    eventually(page, lambda: page.evaluate("navigator.clipboard.readText()"), copied)
    page.click("#try")
    for color in RED, GREEN:
        shows(page, color)
    page.click("#try")
    shows(page, BLUE)

    page.fill("#name", "blink")
    page.click("#save")
    expect(page.locator("#entries b")).to_have_text(["blink", "long"])
    saved = tomllib.loads(library.read_text())["sequences"]["blink"]
    assert saved == {"texture": "lamp", "frames": 2, "durations": [200]}
    page.get_by_role("button", name="Delete").click()
    page.get_by_role("button", name="Really delete?").click()
    expect(page.locator("#entries b")).to_have_text(["long"])
    assert "blink" not in library.read_text()
    assert library.read_text().startswith("# Ours")


def test_the_pointer_and_picking(visit, form):
    page = visit(f"{HEAD}button[1,1;2,2;go;Go]tooltip[go;Tip]")
    point_at(page, 640, 360)
    expect(page.locator("#units")).to_have_text("2.00, 2.00")
    looks_like(page, form, pointer=(640, 360))
    page.mouse.down()
    looks_like(page, form, pointer=(640, 360), pressed=True)
    page.mouse.up()
    page.click("#editing")
    point_at(page, 640, 360)
    page.mouse.down()
    expect(page.locator("#source")).to_have_value("button[1,1;2,2;go;Go]")


def test_the_wheel_and_typing(visit):
    def text(typed, scrolled):
        return (
            f"{HEAD}field[0,0;4,1;name;;{typed}]scroll_container[0,1;4,3;bar;vertical]"
            "image[0,0;4,1.5;lamp_1.png]image[0,1.5;4,3;lamp_2.png]scroll_container_end[]"
            f"scrollbar[9,0;1,4;vertical;bar;{scrolled}]"
        )

    page = visit(text("", 0))
    point_at(page, 640, 360)
    page.mouse.wheel(0, 120)
    shows(page, GREEN)
    point_at(page, 640, 280)
    page.mouse.down()
    page.mouse.up()
    page.keyboard.type("door 2x")  # each of these but x is also a shortcut
    page.keyboard.press("Backspace")
    expect(page.locator("#typing")).to_be_visible()
    page.keyboard.press("Escape")
    looks_like(page, text("door 2", 10), (540, 260, 200, 40))


def test_downloads(visit):
    page = visit(LAMP)
    page.keyboard.press("ArrowRight")
    for key, name, frames, color in ("p", "a.png", 1, GREEN), ("g", "a.gif", 3, RED):
        with page.expect_download() as download:
            page.keyboard.press(key)
        assert download.value.suggested_filename == name
        with Image.open(download.value.path()) as picture:
            assert picture.size == (212, 212)
            assert list(picture.convert("RGB").getpixel((100, 100))) == color
            assert picture.n_frames == frames


def test_a_folder_from_the_keyboard(visit, folder):
    (folder / "b.formspec").write_text(f"{HEAD}image[0,0;4,4;lamp_3.png]")
    page = visit(LAMP, folder)
    expect(page.locator("#files li")).to_have_text(["a", "b"])
    page.keyboard.press("]")
    shows(page, BLUE)
    page.reload()
    expect(page.locator("#title")).to_have_text("forms / b.formspec")
    page.click("#show-view")
    page.select_option("#window", "800x600")
    expect(page.locator("#picture")).to_have_attribute("width", "800")
