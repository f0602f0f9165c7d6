"""Random edits of generated Lua do to the form just what they do to a plain one, and no more."""

import os
import random
from collections import Counter

import pytest
from lua_editor import LuaEditor

from formspec_anim.base.edits import edited
from formspec_anim.base.errors import FormspecError
from formspec_anim.preview.editor import actions
from formspec_anim.preview.editor.places import PlainPlaces
from formspec_anim.syntax.parser import parse_nodes

SEEDS = range(int(os.environ.get("SEEDS", "2")))
AWKWARD = [
    "%",
    "%d",
    "%s",
    "]",
    "]]",
    "]=]",
    "[[",
    ";",
    ",",
    "\\",
    '"',
    "'",
    "é",
    "日本",
    "@1",
    "--",
]
AWKWARD += ["\n", " ", "a", "1", "$", '" .. x .. "']
SECRET = "button[7,7;2,1;secret;Secret]"
PRELUDE = 'local S, F = core.get_translator("m"), core.formspec_escape\n'
OTHER = '\nfunction other() return "size[3,3]" .. "label[1,1;Other 5%]" end\n'


class Lua(str):
    """An expression among the texts that an element is made of."""


def elements_of(rng):
    """Each element as its parts."""
    bodies = [
        ["label[1,1;First]"],
        ["label[1,2;", Lua("name"), "]"],
        ["button[1,3;2,1;go;", Lua('F(S("Go"))'), "]"],
        ["label[", Lua("4"), ",1;5% off]"],
        ["box[4,", Lua("#name"), ";1,1;red]"],
        ["field[4,6;2,1;note;", Lua('F("A, B")'), ";x]"],
    ]
    rng.shuffle(bodies)
    return [["formspec_version[6]size[10,9]"], *bodies]


def joined(parts, quote='"', dots=" .. "):
    return dots.join(p if isinstance(p, Lua) else quote + p + quote for p in parts)


def pattern(parts):
    marks = (
        "%d" if p == "4" else "%s" if isinstance(p, Lua) else p.replace("%", "%%") for p in parts
    )
    return "".join(marks), [p for p in parts if isinstance(p, Lua)]


def formatted(parts):
    text, values = pattern(parts)
    return f'("{text}"):format({", ".join(values)})' if values else joined(parts)


def values_of(elements):
    return ", ".join(value for each in elements for value in pattern(each)[1])


def in_long_string(parts):
    return "".join(f"]=] .. {p} .. [=[" if isinstance(p, Lua) else p for p in parts)


def lines(template, texts):
    return "".join(template.replace("~", text) + "\n" for text in texts)


def as_table(all_, write=joined):
    entries = lines("\t\t~, -- note", map(write, all_))
    secret = f'\tif admin then\n\t\tfs[#fs + 1] = "{SECRET}"\n\tend\n'
    return f"\tlocal fs = {{\n{entries}\t}}\n{secret}\treturn table.concat(fs)"


def as_statements(start, line, end):
    def write(all_):
        first, rest = (lines(f"\t{line}", map(joined, half)) for half in (all_[:4], all_[4:]))
        secret = line.replace("~", f'"{SECRET}"')
        return f"\t{start}\n{first}\tif admin then\n\t\t{secret}\n\tend\n{rest}\t{end}"

    return write


CHOICE = f'(admin and "{SECRET}" or "")'
STYLES = {
    "table": as_table,
    "formats": lambda all_: as_table(all_, formatted),
    "entries": lambda all_: as_table(all_, lambda parts: joined(parts, "'", ", ")),
    "joining": as_statements('local fs = ""', "fs = fs .. ~", "return fs"),
    "appending": as_statements("local fs = {}", "fs[#fs+1] = ~", 'return table.concat(fs, "")'),
    "inserting": as_statements("local fs = {}", "table.insert(fs, ~)", "return table.concat(fs)"),
    "chain": lambda all_: "\treturn " + " .. -- note\n\t\t".join([*map(joined, all_), CHOICE]),
    "leading": lambda all_: "\treturn " + "\n\t\t.. ".join(joined(each, "'") for each in all_),
    "one line": lambda all_: (
        "\treturn " + "..".join(joined(each) for each in all_).replace('".."', "")
    ),
    "long": lambda all_: "\treturn [=[\n" + lines("\t\t~", map(in_long_string, all_)) + "\t]=]",
    "long format": lambda all_: (
        "\treturn ([[\n"
        + lines("\t\t~", (pattern(each)[0] for each in all_))
        + f"\t]]):format({values_of(all_)})"
    ),
    "chain in format": lambda all_: (
        "\treturn string.format(\n\t\t"
        + " ..\n\t\t".join(f'"{pattern(each)[0]}"' for each in all_)
        + f",\n\t\t{values_of(all_)})"
    ),
}


def random_edit(rng, page):
    body = range(2, len(page.elements))
    number = rng.choice([n for n in body if "container_end" not in page.elements[n]])
    action = rng.choice(
        ["set"] * 3 + ["reorder"] * 3 + ["add", "delete", "duplicate", "nudge", "group"]
    )
    more = {"places": rng.choice([-1, 1, -99, 99]), "x": 1, "step": 0.25}
    more["name"] = rng.choice(["button", "label", "container"])
    if action == "set":
        inputs = page.editor.details(page.request(number))["inputs"]
        if not (labels := [i["label"] for i in inputs if i["kind"] == "text" and not i["locked"]]):
            return random_edit(rng, page)
        more |= {"label": rng.choice(labels), "value": "".join(rng.choices(AWKWARD, k=3)) + "z"}
    return page.request(number, action=action, confirmed=True, **more)


def texts_of(form):
    return [node.text for node in parse_nodes(form) if node.text]


def results_in_plain_text(page, request):
    """What each way to carry out the edit makes of the form's own text."""
    ways = actions.changes_for(page.measured, request, PlainPlaces(page.path, {}))
    return [texts_of(edited(page.form.source.text, sorted(way.edits))) for way in ways]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("style", STYLES)
def test_a_random_edit_makes_only_the_intended_change(tmp_path, style, seed):
    rng, done = random.Random(f"{style} {seed}"), Counter()
    lua = f"{PRELUDE}function form(name, admin)\n{STYLES[style](elements_of(rng))}\nend{OTHER}"
    line_end = "\r\n" if seed % 2 else "\n"
    page = LuaEditor(tmp_path / "init.lua", lua.replace("\n", line_end), "Ann 9%", False)
    other, has_secret = page.run(function="other"), SECRET in page.run("Ann 9%", True)
    while done.total() < 14 and len(page.elements) > 3:
        before, request = page.text, random_edit(rng, page)
        try:
            page.editor.details(request)
            wanted = results_in_plain_text(page, request)
            page.do(**{key: value for key, value in request.items() if key != "revision"})
        except FormspecError as refusal:
            done["refused"] += 1
            print(style, request["action"], refusal)
            assert page.text == before
            continue
        done["made"] += 1
        if request["action"] == "duplicate":  # a computed position stays
            assert len(page.elements) == len(wanted[0]), page.text
        else:
            assert page.elements in wanted, f"{request}\n{before}\n{page.text}"
        for_admin = texts_of(page.run("Ann 9%", True))
        assert [each for each in for_admin if each != SECRET] == page.elements, page.text
        assert (SECRET in for_admin, SECRET in page.elements) == (has_secret, False)
        assert page.run(function="other") == other
        assert page.text.count("\n") == page.text.count(line_end)
        assert '"",' not in page.text.replace('\\"', "") or "fs, " in page.text, page.text
    print(page.text)
    assert done["made"] > 2 * done["refused"]
