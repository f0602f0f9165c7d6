import pytest

from formspec_anim.lua.origins import Origins

LUA = """\
local X = 1.5
local function button(y, name)
\treturn ("button[%s,%s;2,1;%s;Go]"):format(X, y, name)
end
function form(rows, title)
\tlocal fs = {"size[8,5]", 'label[0.25,1;é\\t' .. title .. "]", button(3, "a"), button(4, "b")}
\tfor i = 1, rows do
\t\tfs[#fs + 1] = "box[0," .. i * 2 .. ";7,0.5;red]"
\tend
\treturn table.concat(fs) .. other.background .. [[
image[6,6;1,1;a.png] ]]
end
"""
FORM = (
    "size[8,5]label[0.25,1;é\tHi]button[1.5,3;2,1;a;Go]button[1.5,4;2,1;b;Go]"
    "box[0,2;7,0.5;red]box[0,4;7,0.5;red]bgcolor[blue]image[6,6;1,1;a.png] "
)


@pytest.fixture(params=["\n", "\r\n"])
def find(request, tmp_path):
    (file := tmp_path / "init.lua").write_bytes(LUA.replace("\n", request.param).encode())

    def written(before, text):
        start = FORM.index(before + text) + len(before)
        found = Origins(FORM, [tmp_path], (file, 1)).written(start, start + len(text))
        return found.file.text[found.start : found.end], found.place.line, *found[3:6]

    return written


@pytest.mark.parametrize(
    ("before", "text", "expected"),
    [
        ("label[", "0.25", ("0.25", 6, "quoted", 1, False)),
        ("é", "\t", ("\\t", 6, "quoted", 1, False)),
        ("\t", "Hi", ("title", 6, "computed", 1, False)),
        ("button[1.5,", "4", ("4", 6, "number", 1, False)),
        ("button[", "1.5", ("1.5", 1, "number", 2, False)),
        ("3;", "2", ("2", 3, "quoted", 2, False)),
        ("box[0,", "4", ("i * 2", 8, "computed", 1, True)),
        ("4;", "7", ("7", 8, "quoted", 2, True)),
        ("", "bgcolor", ("other.background", 10, "computed", 1, False)),
        ("image[6,", "6", ("6", 11, "long", 1, False)),
    ],
)
def test_a_stretch_of_the_form_is_found_in_the_lua(find, before, text, expected):
    assert find(before, text) == expected


def test_what_no_literal_explains_is_put_on_the_line_that_sent_it(tmp_path):
    (file := tmp_path / "init.lua").write_text("\n  send(form)\n")
    assert Origins("size[1,1]", [file], (file, 2))(3)[:3] == (str(file), 2, 3)


@pytest.mark.parametrize(("other", "is_sure"), [("label[1,1;a]", False), ("label[1,1;b]", True)])
def test_a_place_is_sure_unless_another_would_do_as_well(tmp_path, other, is_sure):
    (file := tmp_path / "init.lua").write_text(f'x = "label[1,1;a]"\ny = "{other}"')
    assert Origins("label[1,1;a]", [file], (file, 1)).written(6, 7).is_sure == is_sure
