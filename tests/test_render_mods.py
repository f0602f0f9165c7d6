from pathlib import Path

from click.testing import CliRunner

from formspec_anim.cli import cli
from formspec_anim.playing.capture import tour


def test_a_mod_with_no_form_does_not_stop_the_others(tmp_path, monkeypatch):
    def capture(out, options, plan, *, is_portable):
        if plan.folder.name == "ores":
            return tour.Captured([], [])
        (out / "oven.formspec").write_text("size[2,2]")
        return tour.Captured([out / "oven.formspec"], [])

    monkeypatch.setattr(tour, "capture", capture)
    monkeypatch.chdir(tmp_path)
    for mod in "ores", "oven":
        Path(mod).mkdir()
        Path(mod, "init.lua").touch()
    result = CliRunner().invoke(cli, ["render", "ores", "oven", "-o", "out"])
    assert result.exit_code == 2
    assert "ores showed no form" in result.output
    assert Path("out/oven.png").is_file()


def test_two_mods_forms_of_one_name_both_get_a_picture(tmp_path, monkeypatch):
    def capture(out, options, plan, *, is_portable):
        (form := out / "inventory.formspec").write_text(f"size[{len(plan.folder.name)},2]")
        return tour.Captured([form], [])

    monkeypatch.setattr(tour, "capture", capture)
    monkeypatch.chdir(tmp_path)
    for mod in "bag", "backpack":
        Path(mod).mkdir()
        Path(mod, "init.lua").touch()
    assert CliRunner().invoke(cli, ["render", "bag", "backpack", "-o", "out"]).exit_code == 0
    narrow, wide = (Path(f"out/{name}.png").read_bytes() for name in ("inventory", "inventory_2"))
    assert narrow != wide
