"""The Problems tab and the banner. Over HTTP."""

import pytest
from preview_tab import Tab

import formspec_anim

HEAD = "formspec_version[6]size[6,4]"
FILES = {
    "a branch that does not run": (
        f'local fs = "{HEAD}"\nif core.settings:get_bool("admin") then\n'
        '\tfs = fs .. "buton[0.5,1;2,1;wipe;Wipe]"\nend\nreturn fs\n',
        ["unknown-element"],
    ),
    "an ignore comment": (
        f'return "{HEAD}" ..\n\t-- formspec-anim: ignore missing-texture\n'
        '\t"image[0.5,0.5;1,1;dirt.png]"\n',
        [],
    ),
    "one fault in two forms": (
        "".join(f'core.show_formspec("me", "m:{n}", "{HEAD}buton[0,{n};2,1;x;X]")\n' for n in "12"),
        ["unknown-element"] * 2,
    ),
}


def listed(tab):
    entries = tab.parts["form"]["diagnostics"]
    return sorted((it["code"], it["line"], it["column"], it["message"]) for it in entries)


def checked(path):
    return sorted((it.code, it.line, it.column, it.message) for it in formspec_anim.check(path))


@pytest.mark.parametrize("name", FILES)
def test_a_lua_file_has_the_problems_that_check_finds(serve, folder, name):
    pytest.importorskip("lupa")
    (lua := folder / "a.lua").write_text(FILES[name][0])
    assert listed(tab := Tab(serve(lua))) == checked(lua)
    assert ([each[0] for each in listed(tab)], tab.parts["form"]["seen"]) == (FILES[name][1], [])


def test_a_played_mod_has_them_too_and_they_lead_to_their_elements(serve, toy):
    (lua := toy / "init.lua").write_text(lua.read_text().replace("textlist[", "textlst["))
    tab = Tab(serve(toy), file=":play")
    assert listed(tab) == checked(toy)
    tab.call("/play", action="do", kind="command", name="/toy")
    assert listed(tab) == checked(toy)
    first = tab.parts["form"]["diagnostics"][0]
    assert (first["code"], first["element"]) == ("unknown-element", tab.number("textlst"))
    (toy / "formspec-anim.toml").write_text('[lint]\nignore = ["unknown-element"]\n')
    tab.until(lambda: "unknown-element" not in str(tab.parts["form"]))


@pytest.mark.parametrize("typed", ["image[0,0;4,", "ima", "image[", "button[1,1;2,1;go;G"])
def test_a_half_typed_element_keeps_the_last_good_picture(serve, form, typed):
    form.write_text(f"{HEAD}\n\nimage[0,0;6,4;lamp_1.png]")
    before = (tab := Tab(serve(form))).picture.tobytes()
    form.write_text(f"{HEAD}\n{typed}\nimage[0,0;6,4;lamp_1.png]")
    tab.until(lambda: tab.parts["error"])
    assert f"a.formspec:2: `{typed}` is not finished" in tab.parts["error"]
    assert tab.picture.tobytes() == before


def test_the_banner_has_the_line_of_the_lua(serve, folder):
    pytest.importorskip("lupa")
    (lua := folder / "a.lua").write_text(text := f'\n\n\nreturn "{HEAD}" ..\n\t"box[0,0;1,1;red]"')
    tab = Tab(serve(lua))
    lua.write_text(text.replace("red]", "re"))
    tab.until(lambda: tab.parts["error"])
    assert "a.lua:5: the form ends in the middle" in tab.parts["error"]
