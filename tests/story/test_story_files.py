import json
import os
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest
from click.testing import CliRunner
from drawing import BLUE, GREEN, MEDIA, RED, same, solid
from hypothesis import given
from hypothesis import strategies as st
from in_process import run
from PIL import Image

import formspec_anim
from formspec_anim.cli import cli
from formspec_anim.film.pipeline import load_film
from formspec_anim.film.rewrite.story import story_frames
from formspec_anim.playing.story.forms import story_inputs
from formspec_anim.playing.story.script import read_steps
from formspec_anim.project.options import Options

POINTER = MEDIA.parent
CASES = json.loads((POINTER / "cases.json").read_text())
BODY = (
    "button[1,1;2,1;craft;Craft]dropdown[1,3;3,1;ore;Tin,Copper;1]list[context;src;5,1;2,1]"
    "animated_image[0,0;1,1;dot:3,100;true]"
)


def render(*words):
    return CliRunner().invoke(cli, ["render", "a.story", *words], catch_exceptions=False)


@pytest.mark.parametrize("name", CASES)
def test_hover_and_press_frames_equal_the_stills(story, name):
    case, form = CASES[name], POINTER / f"{name}.formspec"
    steps = ["pointer hide"]
    if "pointer" in case:
        steps += ["hover {}px,{}px".format(*case["pointer"]), *["press"] * ("pressed" in case)]
    path = story("\n".join(steps), first=f"show '{form}'")
    options = {"media": MEDIA, "full_window": True}
    # At 1150 ms the tooltips are open and a text cursor is dark, as in a still.
    frame = formspec_anim.render(path, time=1150, **options)
    assert same(frame, formspec_anim.render(form, **case, **options))


@pytest.mark.parametrize(
    ("step", "column", "message"),
    [
        ("clik craft", 1, "did you mean `click`"),
        ("  click crafft", 9, "no element named `crafft`; did you mean `craft`"),
        ("wait 500", 6, "not a time such as 500ms"),
        ("wait", 5, "something is missing; write `wait TIME`"),
        ("wait 1s 2s", 9, "`2s` does not belong here"),
        ('type craft "abc', 12, "quote is never closed"),
        ("type craft abc", 6, "does not work on `craft`, a button[]"),
        ("hover craft inn=1s", 13, "did you mean `in`"),
        ("select ore Coper", 12, "did you mean `Copper`"),
        ("select ore 3", 12, "entries 1 to 2"),
        ("scroll craft end", 8, "nothing to scroll"),
        ("put srcc[1] a", 5, "did you mean `src`"),
        ("click src[3]", 7, "slots 1 to 2"),
        ("hover 9999px,1px", 7, "outside the window"),
        ("click", 1, "pointer is nowhere"),
        ("release", 1, "not down"),
        ("play craft spin", 12, "no animation named `spin`"),
        ("play craft dot:3", 12, "incomplete"),
        ("stop dott", 6, "did you mean `dot`"),
        ("snapshot a.formspec", 10, ".png file"),
        ("show b.formspec", 6, "cannot read b.formspec"),
        ("show a.story", 6, "another story"),
        ("show a.formspec form=2", 6, "no form 2"),
    ],
)
def test_a_fault_has_its_place(story, step, column, message):
    story(step, BODY)
    result = render("-o", "a.gif")
    assert result.exit_code == 2
    (line,) = result.stderr.splitlines()
    assert f"a.story:2:{column}: " in line
    assert message in line


def test_all_faults_come_at_once_and_nothing_is_written(story):
    story("snapshot s.png\nwait soon\nclick x\nshow gone.formspec\nclick unknowable", BODY)
    lines = render("-o", "a.gif").stderr.splitlines()
    assert [line.split("a.story:")[1][0] for line in lines] == ["3", "4", "5"]
    assert not Path("a.gif").exists()
    assert not Path("s.png").exists()


@pytest.mark.parametrize("first", ["", "wait 1s"])
def test_a_story_starts_with_show(story, first):
    story("", first=first)
    assert "a.story:1:1: a story starts with `show FILE`" in render("-o", "a.gif").stderr


@pytest.mark.parametrize("body", ["field[1,1;2,1;f;;]", "animated_image[0,0;1,1;dot:3,10]"])
def test_too_many_frames_are_refused(story, body):
    story("wait 3600s", body)
    assert "limit of 3,000 frames" in render("-o", "a.gif").stderr


verbs = st.sampled_from(["show", "wait", "hover", "type", "scroll", "put", "play", "release"])


@given(verbs, st.text(" \t\"'#\\{}[]=,.-%1asinpx\x0c\x85é", max_size=12))
def test_any_line_is_a_step_or_a_finding(verb, rest):
    (line,), findings = read_steps(f"{verb} {rest}")
    assert len(findings) == (line.step is None)


def test_clamping_and_missing_frames_are_reported(story):
    story("play craft dot:4,100 speed=9\nwait 100ms", BODY)
    stderr = render("-o", "a.apng").stderr
    assert "a.story:2:12: note[adjusted-value]: `speed` was clamped from 9.0 to 4" in stderr
    assert "a.story:2:12: warning[missing-frame]: frame 4" in stderr


def test_snapshots_are_written_only_when_the_story_is_saved(story):
    path = story("wait 100ms\nsnapshot shots/mid.png\nwait 1s  # the end", BODY)
    still = formspec_anim.render(path, time=100)
    assert not Path("shots").exists()
    assert render("-o", "a.webp").exit_code == 0
    with Image.open("shots/mid.png") as snapshot:
        assert same(snapshot.convert("RGBA"), still)
    assert still.getpixel((5, 5)) == GREEN


