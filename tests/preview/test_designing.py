"""Designing a form in Chromium, with the mouse and with the keyboard alone."""

from browsing import click_at, drag, eventually, expect, middle_of, on_screen, rect_of, settle

REAL = "formspec_version[6]size[8,6]"


def holds(page, file, text):
    eventually(page, lambda: text if text in (found := file.read_text()) else found, text)
    settle(page)


def test_from_an_empty_folder_to_lua_with_the_keyboard(visit, folder):
    page, file = visit(None, folder, "#nothing:not([hidden])"), folder / "form.formspec"
    page.press("#first-form", "Enter")
    page.keyboard.press("ArrowUp")  # from the first starter round to the last, which is empty
    page.keyboard.press("Enter")
    expect(page.locator("#editing")).to_have_attribute("aria-pressed", "true")
    expect(page.locator("#title")).to_have_text("forms / form.formspec")
    page.keyboard.press("a")
    expect(page.locator("#chooser")).to_be_visible()
    page.locator("#chooser-filter").press_sequentially("image")
    page.keyboard.press("Enter")
    expect(page.locator("#source")).to_have_value("image[0.5,0.5;1,1;heart.png]")
    for key in "ArrowRight", "ArrowRight", "Shift+ArrowDown", "Control+ArrowRight":
        page.keyboard.press(key)
    holds(page, file, "image[0.7,1;1.1,1;")
    page.keyboard.press("Enter")
    expect(page.get_by_label("x", exact=True)).to_be_focused()
    for key in "Control+a", "2", *["Tab"] * 5, "Enter":
        page.keyboard.press(key)
    page.locator("#chooser-filter").press_sequentially("lamp 3")
    page.keyboard.press("Enter")
    holds(page, file, "image[2,1;1.1,1;lamp_3.png]")
    page.keyboard.press("Control+d")
    expect(page.locator("#source")).to_have_value("image[2.25,1.25;1.1,1;lamp_3.png]")
    page.keyboard.press("Delete")
    expect(page.locator("#detail")).to_be_hidden()
    page.keyboard.press("Control+ArrowDown")
    holds(page, file, "size[8,6.1]")
    page.press("#show-export", "Enter")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#toast")).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == (
        'local formspec = table.concat({\n\t"formspec_version[6]",\n\t"size[8,6.1]",\n'
        '\t"image[2,1;1.1,1;lamp_3.png]",\n})\n'
    )


def test_a_band_grips_and_aligning(visit, form):
    page = visit(f"{REAL}box[1,1;1,1;red]box[2,3;1,1;blue]")
    page.click("#editing")
    expect(page.locator("#grips .right.bottom")).to_be_visible()
    x, y, *_ = rect_of(page, "#grips .right.bottom")
    drag(page, (x + 4, y + 4), 53, 0, free=False)
    holds(page, form, "size[9,6]")
    x, y = middle_of(page, "red")
    drag(page, on_screen(page, x - 40, y - 40), 200, 200, free=False)
    expect(page.locator("#detail-title")).to_have_text("2 elements")
    page.get_by_label("Align left").click()
    holds(page, form, "box[1,1;1,1;red]box[1,3;1,1;blue]")
    click_at(page, *middle_of(page, "blue"))
    expect(page.get_by_label("color", exact=True)).to_have_value("blue")
    x, y, *_ = rect_of(page, "#grips .left.top")
    drag(page, (x + 4, y + 4), -26, -26, free=False)
    holds(page, form, "box[0.5,2.5;1.5,1.5;blue]")


def test_what_was_typed_stays_if_it_is_refused(visit, form):
    page = visit(text := f"{REAL}button[1,1;2,1;go;Go]")
    page.click("#editing")
    click_at(page, *middle_of(page, "button"))
    (name := page.locator("#inputs").get_by_label("name")).fill("a;b")
    name.press("Enter")
    expect(name).to_have_attribute("aria-invalid", "true")
    expect(name).to_have_value("a;b")
    assert form.read_text() == text


def test_lua_that_makes_many_elements_asks_first(visit, folder):
    text = f'local f = "{REAL}"\nfor y = 1, 2 do f = f .. "box[1," .. y * 2 .. ";2,1;red]" end\n'
    (lua := folder / "a.lua").write_text(text := f"{text}return f")
    page = visit(None, lua)
    page.click("#editing")
    click_at(page, *middle_of(page, "box"))
    expect(page.locator("#detail-note")).to_contain_text("Computed by Lua: y")
    expect(page.get_by_label("y", exact=True)).not_to_be_editable()
    for button, wanted in ("Cancel", text), ("Change it", text.replace("box[1,", "box[2,")):
        drag(page, on_screen(page, *middle_of(page, "box")), 53, 0)
        expect(page.locator("#question-text")).to_contain_text("makes 2 parts")
        page.get_by_role("button", name=button).click()
        expect(page.locator("#dragged")).to_be_hidden()
        assert lua.read_text() == wanted


