import pytest

from formspec_anim.base.errors import FormspecError
from formspec_anim.playing.animations.editing import delete_entry, save_entry
from formspec_anim.playing.animations.library import library_path, load_library
from formspec_anim.playing.animations.performance import resolve
from formspec_anim.playing.animations.reference import normalize

TEXT = """\
# My animations.
[sequences.spin]
texture = "gear"  # by Sam
frames = 4
durations = [100]

# Plays once.
[sequences.wake]
texture = "wake"
frames = 2
durations = [100, 300]
oneshot = true

# Has an activity's name.
[sequences.work]
texture = "hammer"
frames = 3
durations = [200]
oneshot = true
speed = 2

# Picks one.
[activities.work]
pool = ["spin", "work"]
intro = "wake"
"""


@pytest.fixture
def path(tmp_path):
    (path := tmp_path / "animations.toml").write_text(TEXT)
    return path


def played(path, value):
    return resolve(normalize(value).complete(), load_library(path))


@pytest.mark.parametrize(
    ("value", "intro", "main", "gesture"),
    [
        ("spin", None, "gear", False),
        ("work", "wake", "gear", False),
        ("seq:work", None, "hammer", False),
        ("ges:work", "wake", "gear", True),
        ("ges:seq:work", None, "hammer", True),
        ("seq:ges:work", None, "hammer", True),
        ({"activity": "work", "seed": 1}, "wake", "hammer", False),
        ({"activity": "ges:work", "seed": 2, "skip_intro": True}, None, "gear", True),
        ("other:2,50", None, "other", False),
    ],
)
def test_resolution(path, value, intro, main, gesture):
    performance = played(path, value)
    assert (performance.intro and performance.intro.clip.texture) == intro
    assert (performance.main.clip.texture, performance.gesture) == (main, gesture)


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ("spn", "no animation named `spn`; did you mean `spin`"),
        ("seq:rest", "no sequence named `rest`"),
        ({"activity": "spin"}, "no activity named `spin`"),
    ],
)
def test_unknown_names(path, value, message):
    with pytest.raises(FormspecError, match=message):
        played(path, value)


@pytest.mark.parametrize(
    ("value", "length"),
    [
        ("spin", None),
        ("work", None),
        ("wake", 400),
        ({"name": "wake", "speed": 4}, 100),
        ({"name": "seq:work", "speed": 0.5}, 600),
        ({"name": "work", "seed": 1}, 700),
        ({"name": "spin", "duration": 1.5, "speed": 2}, 1500),
    ],
)
def test_length(path, value, length):
    assert played(path, value).length == length


def test_saving_keeps_every_comment(path):
    notes = save_entry(path, "spin", {"texture": "gear", "frames": 6, "durations": 100, "speed": 9})
    save_entry(path, "é.new", {"texture": "n", "frames": 1, "durations": 9, "props": ["hat.png"]})
    save_entry(path, "idle", {"pool": ["é.new"]})
    library = load_library(path)
    assert library.sequences["spin"] == normalize("gear:6,100").reference | {"speed": 4}
    assert library.sequences["é.new"]["props"] == [{"texture": "hat.png"}]
    assert library.activities["idle"].pool == ("é.new",)
    assert "clamped" in notes[0]
    assert "\n\n# Picks one.\n[activities.work]" in path.read_text()
    assert all(line in path.read_text() for line in TEXT.splitlines() if "#" in line)


def test_deleting_keeps_the_comments_of_other_entries(path):
    delete_entry(path, "work")
    assert "work" in load_library(path).sequences
    delete_entry(path, "wake")
    assert list(load_library(path).sequences) == ["spin", "work"]
    assert "# Has an activity's name.\n[sequences.work]" in path.read_text()
    delete_entry(path, "spin")
    delete_entry(path, "seq:work")
    assert load_library(path).sequences == {}
    assert path.read_text().startswith("# My animations.")


def test_deleting_takes_the_entrys_own_comment(path):
    second = '# Second\n[sequences.b]\ntexture = "b"\nframes = 2\ndurations = 50\n'
    path.write_text(
        f"version = 1\n\n{second.replace('Second', 'First').replace('.b', '.a')}\n{second}"
    )
    delete_entry(path, "a")
    assert path.read_text() == f"version = 1\n\n{second}"