def test_a_snapshot_never_replaces_a_texture(story):
    story("snapshot dot_1.png", BODY)
    assert "is made from dot_1.png" in render("-o", "a.gif").stderr


def test_the_fallback_is_that_of_the_first_form(story):
    path = story("click craft", BODY)
    assert formspec_anim.render(path).getpixel((5, 5)) == RED
    assert formspec_anim.render(path, client_support=False).getpixel((5, 5)) == BLUE


def test_a_story_may_be_saved_on_windows(story):
    path = story("wait 250ms", BODY)
    path.write_bytes(path.read_text().replace("\n", "\r\n").encode("utf-16"))
    assert formspec_anim.animate(path).duration == 250


def test_two_runs_give_the_same_bytes(story):
    story("click craft\nselect ore 2\nplay craft dot:3,70 blend_in=0.2s for=1s", BODY)
    for seed in "12":
        command = [sys.executable, "-m", "formspec_anim", "render", "a.story", "-o", f"{seed}.gif"]
        subprocess.run(command, check=True, env=os.environ | {"PYTHONHASHSEED": seed})
    assert Path("1.gif").read_bytes() == Path("2.gif").read_bytes()


def test_its_inputs_are_known(story):
    path = story("show gone.formspec\nnonsense")
    for name, text in ("a.json", "{}"), ("animations.toml", ""):
        Path(name).write_text(text)
    expected = ["a.story", "a.formspec", "a.json", "animations.toml"]
    assert [file.name for file in story_inputs(path)] == expected
    assert set(story_inputs(path)) <= load_film(story(""), Options()).client.media.used


def test_each_plain_formspec_renders_as_the_storys_frame(story):
    solid(Path(), "strip.png", RED, GREEN, BLUE)
    Path("animations.toml").write_text(
        '[sequences.wave]\ntexture="dot"\nframes=3\ndurations=70\n'
        'props=[{texture="strip.png", x=1}]'
    )
    body = (
        "animated_image[0,0;1,1;icon;strip.png;3;90]animated_image[3,0;1,1;dot:3,110]"
        "image_button[0,3;2,2;dot_3.png;b;Go]formspec_ast:centered_label[4,4;3,1;Hello]"
    )
    steps = """
        play icon wave blend_in=0.1s blend_out=0.1s for=0.4s
        play dot wave blend_in=0.1s
        play b ges:wave speed=2
        wait 300ms
        stop dot
        play b wave blend_in=80ms
        wait 400ms"""
    path = story(steps, body)
    frames, loop, notes = story_frames(path, Options())
    assert (sum(frame.duration for frame in frames), loop, notes) == (700, True, ())
    assert len(frames) > 15
    filmed = {frame.start: frame.image for frame in formspec_anim.animate(path)}
    for start, _, formspec in frames:
        assert "formspec_ast" not in formspec
        assert "dot:3" not in formspec
        shown = filmed[max(time for time in filmed if time <= start)]
        assert same(formspec_anim.render(formspec, media=Path()), shown)


def test_the_api_saves_snapshots_as_the_command_does(story):
    path = story("snapshot shots/first.png", BODY)
    for save in formspec_anim.animate(path).save, partial(formspec_anim.save, path):
        save("a.webp")
        with Image.open("shots/first.png") as snapshot:
            assert snapshot.convert("RGBA").getpixel((5, 5)) == RED
        Path("shots/first.png").unlink()


def checked(*words, status):
    found = json.loads(run("check", "--format", "json", *words, status=status).stdout)
    return [(each["file"], each["line"], each["column"], each["code"]) for each in found]


def test_check_finds_the_faults_of_the_script_and_of_its_forms(story):
    story("click crafft\nshow a.formspec\nshow gone.formspec", "\nbutton[1,1;2,1;quit;Go]")
    script = [("a.story", 2, 7, "bad-step"), ("a.story", 4, 6, "bad-step")]
    form = [("a.formspec", 2, 16, "reserved-name")]
    assert checked("a.story", status=1) == script + form
    assert checked(".", status=1) == checked("a.story", "a.formspec", status=1) == form + script
    assert checked("a.story", "--ignore", "bad-step", status=0) == form


def test_fix_changes_a_folders_forms_and_never_a_story(story):
    path = story("wait 1s", "label[1,1;Rest; then sail]")
    before = path.read_bytes()
    assert checked("--fix", ".", status=0) == []
    assert Path("a.formspec").read_text().endswith(r"label[1,1;Rest\; then sail]")
    assert path.read_bytes() == before


def test_check_takes_a_story_in_a_project_that_hovers(story):
    story("click craft", "button[1,1;2,1;craft;Craft]")
    Path("formspec-anim.toml").write_text('hover = "craft"')
    assert checked("a.story", status=0) == []


def test_planning_reports_progress_and_frames_do_not_depend_on_what_it_keeps(story, monkeypatch):
    file, seen = story("click craft\nhover src[2]\nclick ore\nwait 300ms", BODY), []
    load_film(file, Options(), lambda *at: seen.append(at))
    assert len(seen) > 10 and seen == [(done + 1, len(seen)) for done in range(len(seen))]
    kept = [frame.image.tobytes() for frame in formspec_anim.animate(file)]
    monkeypatch.setattr("formspec_anim.film.film._KEPT_BYTES", 20_000)
    assert [frame.image.tobytes() for frame in formspec_anim.animate(file)] == kept
