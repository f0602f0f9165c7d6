import pytest
from drawing import REAL, alike, codes, draw, layout_of, texts

from formspec_anim.base.errors import FormspecError
from formspec_anim.media.text.markup import Document
from formspec_anim.media.text.styled import Styled, read_colors
from formspec_anim.media.text.translate import translate
from formspec_anim.media.text.wrap import wrap_input, wrap_label


class Monospace:
    def width(self, text):
        return len(text)


def message(template, domain="m"):
    return f"\x1b(T@{domain}){template}\x1bE"


def argument(text):
    return f"\x1bF{text}\x1bE"


def test_colors_start_where_their_escape_stood():
    styled = read_colors("a\x1b(c@#f00)bc\x1b(c@nonsense)d\x1b(b@blue)\x1bx")
    assert styled == Styled("abcd", ((1, (255, 0, 0, 255)),), (0, 0, 255, 255))
    assert styled.part(2, 4).color_at(0, None) == (255, 0, 0, 255)


def test_a_color_escape_draws_like_the_style():
    assert alike("label[1,1;\x1b(c@red)Text]", "style_type[label;textcolor=red]label[1,1;Text]")


def test_untranslated_messages_get_their_arguments():
    nested = message(f"a@b {argument(message('inner'))} {argument('2')}")
    assert translate(f"<{nested}>\x1b(c@red)") == "<a@b inner 2>\x1b(c@red)"


def test_deep_nesting_does_not_overflow():
    assert translate("\x1b(T@m)\x1bF" * 5000 + "x") == "x"


def translated(tmp_path, name, content, text):
    (tmp_path / "locale").mkdir()
    (tmp_path / "init.lua").touch()
    (tmp_path / "locale" / name).write_text(content, encoding="utf-8")
    return texts(layout_of(f"{REAL}button[0,0;9,1;b;{text}]", media=[tmp_path], language="de"))


def test_tr_files(tmp_path):
    content = "# textdomain: m\n# a=b\n@1 @= @2=@2 ist@n@1\nempty=\n"
    text = message(f"{argument('x')} = {argument('y')}") + message("empty") + message("a", "other")
    assert translated(tmp_path, "m.de.tr", content, text) == ["y ist\nxemptya"]


def test_po_files_with_plurals_and_fuzzy_entries(tmp_path):
    content = (
        'msgid ""\nmsgstr "Plural-Forms: nplurals=2; plural=n != 1;\\n"\n\n'
        'msgid "Chest"\nmsgstr ""\n"Tru"\n"he"\n\n#, fuzzy\nmsgid "Box"\nmsgstr "Kiste"\n\n'
        'msgid "apple"\nmsgid_plural "apples"\nmsgstr[0] "Apfel"\nmsgstr[1] "Äpfel"\n'
    )
    text = " ".join(
        [message("Chest"), message("Box"), message("apple", "m@1"), message("apples", "m@3")]
    )
    assert translated(tmp_path, "m.de.po", content, text) == ["Truhe Box Apfel Äpfel"]


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("aa bb  cc", "aa bb\ncc"),
        ("aa toolongword b", "aa\ntoolongword\nb"),
        ("\n\na\n\nb", "a\n\nb"),
        ("long\xadword", "long-\n\xadword"),
    ],
)
def test_labels_wrap_at_spaces(text, lines):
    assert wrap_label(Styled(text), Monospace(), 6).text == lines


def test_inputs_do_not_measure_their_last_character():
    assert wrap_input("aa bbbb", Monospace(), 6) == ["aa bbbb"]
    assert wrap_input("aa bbbb\n", Monospace(), 6) == ["aa", "bbbb", ""]


def test_metrics_are_the_clients():
    font = layout_of(REAL).client.font
    assert font.line_height == 19  # the pitch of a textarea's lines in the screenshots
    assert font.width("AV") < font.width("A") + font.width("V")


def test_a_character_that_no_font_has_is_reported(tmp_path):
    assert codes(f"{REAL}label[1,1;漢]") == ["missing-glyph"]
    assert codes(f"{REAL}label[1,1;tab\tand é]") == []
    with pytest.raises(FormspecError, match="does not exist"):
        draw(REAL, fallback_font=tmp_path / "none.ttf")


def words(markup):
    paragraphs = Document(markup).paragraphs
    return [(p.align, [piece.text for piece in p.pieces if piece.text.strip()]) for p in paragraphs]


def test_block_tags_and_newlines_make_paragraphs():
    assert words("a <b>b</b>c\n<center>d</center>\ne") == [
        ("left", ["a", "b", "c"]),
        ("center", ["d"]),
        ("left", ["e"]),
    ]


def test_what_is_no_tag_stays_text():
    assert words(r"<nope> <img> \<b> 1<2") == [("left", ["<nope>", "<img>", "<b>", "1<2"])]


def test_defined_tags_and_quoted_attributes():
    document = Document("<tag name='w' color=red size=20><action name=\"a b\"><w>x")
    [piece] = document.paragraphs[0].pieces
    assert (piece.style["color"], piece.style["size"]) == ("red", "20")
    assert piece.action.attributes == {"name": "a b"}
