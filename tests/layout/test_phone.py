"""`--window phone` has Android's settings."""

import formspec_anim


def drawn(form, **options):
    return formspec_anim.render(form, full_window=True, **options).tobytes()


def test_the_font_is_14_unless_it_is_set():
    form = "size[4,2]label[0,0;Hello]"
    usual, small, large = (drawn(form, window="phone", font_size=size) for size in (None, 14, 16))
    assert usual == small != large


def test_a_fixed_size_is_ignored():
    assert drawn("size[20,12,true]", window="phone") == drawn("size[20,12]", window="phone")
    assert drawn("size[20,12,true]", window="1080p") != drawn("size[20,12]", window="1080p")
