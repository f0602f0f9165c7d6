"""Sketches of a mod with no server, and the upgrade of a legacy form."""

from base64 import b64decode
from io import BytesIO

import pytest
from browsing import eventually, expect, says
from PIL import Image
from preview_tab import Tab

import formspec_anim

FORMS = """\
core.register_chatcommand("shop", {func = function(name)
\tcore.show_formspec(name, "shop:form", "size[6,4]" ..
\t\t"label[0,0;Hello " .. core.formspec_escape(name) .. "]" ..
\t\t"button_exit[1,2;2,1;bye;Bye]")
end})
"""


@pytest.fixture
def shop(tmp_path, monkeypatch):
    monkeypatch.setattr("formspec_anim.preview.workspace.has_server", lambda: False)
    (mod := tmp_path / "shop").mkdir()
    (mod / "mod.conf").write_text("name = shop\ndepends = default\n")
    (mod / "init.lua").write_text('dofile(core.get_modpath("shop") .. "/forms.lua")\n')
    (mod / "forms.lua").write_text(FORMS)
    return mod


def test_with_no_server_a_mod_opens_on_a_sketch_that_can_be_edited(serve, shop):
    tab = Tab(serve(shop))
    assert tab.parts["place"]["file"] == ":sketch:forms"
    tab.edit("nudge", ";bye;", x=1, y=0, resizing=False, step=1)
    assert (shop / "forms.lua").read_text() == FORMS.replace("[1,2;", "[2,2;")
    assert tab.number("button_exit[2,2;")
    (shop / "forms.lua").write_text(FORMS + "end")
    tab.until(lambda: "forms.lua:6" in tab.parts["error"])
    assert tab.call("/sketches")[0]["place"] == "forms.lua:2"


def test_a_sketch_is_marked_and_is_upgraded_after_a_look_at_the_change(visit, shop):
    page, lua = visit(None, shop), shop / "forms.lua"
    expect(page.locator("#files li[aria-selected]")).to_have_text("forms.lua:2sketch")
    says(page, "#sketched", "A sketch, read from forms.lua:2")
    page.click("#upgrade")
    says(page, ".changes", "formspec_version[")
    says(page, ".changes", "button_exit[1,2;2,1;bye;Bye]")
    expect(page.locator(".pictures canvas")).to_have_count(2)
    assert lua.read_text() == FORMS
    page.click("#agree")
    expect(page.locator("#upgrade")).to_be_hidden()
    assert "formspec_version[" in lua.read_text()
    page.click("#editing")
    page.click("#undo")
    eventually(page, lua.read_text, FORMS)


def test_an_upgrade_keeps_the_picture_and_yields_to_a_save(serve, form):
    form.write_text("size[4,4]\nbox[1,1;2,2;red]\n")
    tab = Tab(serve(form), settings={"window": "1080p"})
    old, box = tab.call("/upgrade"), tab.box("box")
    assert [row[1] for row in old["files"][0]["rows"]] == ["", "size[4,4]", "box[1,1;2,2;red]"]
    form.write_text(theirs := "size[4,4]\nbox[1,1;2,2;blue]\n")
    tab.until(lambda: "blue" in str(tab.parts["form"]))
    assert "changed meanwhile" in tab.call("/upgrade", 409, stamp=old["stamp"])
    assert form.read_text() == theirs
    tab.call("/upgrade", stamp=tab.call("/upgrade")["stamp"])
    assert not tab.parts["form"]["legacy"]
    assert tab.box("box") == pytest.approx(box, abs=1)


def test_the_offer_has_the_pictures_before_and_after(serve, form):
    form.write_text("size[4,4]\nbutton[1,1;2,1;go;Go]\n")
    tab, wanted = Tab(serve(form)), [formspec_anim.render(form)]
    offer = tab.call("/upgrade")
    tab.call("/upgrade", stamp=offer["stamp"])
    wanted.append(formspec_anim.render(form))
    shown = [Image.open(BytesIO(b64decode(each))) for each in offer["pictures"][0]]
    assert [each.tobytes() for each in shown] == [each.tobytes() for each in wanted]


def test_an_upgrade_of_the_last_good_picture_does_not_replace_a_save(serve, form):
    form.write_text("size[4,4]\nbox[1,1;2,2;red]\n")
    tab = Tab(serve(form))
    stamp = tab.call("/upgrade")["stamp"]
    form.write_text(theirs := "size[4,4]\nbox[1,1;2,2;red]\nlabel[0,0;Half typ")
    tab.until(lambda: tab.parts["error"])
    assert "changed meanwhile" in tab.call("/upgrade", 409, stamp=stamp)
    assert form.read_text() == theirs
