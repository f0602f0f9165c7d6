"""Parts that are each within a limit cannot add up to minutes."""

import difflib
from pathlib import Path

import pytest
from in_process import run, write

import formspec_anim
from formspec_anim import FormspecError
from formspec_anim.base import errors, limits

HEAD = "formspec_version[6]size[12,9]"


@pytest.fixture
def small_budget(monkeypatch):
    monkeypatch.setattr(limits, "FORM_WORK", limits.FORM_WORK._replace(most=5_000_000))


def fills(count, first):
    return "".join(rf"image[0,0;1,1;\[fill:1000x1000:#{first + n:06}]" for n in range(count))


def test_textures_share_one_budget(small_budget):
    formspec_anim.render(HEAD + fills(4, 100))
    with pytest.raises(FormspecError, match=r"sum of the form's textures .* 5,000,000"):
        formspec_anim.render(HEAD + fills(6, 200))


def test_a_slow_step_costs_more(small_budget):
    with pytest.raises(FormspecError, match="sum of the form's textures"):
        formspec_anim.render(HEAD + r"image[0,0;1,1;\[fill:1000x1000:red^\[hsl:10:10:10]")


def test_many_ordinary_forms_do_not_use_it_up(small_budget):
    for number in range(8):
        write(f"{number}.formspec", HEAD + fills(1, 300 + number))
    write("s.story", "".join(f"show {number}.formspec\nwait 100ms\n" for number in range(8)))
    assert len(formspec_anim.animate(Path("s.story"))) == 8


def test_what_is_drawn_over_and_over_counts():
    with pytest.raises(FormspecError, match="all that the form draws"):
        formspec_anim.render(HEAD + "box[0,0;12,9;#ff000010]" * 5000)


def test_models_share_it(small_budget):
    square = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\n"
    write("a.obj", square + "f 1 2 3 4\nf 4 3 2 1\n" * 4)
    model = "model[0,0;12,9;m;a.obj;air.png;0,{}]".format
    formspec_anim.render(write("one.formspec", HEAD + model(0)))
    with pytest.raises(FormspecError, match="all that the form draws"):
        formspec_anim.render(write("many.formspec", HEAD + "".join(map(model, range(10)))))


def test_a_guess_compares_only_a_few_of_many_names(monkeypatch):
    names = [f"mymod_{kind}_{n}" for kind in ("stone", "wood") for n in range(2500)]
    compared, real = [], difflib.get_close_matches

    def counting(word, choices, n):
        compared.extend(choices)
        return real(word, choices, n)

    monkeypatch.setattr(difflib, "get_close_matches", counting)
    assert errors.nearest("mymod_stnoe_1234", names) == "mymod_stone_1234"
    assert len(compared) < 50


@pytest.mark.parametrize("element", ["container[0,0]", "\nscroll_container[0,0;1,1;a;vertical]"])
def test_deep_containers_are_refused_before_parsing(element, monkeypatch):
    from formspec_anim.syntax import parser

    monkeypatch.setattr(parser, "_parser", None)
    write("a.formspec", form := HEAD + element * 257)
    for words in ["parse"], ["convert", "--to", "frames"], ["convert", "--to", "engine"], ["check"]:
        assert "256 nested containers" in run(*words, "a.formspec", status=2).stderr
    with pytest.raises(FormspecError, match="nested containers"):
        formspec_anim.parse(form)


def test_containers_side_by_side_or_in_text_are_not_deep():
    assert len(formspec_anim.parse("container[0,0]container_end[]" * 300)) == 600
    assert len(formspec_anim.parse("label[0,0;" + r"\]container[" * 300 + "]")) == 1


def test_check_reads_the_projects_file_once_for_a_form(monkeypatch):
    from formspec_anim.project import project

    write("formspec-anim.toml", "version = 1")
    reads, read = [], project.read_text
    monkeypatch.setattr(project, "read_text", lambda path: reads.append(path) or read(path))
    run("check", write("a.formspec", HEAD))
    assert len(reads) == 1
