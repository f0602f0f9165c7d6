"""--client. The figures follow from each release's rules; reference/client_5.6 has screenshots."""

import pytest
from drawing import MEDIA, REAL, alike, codes, layout_of, solid
from in_process import run, write

import formspec_anim


@pytest.mark.parametrize(
    ("client", "window", "slot"),
    [
        *[("5.3", "1280x720", 48), ("5.4", "1280x720", 43), ("5.9.1", "1280x720", 43)],
        *[("5.10", "1280x720", 53), ("5.99", "1280x720", 53)],
        *[("5.4", "600x900", 54), ("5.5", "600x900", 36), ("5.3", "320x240", 28)],
    ],
)
def test_the_size_of_a_slot(client, window, slot):
    layout = layout_of("formspec_version[2]size[4,4]", client=client, window=window)
    assert layout.grid.units.slot == slot


@pytest.mark.parametrize(
    ("client", "written", "read"),
    [
        ("5.1", "animated_image[0,0;1,1;a;strip.png;4;100]", ""),
        ("5.5", "image[0,0;3,3;panel.png;4]", "image[0,0;3,3;panel.png]"),
        ("5.11", "label[1,1;3,1;Hi]", "label[1,1;3,1]"),
        ("5.3", "style_type[label;font=bold]label[1,1;Hi]", "label[1,1;Hi]"),
        ("5.1", "style[a,b;bgcolor=red]button[0,0;2,1;a;A]", "button[0,0;2,1;a;A]"),
        ("5.7", "image[0,0;1,1;brick.png^\\[screen:red]", "image[0,0;1,1;brick.png]"),
    ],
)
def test_what_a_client_lacks(client, written, read):
    assert not alike(written, read)
    assert alike(written, read, client=client)
    assert "newer-than-client" in codes(REAL + written, client=client)
    assert not alike(written, read), "the older client's textures must not be kept for the newest"


def test_an_unknown_element_ends_the_header():
    form = "formspec_version[4]size[4,4]padding[0,0]no_prepend[]"
    assert [layout_of(form, client=each).header.prepend for each in ("5.4", "5.5")] == [True, False]


def test_5_0_has_no_real_coordinates():
    assert [layout_of(REAL, client=each).grid.real for each in ("5.0", "5.1")] == [False, True]


def test_the_mod_dialect_is_drawn_as_the_mod_plays_it():
    form = "size[3,3]animated_image[0,0;1,1;dial:3,100]"
    film = formspec_anim.animate(form, media=MEDIA, client="5.1")
    assert len(film) == 3
    assert [(each.code, each.severity) for each in film.diagnostics] == [("mod-dialect", "note")]


def test_check_and_the_project_file(tmp_path):
    solid(tmp_path, "a.png", (0, 0, 0, 255))
    form = write(tmp_path / "a.formspec", REAL + "image[0,0;1,1;a.png^\\[screen:red]")
    found = formspec_anim.check(form, client="5.6")
    assert [each.code for each in found] == ["newer-than-client"]
    for config, width in ('[lint]\nclient = "5.6"', 530), ('client = "5.6"', 430):
        write(tmp_path / "formspec-anim.toml", config)
        assert formspec_anim.check(form) == found
        assert formspec_anim.render(form).width == width
    said = run("render", form, "-o", tmp_path / "b.png", "--client", "6", status=2).stderr
    assert "a version from 5.0 on" in said
