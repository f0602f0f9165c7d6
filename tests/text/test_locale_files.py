"""The client reads on past a fault in a translation file. So do we, with a warning."""

import struct

import pytest
from drawing import REAL, layout_of, texts

import formspec_anim

FORM = f"{REAL}button[0,0;9,1;b;\x1b(T@m)Hello\x1bE \x1b(T@m@2)apples\x1bE]"
RULE = b"Plural-Forms: nplurals=2; plural=(n != 1);"
HEAD = b'msgid ""\nmsgstr "%s\\n"\n' % RULE
HELLO = b'msgid "Hello"\nmsgstr "Hal" "l\\157"\n'
APPLES = b'msgid "apple"\nmsgid_plural "apples"\nmsgstr[0] "Apfel"\nmsgstr[1] "Obst"\n'
PO = HEAD + HELLO + APPLES


def mo(order):
    strings = b"", b"m\4Hello", b"apple\0apples", RULE, b"Hallo", b"Apfel\0Obst"
    data, at = struct.pack(f"{order}5I", 0x950412DE, 0, 3, 20, 44), 68
    for each in strings:
        data, at = data + struct.pack(f"{order}2I", len(each), at), at + len(each) + 1
    return data + b"\0".join(strings) + b"\0"


@pytest.mark.parametrize(
    ("ending", "data", "shown", "place"),
    [
        ("po", PO, "Hallo Obst", None),
        ("po", HEAD + b"#, lua-format, fuzzy\n" + HELLO + APPLES, "Hello Obst", None),
        ("po", HEAD + b"#, fuzzy, lua-format\n" + HELLO + APPLES, "Hallo Obst", ":3"),
        ("po", b"#, fuzzy\n" + PO, "Hallo apples", ":6"),
        ("po", HEAD + b"what\n" + HELLO + APPLES, "Hallo Obst", ":3"),
        ("po", PO.replace(b"1);", b"1)"), "Hallo apples", ":1"),
        ("po", PO.replace(b"(n != 1)", b"EXPRESSION"), "Hallo apples", ":1"),
        ("po", PO.replace(b"nplurals=2", b"nplurals=3"), "Hallo apples", ":5"),
        ("tr", b"# textdomain: m\r\nHello=Hallo\r\n", "Hallo apples", None),
        ("tr", b"\xef\xbb\xbf# textdomain: m\nHello=Hallo\n", "Hello apples", ":1"),
        ("tr", b"# textdomain: m\nSize=Gr\xf6\xdfe\nHello=Hallo\n", "Hallo apples", ":2"),
        ("tr", b"# textdomain: m\na@\nb=c\nwhat\nHello=Hallo\n", "Hallo apples", ":4"),
        ("mo", mo("<"), "Hallo Obst", None),
        ("mo", mo(">"), "Hallo Obst", None),
        ("mo", mo("<")[:-3], "Hallo apples", ""),
        ("mo", b"text", "Hello apples", ""),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else None,
)
def test_what_is_shown_and_where_the_fault_is(tmp_path, ending, data, shown, place):
    (file := tmp_path / f"m.de.{ending}").write_bytes(data)
    options = {"media": [tmp_path], "language": "de"}
    assert texts(layout_of(FORM, **options)) == [shown]
    expected = [] if place is None else [("bad-translation", f"{file}{place}")]
    drawn = formspec_anim.animate(FORM, **options).diagnostics
    for found in formspec_anim.check(FORM, **options), drawn:
        assert [(each.code, each.message.partition(": ")[0]) for each in found] == expected
