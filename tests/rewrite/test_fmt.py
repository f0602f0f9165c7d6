import codecs
import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from in_process import run, write

import formspec_anim
from formspec_anim.film.rewrite.tidy import tidy

PARTS = [
    *(
        "formspec_version[6]",
        "size[3,3]",
        "position[0.2,0.2]",
        "no_prepend[]",
        "label[0,1; a\n b ]",
    ),
    *("real_coordinates[true]", "container[1,1]", "container_end[]", "box[0,0;1,1;red]"),
    *("image[0,0;1,1;blank.png", "label[1,1;x\\]", "size [2,2]", "]", "[", "\\", " ", "\n", "\t"),
    *("junk", "\xa0", "\u2028", ";"),
]


@given(st.lists(st.sampled_from(PARTS), max_size=9).map("".join), st.booleans())
def test_no_picture_changes_and_a_second_run_changes_nothing(text, minify):
    def picture(form):
        return formspec_anim.render(
            form, window="160x120", full_window=True, prepend="bgcolor[red]"
        )

    tidied = tidy(text, minify=minify)
    assert picture(tidied) == picture(text)
    assert tidy(tidied, minify=minify) == tidied


@pytest.mark.parametrize(
    ("text", "tidied"),
    [
        (
            "size[1,1] container[0,0]\n\nscroll_container[0,0;1,1;s;vertical]box[0,0;1,1;red]"
            "scroll_container_end[]container_end[]container_end[]",
            "size[1,1]\ncontainer[0,0]\n    scroll_container[0,0;1,1;s;vertical]\n"
            "        box[0,0;1,1;red]\n    scroll_container_end[]\ncontainer_end[]\n"
            "container_end[]\n",
        ),
        ("label[0,0; a\n\n  b ]", "label[0,0; a\n\n  b ]\n"),
        ("size[1,1]label[0,0;open ", "size[1,1]\nlabel[0,0;open "),
        ("size[1,1]oops label[0,0;a] rest ", "size[1,1]\noops label[0,0;a]\nrest\n"),
        ("formspec_version[6]]size[1,1]", "formspec_version[6]\n]\nsize[1,1]\n"),
        (" \n", ""),
    ],
)
def test_layout(text, tidied):
    assert run("fmt", "-", stdin=text).stdout == tidied


def test_check_then_write():
    form = write("forms/a.formspec", "size[1,1]box[0,0;1,1;red]")
    assert "would reformat" in run("fmt", "--check", "forms", status=1).stderr
    run("fmt", "--write", "forms")
    assert form.read_text() == "size[1,1]\nbox[0,0;1,1;red]\n"
    run("fmt", "--check", "forms")
    run("fmt", "--write", "--minify", form)
    assert form.read_text() == "size[1,1]box[0,0;1,1;red]\n"


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        *((b"", "utf-8"), (codecs.BOM_UTF8, "utf-8"), (b"", "utf-16-le")),
        *((codecs.BOM_UTF16_LE, "utf-16-le"), (codecs.BOM_UTF16_BE, "utf-16-be")),
    ],
)
def test_write_keeps_the_encoding_and_the_line_ends(mark, encoding, end):
    form = Path("a.formspec")
    form.write_bytes(mark + f"size[1,1]label[0,0;é{end}b]".encode(encoding))
    run("fmt", "--write", form)
    assert form.read_bytes() == mark + f"size[1,1]{end}label[0,0;é{end}b]{end}".encode(encoding)


@pytest.mark.parametrize("name", ["init.lua", "README.md"])
def test_write_leaves_other_files_alone_and_goes_on(name):
    other, form = write(name, "a[1] = b[2]"), write("z.formspec", "size[1,1]")
    run("fmt", "--write", other, form, status=2)
    assert (other.read_text(), form.read_text()) == ("a[1] = b[2]", "size[1,1]\n")


def test_parse_gives_values_and_spans():
    text = "size[2,2]\n label[0.1,1;é\\;]nope[]formspec_ast:centered_label[0,0;1,1;x] end"
    _, label, dropped, custom, stray = json.loads(run("parse", "-", stdin=text).stdout)["elements"]
    assert label["parameters"] == {"pos": [0.1, 1], "text": "é;"}
    assert text[label["start"] : label["end"]] == label["text"] == "label[0.1,1;é\\;]"
    assert [text[each["start"] : each["end"]] for each in label["arguments"]] == ["0.1,1", "é\\;"]
    assert dropped["parameters"] is None
    assert "not an element" in dropped["dropped"]
    assert [each["name"] for each in custom["expansion"]] == ["image_button"]
    assert (stray["name"], stray["text"]) == (None, "end")