def test_saving_among_dotted_keys_loses_none_of_them(path):
    path.write_text('sequences.a = "a:2,50"\nsequences.c = "c:2,50"\nversion = 1\n')
    for name in "ab":
        save_entry(path, name, "z:3,50")
    assert sorted(load_library(path).sequences) == ["a", "b", "c"]


def test_a_file_keeps_its_encoding_and_line_ends(path):
    path.write_bytes(TEXT.replace("\n", "\r\n").encode("utf-16"))
    save_entry(path, "more", "m:2,50")
    text = path.read_bytes().decode("utf-16")
    assert "[sequences.more]" in text
    assert text.count("\n") == text.count("\r\n")


@pytest.mark.parametrize(
    "text",
    [
        'sequences = { a = "a:2,50" }\n',
        '[sequences]\na = "a:2,50"\n',
        'sequences.a.texture = "a"\nsequences.a.frames = 2\nsequences.a.durations = [50]\n',
        'sequences.a = { texture = "a", frames = 2, durations = [50] }\n',
        '[sequences.a]\ntexture = "a"\nframes = 2\ndurations = 50\n'
        '[[sequences.a.props]]\ntexture = "p"\n',
    ],
)
def test_other_spellings_can_be_edited(path, text):
    path.write_text(text)
    save_entry(path, "b", "b:2,50")
    save_entry(path, "a", "c:2,50")
    assert load_library(path).sequences == {
        "a": normalize("c:2,50").reference,
        "b": normalize("b:2,50").reference,
    }
    delete_entry(path, "a")
    assert list(load_library(path).sequences) == ["b"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda path: save_entry(path, "a", "gear:8"), "incomplete"),
        (lambda path: save_entry(path, "a", "spin"), "a sequence is a clip"),
        (lambda path: save_entry(path, "seq:a", "g:2,50"), "cannot be a name"),
        (lambda path: save_entry(path, "a" * 65, "g:2,50"), "64 bytes"),
        (lambda path: save_entry(path, "a", {"pool": ["spn"]}), "did you mean `spin`"),
        (lambda path: save_entry(path, "a", {"pool": []}), "at least one"),
        (lambda path: delete_entry(path, "wake"), "the activity `work` uses `wake`"),
        (lambda path: delete_entry(path, "spn"), "did you mean `spin`"),
    ],
)
def test_a_refused_change_leaves_the_file_whole(path, change, message):
    with pytest.raises(FormspecError, match=message):
        change(path)
    assert path.read_text() == TEXT
    assert list(path.parent.iterdir()) == [path]


def test_a_library_holds_300(path):
    path.write_text("[sequences]\n" + "".join(f's{n} = "g:2,50"\n' for n in range(300)))
    save_entry(path, "s0", "h:2,50")
    with pytest.raises(FormspecError, match="limit of 300"):
        save_entry(path, "more", "h:2,50")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("version = 2", "version 2"),
        ("[sequences", "not valid TOML"),
        ("[sequence.a]", "did you mean `sequences`"),
        ("sequences = 3", "must be a table"),
        ("[sequences.a]\nframes = 2", "sequences.a: the reference is incomplete"),
    ],
)
def test_a_faulty_file_is_named_and_left_alone(path, text, message):
    path.write_text(text)
    for use in load_library, lambda path: save_entry(path, "b", "g:2,50"):
        with pytest.raises(FormspecError, match=rf"animations\.toml: .*{message}"):
            use(path)
    assert path.read_text() == text


def test_the_library_is_the_nearest_in_the_mod(tmp_path):
    (forms := tmp_path / "mod/forms").mkdir(parents=True)
    form = forms / "a.formspec"
    assert library_path(form) == forms / "animations.toml"
    (tmp_path / "mod/mod.conf").touch()
    (tmp_path / "animations.toml").touch()
    assert library_path(form) == tmp_path / "mod/animations.toml"
    (forms / "animations.toml").touch()
    assert library_path(form) == forms / "animations.toml"
