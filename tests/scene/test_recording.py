import pytest
from hypothesis import given
from hypothesis import strategies as st

from formspec_anim.base.errors import FormspecError
from formspec_anim.media.scene.recording import RecordedForm, read_recording, write_recording

# A version 1 file, which every later release must read.
HEADER = '{"format":"formspec-anim recording","version":1,"scene":{"media":["m"],"prepend":"a"}}\n'
FIRST = '{"time":0,"origin":"m/init.lua:3","formspec":"label[0,0;é]","scene":{"prepend":"b"}}\n'
SECOND = '{"time":250,"formspec":"label[0,0;ü\u2028]"}\n'
SHOTS = [
    RecordedForm(0, "label[0,0;é]", {"media": ["m"], "prepend": "b"}, "m/init.lua:3"),
    RecordedForm(250, "label[0,0;ü\u2028]", {"media": ["m"], "prepend": "a"}, ""),
]


def read(tmp_path, data):
    (tmp_path / "a.recording").write_bytes(data)
    return read_recording(tmp_path / "a.recording")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_version_1(tmp_path, encoding, newline):
    assert (
        read(tmp_path, (HEADER + FIRST + SECOND).replace("\n", newline).encode(encoding)) == SHOTS
    )


def test_a_file_cut_off_at_any_byte_keeps_its_whole_shots(tmp_path):
    for length in range(len(SECOND.encode()) - 1):
        assert read(tmp_path, (HEADER + FIRST).encode() + SECOND.encode()[:length]) == SHOTS[:1]


def test_time_starts_at_zero_when_the_first_lines_are_deleted(tmp_path):
    assert read(tmp_path, (HEADER + SECOND).encode())[0].time == 0


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no shots"),
        (HEADER, "holds no shots"),
        ("size[1,1]", "is not a recording"),
        (HEADER.replace(":1,", ":2,") + FIRST, "version 2 recording.*upgrade"),
        (HEADER + "{oops\n" + SECOND, r"a\.recording:2: .*not a JSON object"),
        (HEADER + '{"time":"0","formspec":""}\n', ':2: .*"time" must be a whole number'),
        (HEADER + '{"time":0}\n', '"formspec" must be a string'),
        (HEADER + SECOND + FIRST, ":3: .*earlier"),
        (HEADER + FIRST * 3001, "limit of 3,000 frames"),
    ],
    ids=lambda value: value[-20:],
)
def test_errors_name_the_cause(tmp_path, text, message):
    with pytest.raises(FormspecError, match=message):
        read(tmp_path, text.encode())


SCENES = st.fixed_dictionaries(
    {}, optional={"prepend": st.sampled_from("ab"), "media": st.just([])}
)


@given(st.lists(st.tuples(st.text(), SCENES, st.text()), min_size=1, max_size=4))
def test_what_is_written_reads_back(tmp_path, parts):
    shots = [RecordedForm(index * 10, *part) for index, part in enumerate(parts)]
    write_recording(tmp_path / "a.recording", shots)
    assert read_recording(tmp_path / "a.recording") == shots
