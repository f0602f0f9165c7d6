"""Hover, completion, signature help and going to a definition."""

import base64
import io
import re

import pytest
from editor_client import applied, text_in
from in_process import write
from PIL import Image, ImageChops

pytest.importorskip("pygls")

YELLOW = 255, 214, 10, 255
MOD = """local function form(page, title)
	local fs = {"formspec_version[6]size[8,4]", "label[0.5,0.5;" .. title .. "]"}
	fs[#fs + 1] = "box[0,2;4,2;#00f]image[6,0;2,1;oven_fire.png]"
	if page == 2 then fs[#fs + 1] = "button[4,2;4,2;start;Start]" end
	for n = 1, #page do fs[#fs + 1] = "checkbox[1,1;row_" .. n .. ";Row]" end
	return table.concat(fs)
end
core.register_on_player_receive_fields(function(player, name, fields)
	if fields.start or fields["row_1"] then
		core.show_formspec("a", "oven:b", form(pages[name], titles[name]))
	end
end)
core.show_formspec("a", "oven:c", "formspec_version[6]size[4,4]button_exit[1,1;2,1;bye;Bye]")
"""


def pointing(word, text=MOD):
    return text.replace(word.replace("|", ""), word, 1)


def hovered(editor, file, text):
    shown = editor.at("hover", file, text)["contents"]["value"]
    data = re.search(r"base64,(.*)\)", shown)
    return shown, data and Image.open(io.BytesIO(base64.b64decode(data[1]))).convert("RGBA")


def marked_part(picture):
    """In tenths of the picture."""
    unlike = ImageChops.difference(picture, Image.new("RGBA", picture.size, YELLOW)).convert("L")
    box = unlike.point(lambda level: level == 0).getbbox()
    return [round(10 * at / size) for at, size in zip(box, picture.size * 2, strict=True)]