def holding_back_edits(page):
    """Keeps the page's first edit waiting, as a server that restarts does. Returns its release."""
    waiting = []
    # With `times=1`, the browser would let the request go as soon as the route is used up.
    page.route("**/edit", lambda route: route.continue_() if waiting else waiting.append(route))

    def release():
        eventually(page, lambda: len(waiting), 1)
        waiting[0].continue_()

    return release


def test_keys_that_wait_act_on_what_was_selected_when_they_were_pressed(visit, form):
    page = visit(f"{REAL}box[1,1;1,1;red]box[3,3;1,1;blue]")
    page.click("#editing")
    click_at(page, *middle_of(page, "red"))
    release = holding_back_edits(page)
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Delete")
    click_at(page, *middle_of(page, "blue"))
    page.keyboard.press("ArrowDown")
    release()
    holds(page, form, f"{REAL}box[3,3.1;1,1;blue]")
    expect(page.locator("#source")).to_have_value("box[3,3.1;1,1;blue]")


def test_a_drag_may_start_while_an_edit_is_being_saved(visit, form):
    page = visit(f"{REAL}box[1,1;1,1;red]box[3,3;1,1;blue]")
    page.click("#editing")
    click_at(page, *middle_of(page, "red"))
    release, blue = holding_back_edits(page), on_screen(page, *middle_of(page, "blue"))
    page.keyboard.press("Delete")
    drag(page, blue, 53, 0)
    release()
    holds(page, form, f"{REAL}box[4,3;1,1;blue]")


def test_typed_text_stays_with_its_element_when_the_file_is_saved_elsewhere(visit, form):
    page = visit(f"{REAL}label[1,1;One]label[1,3;Two]")
    page.click("#editing")
    click_at(page, *middle_of(page, "One"))
    (text := page.locator("#inputs").get_by_label("text")).fill("Mine")
    form.write_text(f"{REAL}label[1,3;Two]label[1,1;One]")
    expect(page.locator("#elements li").last).to_contain_text("One")
    settle(page)
    text.press("Enter")
    holds(page, form, f"{REAL}label[1,3;Two]label[1,1;Mine]")


def test_each_change_of_shared_lua_is_asked_about(visit, folder):
    text = f'local f = "{REAL}"\nfor y = 1, 2 do f = f .. "box[1," .. y * 2 .. ";2,1;red]" end\n'
    (lua := folder / "a.lua").write_text(f"{text}return f")
    page = visit(None, lua)
    page.click("#editing")
    click_at(page, *middle_of(page, "box"))
    page.keyboard.press("ArrowRight")
    page.get_by_role("button", name="Change it").click()
    holds(page, lua, "box[1.1,")
    page.click("#remove")
    expect(page.locator("#question-text")).to_be_visible()
    assert "box[1.1," in lua.read_text()


def test_the_panel_moves_an_element_into_a_container_and_follows_its_colour(visit, form):
    page = visit(f"{REAL}container[1,1]label[0,0;\x1b(T@m)Hi\x1bE]container_end[]box[3,3;1,1;red]")
    page.click("#editing")
    click_at(page, *middle_of(page, "red"))
    expect(swatch := page.get_by_label("Choose a colour")).to_have_value("#ff0000")
    (color := page.get_by_label("color", exact=True)).fill("#00f8")
    color.press("Enter")
    expect(swatch).to_have_value("#0000ff")
    page.get_by_label("inside").select_option(label="container[1,1]")
    holds(page, form, "box[2,2;1,1;#00f8]container_end[]")
    page.get_by_label("inside").select_option(label="a new container")
    holds(page, form, "container[0,0]box[2,2;1,1;#00f8]container_end[]container_end[]")
    expect(page.locator("#elements")).to_contain_text("label[0,0;Hi]")


def test_a_parameters_name_is_not_broken_inside_a_word(visit):
    page = visit(f"{REAL}scrollbar[1,1;1,3;vertical;bar;0]")
    page.click("#editing")
    click_at(page, *middle_of(page, "scrollbar"))
    name = page.locator("#inputs span", has_text="orientation")
    assert name.evaluate("(n) => n.offsetHeight < 20 && n.scrollWidth <= n.clientWidth")
