import subprocess
import sys

import pytest

from formspec_anim.media.textures.syntax import files_in, lost_escapes, problems_in


@pytest.mark.parametrize(
    ("marked", "words"),
    [
        ("a.png^§[colourize:red", "did you mean `[colorize`"),
        ("a.png^§[opacity", "[opacity:RATIO"),
        ("a.png^[opacity:§nil", "reads as 0"),
        ("a.png^[colorize:§ff0000:10", "did you mean `#ff0000`"),
        ("a.png^[multiply:§gren", "did you mean `green`"),
        ("a.png^[colorize:red:§127.5", "whole number"),
        ("a.png^[verticalframe:8§", "is missing its frame"),
        ("a.png^[verticalframe:§0:0", "frame count of 0"),
        ("a.png^[resize:§16,16", "`16,16`"),
        ("a.png^[resize:§0x16", "0x16"),
        ("a.png^[sheet:2x2:§2,0", "no tile 2,0"),
        ("a.png^[transform§R45", "left over"),
        ("a.png^[invert:§RGB", "channels"),
        ("[fill:4x4:§reed", "did you mean `red`"),
        ("[png:§abc!", "base64"),
        ("[png:§QR==", "base64"),
        ("[png:§QQ==", "no PNG"),
        ("§[brighten^[noalpha", "no image"),
        ("a.png^§[inventorycube{a.png{a.png{a.png", "follows another"),
        ("[inventorycube{a.png{a.png§", "is missing a texture"),
        ("a.png^§(b.png^[brighten", "no matching parenthesis"),
        ("a.png^b.png§)", "no matching parenthesis"),
        ("a.png^§()", "empty"),
        ("§a.png[brighten", "put a `^`"),
        ("a.png^§colorize:red", "starts with `[`"),
        ("§a.png\\^b.png", "only inside"),
        ("[combine:8x8:0,0=a.png^[transformFX§:4,0=b.png", "`\\^` for `^`"),
        ("[combine:8x8:0,0=a.png^§b.png:4,0=c.png", "`\\^` for `^`"),
        ("[combine:8x8:0,0=a.png:§b.png", "`X,Y=texture`"),
        ("a.png^[mask:b.png\\^[invert\\:a:§junk", "`\\:` for `:`"),
        ("a.png^[lowpart:9:b.png\\^[opacity\\:§x", "reads as 0"),
    ],
)
def test_a_fault_is_told_once_where_it_is(marked, words):
    (problem,) = problems_in(marked.replace("§", ""))
    assert (problem.code, problem.severity) == ("malformed-texture", "error")
    assert problem.offset == marked.index("§")
    assert problem.help
    assert words in f"{problem.message} {problem.help}"


@pytest.mark.parametrize("texture", ["a.png^[opacity:0.5", "a.png^[verticalframe:8:8"])
def test_what_is_read_but_hardly_meant_is_a_warning(texture):
    assert [problem.severity for problem in problems_in(texture)] == ["warning"]


@pytest.mark.parametrize(
    "texture",
    [
        "",
        "^a.png^^(b.png)^",
        "a.png^[lowpart:57.999999999999:b.png^[transformR270",
        "a.png^[transformR0^[opacity:300^[colorize:red:^[cracko:2:1:3",
        "[combine:16x16",
        "[combine:16x16::0,-2.5=a.png:",
        "[combine:16x16:0,0=(a.png^[brighten):1,1=b.png^[resize:8x8",
        "[inventorycube{a.png&[colorize:red:9{b.png{c.png",
    ],
)
def test_sloppy_textures_that_work_pass(texture):
    assert problems_in(texture) == []


def test_files_keep_their_offsets_through_escapes():
    texture = "a.png^([combine:4x4:0,0=b.png\\^[mask\\:c.png\\\\^d.png)^([inventorycube{e&f{g{h)"
    names = ["a.png", "b.png", "c.png", "d.png"]
    assert files_in(texture)[:4] == [(name, texture.index(name)) for name in names]
    assert files_in(texture)[4:] == [(name, texture.rindex(name)) for name in "efgh"]


def test_an_escape_that_the_formspec_uses_up():
    written = "\\[combine:32x16:0\\,0=a.png\\^[transformFX"
    (problem,) = lost_escapes(written)
    assert (problem.severity, problem.offset) == ("warning", written.index("\\^"))
    assert lost_escapes(written.replace("\\^", "\\\\^")) == []
    assert lost_escapes(written.replace("\\^", "\\\\\\^")) == []
    assert lost_escapes("a.png\\^[transformFX") == []


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        ("from formspec_anim.media.textures.syntax import *; missing_file(Media([]), 'a')", "PIL"),
        (
            "from formspec_anim.media.library import Media\n"
            "from formspec_anim.media.textures.store import Textures; Textures(Media([])).get("
            "'air.png^[opacity:9^([fill:4x4:#f008)^[resize:5x7^[colorize:red:9^[mask:heart.png')",
            "numpy",
        ),
    ],
)
def test_heavy_libraries_stay_unloaded(code, unwanted):
    script = f"import sys\n{code}\nprint({unwanted!r} in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"
