"""An error about a file has that file and its line as fields."""

import pickle
from pathlib import Path

import pytest

import formspec_anim
from formspec_anim import FormspecError

HEADER = b'{"format": "formspec-anim recording", "version": 1}\n'


@pytest.mark.parametrize(
    ("name", "data", "line"),
    [
        ("absent.formspec", None, 0),
        ("latin.formspec", b"size[2,2]\nlabel[0,0;caf\xe9]", 2),
        ("pasted.formspec", b'"size[2,2]" ..\nrest', 2),
        ("headless.recording", b"{}", 0),
        ("empty.recording", HEADER, 0),
        ("cut.recording", HEADER + b"{\n", 2),
        ("scene.recording", HEADER + b'{"time": 0, "formspec": "", "scene": {"items": 1}}\n', 0),
        ("typo.story", b"show typo.story\nshwo a.formspec", 1),
        ("failing.lua", b'\nerror("no")', 2),
        ("silent.lua", b"local a = 1", 0),
    ],
)
def test_an_error_has_the_place_that_it_names(tmp_path, name, data, line):
    file = tmp_path / name
    if data is not None:
        file.write_bytes(data)
    with pytest.raises(FormspecError) as caught:
        formspec_anim.render(file)
    error = pickle.loads(pickle.dumps(caught.value))  # as from a worker process
    assert (error.filename, error.lineno) == (str(file), line)
    assert error.naming(file) == error.naming(tmp_path) == str(error)


def test_a_name_that_the_message_has_by_chance_is_still_put_first():
    assert FormspecError("the form is too big").naming(Path("form")) == "form: the form is too big"
