"""Where the keys go, in Chromium. None in Use may change a file."""

from browsing import HEAD, click_at, eventually, expect, looks_like, says, settle

FIELD = (540, 260, 200, 40)


def with_field(text):
    return f"{HEAD}field[0,0;4,1;name;;{text}]button[0,2;1,1;b;]"


def test_a_field_that_has_the_focus_gets_the_keys_also_after_a_reload(visit, form):
    page, downloads = visit(with_field("")), []
    page.on("download", downloads.append)
    page.keyboard.type("play")
    page.keyboard.press("Escape")
    settle(page)
    page.reload()
    page.click("#tab-elements")
    page.keyboard.type("er\n")
    page.keyboard.press("Escape")
    looks_like(page, with_field("player"), FIELD)
    assert (form.read_text(), downloads) == (with_field(""), [])


def test_no_key_in_use_changes_the_file(visit, form):
    page = visit(text := f"{HEAD}box[0,0;1,1;red]")
    page.keyboard.press("Control+e")
    page.keyboard.press("Control+a")
    page.keyboard.press("ArrowRight")
    eventually(page, form.read_text, text := text.replace("[0,0", "[0.1,0"))
    page.keyboard.press("Control+e")
    page.keyboard.type("a\nea\nia\n")
    for key in "Control+z", "Control+d", "Delete", "ArrowRight", "PageUp":
        page.keyboard.press(key)
    settle(page)
    expect(page.locator("#using")).to_have_attribute("aria-pressed", "true")
    assert form.read_text() == text


def test_the_selections_panel_takes_keys_only_after_a_click_has_led_to_edit(visit, form):
    page = visit(text := f"{HEAD}box[0,0;1,1;red]")
    page.click("#tab-elements")
    page.click("#elements li:has-text('box')")
    (color := page.get_by_label("color", exact=True)).focus()
    page.keyboard.type("x\n")
    expect(color).to_have_value("red")
    color.click()
    expect(page.locator("#editing")).to_have_attribute("aria-pressed", "true")
    page.keyboard.press("Control+a")
    page.keyboard.type("blue\n")
    eventually(page, form.read_text, text.replace("red", "blue"))


def test_pasted_tabs_and_line_ends_are_text(visit, toy):
    page = visit(None, toy, mods=[toy])
    page.click("#things li:has-text('/toy')")
    page.keyboard.type("pa")  # before the form has come
    expect(page.locator("#typing")).to_be_visible()
    page.evaluate("navigator.clipboard.writeText('1\\t2\\r\\n3')")
    page.keyboard.press("Control+v")
    page.keyboard.press("Enter")
    says(page, "#sent", 'note = "pa1\\t23"')


def test_keys_that_wait_for_a_slow_answer_are_not_run_in_edit(visit, form):
    page, held = visit(text := f"{HEAD}box[0,0;4,4;red]"), []
    page.click("#tab-elements")
    page.click("#elements li:has-text('box')")
    settle(page)
    page.route("**/sync", lambda route: held.append(route))
    click_at(page, 640, 360)
    page.keyboard.press("Backspace")
    page.keyboard.press("Control+e")
    eventually(page, lambda: len(held), 1)
    page.unroute("**/sync")  # which lets the request go
    for _ in range(2):  # an edit would follow the first
        settle(page)
    assert form.read_text() == text