@pytest.mark.parametrize(("word", "part"), [("bo|x[", [0, 5, 5, 10]), ("St|art]", [5, 5, 10, 10])])
def test_the_form_is_shown_with_the_element_marked(editor, lua, word, part):
    _, picture = hovered(editor, lua, pointing(word))
    assert marked_part(picture) == part
    assert picture.getpixel((picture.width // 4, picture.height * 3 // 4))[2] > 100


def test_a_part_for_a_mod_that_is_not_installed_is_shown(editor, lua):
    text = pointing("bu|tton[").replace("page == 2", 'core.get_modpath("absent")')
    assert marked_part(hovered(editor, lua, text)[1]) == [5, 5, 10, 10]


def test_the_parameters_are_named(editor, lua):
    shown, _ = hovered(editor, lua, pointing("la|bel["))
    assert "`label[pos;text]`" in shown
    assert shown.startswith("pos `0.5,0.5`, text `{title}`\n")


def test_a_value_stays_text(editor, lua):
    shown, _ = hovered(editor, lua, pointing("bu|tton[").replace("Start]", "` <b>\\n#]"))
    assert ", label `` ` <b>␊# ``\n" in shown


def test_a_texture_is_shown(editor, lua):
    shown, picture = hovered(editor, lua, pointing("oven_f|ire"))
    assert "16 x 8" in shown
    assert picture.getcolors() == [(256 * 128, (255, 0, 0, 255))]


def test_a_forms_own_file_is_shown(editor, lua):
    text = "formspec_version[6]size[8,4]\r\nbo|x[4,0;4,2;#00f]"
    assert marked_part(hovered(editor, lua.with_name("a.formspec"), text)[1]) == [5, 0, 10, 5]


def test_a_half_typed_line_does_not_stop_the_hover(editor, lua):
    editor.type(lua, MOD)
    assert hovered(editor, lua, "if\n" + pointing("bo|x["))[1]


def offered(editor, file, text):
    return {each["label"] for each in editor.at("completion", file, text)}


@pytest.mark.parametrize(
    ("text", "word", "not_word"),
    [
        ('local f = "size[8,4]but|"', "button", "bgimg"),
        ('local f = "size[8,4]" ..\n\t"|', "button", "oven_fire.png"),
        ('fs = {"size[8,4]"}\ntable.insert(fs, "la|")', "label", "true"),
        ('x = {"size[8,4]", F(S("a")), "|"}', "label", "true"),
        ('local formspec = "formspec_v|', "formspec_version", "true"),
        ("local f = [[\n\tsize[8,4]\n\tim|\n]]", "image", "true"),
        ('x = "image[1,1;1,1;ov|', "oven_fire.png", "button"),
        ('x = "image[" .. f("a;b") .. ",1;1,1;a.png^|]"', "oven_fire.png", "button"),
        ('x = "style[ok;bgimg=|]"', "oven_fire.png", "bgimg"),
        ('x = "style[ok;border=false;bg|]"', "bgcolor", "oven_fire.png"),
        ('x = "style_type[list;|]"', "spacing", "bgimg"),
        ('x = "checkbox[1,1;a;b\\\\;c;|]"', "true", "button"),
    ],
)
def test_what_fits_is_offered_in_a_form(editor, lua, text, word, not_word):
    assert {word, not_word} & offered(editor, lua, text) == {word}


def test_a_completion_replaces_the_word_so_far(editor, lua):
    items = editor.at("completion", lua, text := 'x = "label[1,1;😀]image[1,1;1,1;oven_fire.p|]"')
    (edit,) = (each["textEdit"] for each in items if each["label"] == "oven_fire.png")
    assert applied(text.replace("|", ""), [edit]) == text.replace("|", "ng")


@pytest.mark.parametrize(
    "text",
    [
        pointing('"oven:|c"'),
        pointing("table.|concat"),
        pointing("pages[|name]"),
        MOD + "-- size[8,4]but|",
        MOD + 'print("he|llo")',
        MOD + 'local node = {tiles = {"oven_fi|re.png"}}',
        'local message = "see list|"',
    ],
    ids=range(7),
)
def test_it_is_silent_outside_forms(editor, lua, text):
    for method in "hover", "completion", "signatureHelp", "definition", "codeAction":
        assert not editor.at(method, lua, text), method


@pytest.mark.parametrize(
    ("text", "label", "active"),
    [
        ('x = "button[1,1;" .. w .. ",1;|', "button[pos;size;name;label]", "name"),
        ('x = "field[query;|]"', "field[name;label;default;unused?]", "label"),
        ('x = ("field[%f,1;2,1;|]"):format(x)', "field[pos;size;name;label;default]", "name"),
        ('x = "style[a;b=c;|', "style[selectors;properties...]", "properties..."),
    ],
)
def test_the_signature_follows_the_cursor(editor, lua, text, label, active):
    shown = editor.at("signatureHelp", lua, text)
    first = shown["signatures"][0]
    assert first["label"] == label
    assert label[slice(*first["parameters"][shown["activeParameter"]]["label"])] == active


def test_fields_are_those_of_the_handlers_form(editor, lua):
    editor.type(lua, MOD)
    names = offered(editor, lua, MOD.replace("\tend\nend)", "\tend\n\tif fields.|\nend)"))
    assert names == {"start", "quit", "key_enter_field"}
    assert "bye" in offered(editor, lua, MOD + "function other(fields)\n\tif fields.|")


@pytest.mark.parametrize(
    ("word", "line", "target"),
    [("fields.st|art", 3, "start"), ("butt|on[", 8, "start"), ('"row|_1', 4, "row_")],
)
def test_a_field_leads_to_its_element_and_back(editor, lua, word, line, target):
    (found,) = editor.at("definition", lua, pointing(word))
    assert (found["range"]["start"]["line"], text_in(MOD, found["range"])) == (line, target)


def test_a_definition_may_be_in_a_file_that_is_not_open(editor, lua):
    forms = write(lua.with_name("forms.lua"), MOD)
    (found,) = editor.at("definition", lua, "function on(fields) return fields.b|ye end")
    assert (found["uri"], text_in(MOD, found["range"])) == (forms.as_uri(), "bye")
