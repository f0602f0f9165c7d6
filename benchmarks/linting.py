"""What the rules cost: those on what is drawn, `--fix`, and their share of `render`'s start."""

import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from timing import PACKS, Row, best, ms, process_time

from formspec_anim.form.form import LaidOutForm, lay_out
from formspec_anim.lint.fixing import fix_file
from formspec_anim.lint.run import LintOptions, diagnose
from formspec_anim.load import load_forms
from formspec_anim.project.options import Options

_GAMES = ("minetest_game", "voxelibre", "techage", "i3", "unified_inventory")


def _real_forms() -> Iterator[LaidOutForm]:
    for file in (file for game in _GAMES for file in sorted((PACKS / game).glob("*.formspec"))):
        source, environment, *_ = load_forms(file, Options(media=file.parent / "media")).forms[0]
        yield lay_out(source, environment)


def _check(forms: list[LaidOutForm], lint: LintOptions) -> None:
    for form in forms:
        diagnose(form, lint)


def _fix(file: Path, count: int) -> None:
    file.write_text("size[8,5]" + "tooltip[1,1;1,1;Rest; sail]" * count)
    fix_file(file, Options(), LintOptions())


def linting(folder: Path) -> Iterator[Row]:
    forms = list(_real_forms())
    every, rest = (
        best(partial(_check, forms, lint), 3)
        for lint in (LintOptions(), LintOptions(ignore="layout"))
    )
    work, peer = f"All rules on {len(forms)} real forms, warm", f"without layout: {ms(rest)}"
    yield Row(work, ms(every), peer, f"{every / rest:.1f}x the time")
    small, large = (best(partial(_fix, folder / "a.formspec", n), 3) for n in (300, 3000))
    peer, ratio = f"a tenth: {ms(small)}", large / small
    yield Row("`--fix` with 3,000 fixes", ms(large), peer, f"{ratio:.1f}x the time")
    needed, whole = (
        process_time(sys.executable, "-c", f"import formspec_anim.lint.{module}")
        for module in ("drawing", "run")
    )
    work, peer = "Importing what `render` needs to check a sound form", f"all rules: {ms(whole)}"
    yield Row(work, ms(needed), peer, f"{needed / whole:.2f} of the time")
