import codecs
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from in_process import run, write

import formspec_anim
from formspec_anim.base.source import Source
from formspec_anim.form.elements.registry import BUILT_IN, SHAPES
from formspec_anim.upgrade.numbers import PLACED
from formspec_anim.upgrade.paths import upgrading_environment
from formspec_anim.upgrade.plain import upgrade_text

ENVIRONMENT = upgrading_environment()
ELEMENTS = [
    *("button[{p};{s};b;Go]", "image_button[{p};{s};blank.png;i;Go]", "box[{p};{s};#f008]"),
    *("image[{p};{s};heart.png]", "image[{p};heart.png]", "background[{p};{s};heart.png]"),
    *("label[{p};One]", "label[{p};One\n\nThree]", "label[{p};\x1b(c@red)One\nTwo]"),
    *("field[{p};{s};f;Name;text]", "pwdfield[{p};{s};p;Word]", "textarea[{p};{s};t;Note;a b]"),
    *("checkbox[{p};c;Tick;true]", "dropdown[{p};2;d;a,b;1]", "dropdown[{p};{s};e;a,b;2]"),
    *("tabheader[{p};h;A,B;1]", "textlist[{p};{s};l;a,b]", "table[{p};{s};g;a,b;1]"),
    *("scrollbar[{p};{s};vertical;v;9]", "list[current_player;main;{p};3,4;]"),
    *("hypertext[{p};{s};y;<b>Hi</b>]", "background[3,-2;1,1;heart.png;true]"),
    "box[0,0;1,1;blue]real_coordinates[true]box[{p};{s};red]real_coordinates[false]",
]


def upgraded(text):
    return upgrade_text(Source(text), ENVIRONMENT)


def picture(text):
    image = formspec_anim.render(text, window="1080p")
    return image.size, image.tobytes()


def pairs(least, most):
    number = st.integers(least * 20, most * 20).map(lambda n: f"{n / 20:g}")
    return st.tuples(number, number).map(",".join)


@given(
    st.sampled_from(
        ["size[6,5]", "size[4.3,3.7,true]", "formspec_version[1]size[5,4;]no_prepend[]"]
    ),
    st.lists(
        st.builds(str.format, st.sampled_from(ELEMENTS), p=pairs(-1, 4), s=pairs(1, 3)), max_size=5
    ),
)
def test_no_pixel_changes_and_a_second_run_changes_nothing(header, elements):
    done = upgraded(text := header + "".join(elements))
    assert done.after.startswith("formspec_version[2]size[")
    assert picture(done.after) == picture(text)
    assert not upgraded(done.after).edits


def test_each_element_with_a_position_is_converted():
    names = {
        name
        for name in BUILT_IN
        for shape in SHAPES[name]
        if any(each.name == "pos" for each in shape.parameters)
    }
    assert names - PLACED == {"scroll_container"}  # which is real in both systems


def test_the_numbers_are_short_and_the_lines_stay():
    # At 1080p a slot is 64 pixels, a legacy step 80 by 73.8, the edge 24 and a button 50 high.
    before = "size[8,9]\n  list[context;a;0,1;8,4;]\n  button[1.5,0;2,1;ok;OK]\n"
    assert upgraded(before).after == (
        "formspec_version[2]\n  size[10.5,11.24]\n  style_type[list;spacing=0.25,0.154]\n"
        "  list[context;a;0.38,1.53;8,4;]\n  button[2.25,0.49;2.25,0.79;ok;OK]\n"
    )


def test_a_prepend_that_spaces_the_lists_goes_on_doing_so():
    scene = ENVIRONMENT.scene._replace(prepend="style_type[list;spacing=0.1]")
    done = upgrade_text(
        Source("size[8,9]list[context;a;0,1;8,4;]"), ENVIRONMENT._replace(scene=scene)
    )
    assert done.after == "formspec_version[2]size[10.5,11.24]list[context;a;0.38,1.53;8,4;]"


@pytest.mark.parametrize(
    "text", ["formspec_version[6]size[5,5]", "size[5,5]real_coordinates[true]", "field[a;b;c]", ""]
)
def test_other_forms_are_not_touched(text):
    assert upgraded(text)[1:4] == (text, [], None)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("size[5,5]\nlabel[1,1;2,2;Hidden]", "would show it"),
        ("size[5,5]\nbox[1,1e30;2,2;red]", "too large"),
        ("box[1,1;2,2;red]\nsize[5,5]", "not at the start"),
        ("\nsize[5,14]tabheader[0,0;t;A,B;1]", "shrinks"),
        ("size[5,5]container[1,1]box[0,0;1,1;red]\nscroll_container[0,0;1,1;s;vertical]", "shares"),
    ],
)
def test_a_form_that_cannot_stay_the_same_is_left_with_its_line(text, cause):
    done = upgraded(text)
    assert (done.after, done.left.place.line) == (text, 2)
    assert cause in done.left.cause


def test_the_command_prints_a_diff_and_writes_only_when_asked(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    old = codecs.BOM_UTF8 + b"size[8,9]\r\nbox[0,0;1,1;red]\r\n"
    Path("a.formspec").write_bytes(old)
    write("b.formspec", "size[5,5]\nlabel[1,1;2,2;Hidden]")
    shown = run("upgrade", ".")
    assert "-box[0,0;1,1;red]\n+formspec_version[2]\n" in shown.stdout
    assert "b.formspec:2: the client drops" in shown.stderr
    assert "Can upgrade 1 of 2 legacy forms" in shown.stderr
    assert Path("a.formspec").read_bytes() == old
    run("upgrade", "a.formspec", "--write")
    new = b"formspec_version[2]\r\nsize[10.5,11.24]\r\nbox[0.38,0.38;1.25,1.15;red]\r\n"
    assert Path("a.formspec").read_bytes() == codecs.BOM_UTF8 + new
    assert "no form in legacy" in run("upgrade", "a.formspec").stderr
    assert "missing.lua" in run("upgrade", "missing.lua", status=2).stderr
