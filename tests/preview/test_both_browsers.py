"""The main things that the page does, in Chromium and in Firefox."""

import re
import shutil

import firefox
import pytest
from browsing import BLUE, HEAD, RED, drag, eventually, on_screen, rect_of, says, shows
from preview_tab import Tab


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def page(request, tmp_path_factory):
    if request.param == "chromium":
        yield request.getfixturevalue("context").new_page()
        return
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("firefox is not on PATH")
    with firefox.launched(program, tmp_path_factory.mktemp("profile")) as page:
        yield page


@pytest.fixture
def show(page, serve):
    def show(path, mode="#editing", **given):
        page.goto((server := serve(path, **given)).url)
        script = "() => 'time' in document.getElementById('picture').dataset"
        eventually(page, lambda: page.evaluate(script), True)
        page.click(mode)
        page.twin = Tab(server)  # tells where the elements are

    yield show
    page.goto("about:blank")


def grab(page, text):
    page.twin.sync()
    left, top, right, bottom = page.twin.box(text)
    return on_screen(page, (left + right) // 2, (top + bottom) // 2)


@pytest.mark.parametrize("head", ["formspec_version[6]size[8,6]", "size[8,6]"])
def test_an_element_lands_where_it_is_dropped(page, show, form, head):
    form.write_text(f"{head}field[1,1;3,1;a;;]container[1,2]button[1,1;2,1;b;B]container_end[]")
    show(form)
    for text, x, y in ("field", 37, -19), ("button", -41, 58):
        start, before, saved = grab(page, text), page.twin.box(text), form.read_text()
        drag(page, start, x, y)
        eventually(page, lambda: form.read_text() != saved, True)  # noqa: B023
        says(page, "#elements", re.search(rf"{text}.*?\]", form.read_text())[0])
        page.twin.sync()
        wanted = [edge + shift for edge, shift in zip(before, (x, y, x, y), strict=True)]
        assert page.twin.box(text) == pytest.approx(wanted, abs=1)
        assert rect_of(page, ".selected")[:2] == pytest.approx(on_screen(page, *wanted[:2]), abs=1)


def test_an_edit_to_lua_is_undone_to_the_same_bytes(page, show, folder):
    pytest.importorskip("lupa")
    before = f'-- é\r\nreturn "{HEAD}" ..\r\n\t"box[1,1;1,1;#ff0000ff]"\r\n'.encode()
    (lua := folder / "a.lua").write_bytes(before)
    show(lua)
    drag(page, grab(page, "box"), 27, 26, free=False)
    eventually(page, lua.read_bytes, before.replace(b"[1,1;", b"[1.5,1.5;"))
    shows(page, RED)
    eventually(page, lambda: page.evaluate("() => document.getElementById('undo').disabled"), False)
    page.keyboard.press("Control+z")
    eventually(page, lua.read_bytes, before)


def test_a_save_during_a_drag_wins(page, show, form):
    form.write_text(f"{HEAD}box[0,0;1,1;red]")
    show(form)
    drag(page, grab(page, "box"), 30, 30, drop=False)
    says(page, "#dragged", "box[0.57,0.57;")
    form.write_text(theirs := f"{HEAD}box[0,0;4,4;#0000ffff]")
    shows(page, BLUE)
    page.mouse.up()
    says(page, "#toast", "has changed meanwhile")
    assert form.read_text() == theirs


def test_a_played_click_reaches_the_mod_and_is_replayed_after_a_save(page, show, toy):
    show(toy, "#using", mods=[toy])
    says(page, "#things-1", "/toy")
    page.click("#things-1")
    says(page, "#elements", "label[0.5,0.5;Hello]")
    page.mouse.click(*grab(page, "field["))
    page.keyboard.type("red")
    eventually(page, lambda: rect_of(page, "#typing")[2] > 0, True)
    page.mouse.click(*grab(page, ";go;"))
    says(page, "#sent", 'note = "red"')
    says(page, "#elements", "label[0.5,0.5;Heard red]")
    (lua := toy / "init.lua").write_text(lua.read_text().replace("Heard", "Got"))
    says(page, "#elements", "label[0.5,0.5;Got red]")
    page.mouse.click(*grab(page, ";fail;"))
    says(page, "#banner", "init.lua:17")
