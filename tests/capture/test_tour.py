"""Capture in the real server, on a game that holds only our probe mod."""

import json
import os
import re
import sys
from pathlib import Path

import pytest

from formspec_anim.base.errors import FormspecError
from formspec_anim.lua.sandbox.runner import run_lua
from formspec_anim.playing.capture.tour import Plan, capture
from formspec_anim.project.options import Options


@pytest.fixture(scope="module")
def toured(server, empty_game, probe, tmp_path_factory):
    out = tmp_path_factory.mktemp("forms")
    return out, capture(out, Options(game=empty_game, mods=[probe]), Plan(give=["probe:gem 7"]))


def scene_of(toured, name):
    return json.loads((toured[0] / f"{name}.json").read_text("utf-8"))


def mod_with(folder, source, conf=""):
    folder.mkdir()
    (folder / "init.lua").write_text(source)
    (folder / "mod.conf").write_text(f"name = {folder.name}\n{conf}")
    return folder


def test_each_way_of_showing_a_form_is_caught(toured):
    names = ["inventory", "probe_book", "probe_box", "probe_helpers", "probe_late", "probe_ticker"]
    assert [path.name for path in toured[1].written] == [f"{name}.formspec" for name in names]
    assert toured[1].failure == ""


def test_the_player_is_a_real_one(toured):
    assert (toured[0] / "probe_book.formspec").read_text() == "size[2,2]label[0,0;userdata]"


def test_a_node_scene_holds_what_the_form_uses_and_no_more(toured):
    scene = scene_of(toured, "probe_box")
    assert scene["prepend"] == "bgcolor[#123]"
    assert scene["inventories"] == {"context": {"main": ["probe:slab 5", ""]}}
    assert scene["metadata"] == {"title": "Grüße"}
    assert sorted(scene["items"]) == ["old_pick", "probe:gem", "probe:slab"]
    assert scene["media"] == []
    assert scene["lua"] == {"place": "init.lua:30"}


def test_item_definitions_have_the_right_json_types(toured):
    items = scene_of(toured, "probe_box")["items"]
    assert items["probe:slab"]["node_box"] == {"type": "fixed", "fixed": []}
    assert items["probe:slab"]["tiles"] == ["top.png", {"name": "side.png", "color": "#ff000080"}]
    assert "overlay_tiles" not in items["probe:slab"]
    assert items["old_pick"] == {
        "type": "tool",
        "description": "Pick",
        "inventory_image": "pick.png",
        "color": "#ff8000ff",
        "stack_max": 1,
        "wear_color": {"blend": "linear", "color_stops": {"1": "#0f0"}},
    }


def test_only_a_node_form_has_metadata(toured):
    late = scene_of(toured, "probe_late")
    assert (late["inventories"], late["items"], "metadata" in late) == ({}, {}, False)
    assert scene_of(toured, "probe_ticker")["metadata"] == {}


def test_given_items_are_in_the_inventory(toured):
    main = scene_of(toured, "inventory")["inventories"]["current_player"]["main"]
    assert main == ["probe:gem 7"] + [""] * 31


def test_forms_that_did_not_open_are_listed_with_the_reason(toured):
    missed = dict(toured[1].missed)
    assert sorted(missed) == ["probe:broken", "probe:shy"]
    assert missed["probe:broken"].endswith("init.lua:60: out of order")
    assert "showed no form" in missed["probe:shy"]


def test_the_runner_s_helpers_answer_as_the_engine_s_do(toured, probe):
    pytest.importorskip("lupa")
    engine = (toured[0] / "probe_helpers.formspec").read_text("utf-8")
    assert run_lua(probe / "helpers.lua").shots[0].formspec.split("\n") == engine.split("\n")


def test_a_load_error_names_the_user_s_file(server, empty_game, tmp_path):
    mod = mod_with(
        tmp_path / "a_mod_with_a_name_that_is_long_enough_to_be_cut", "\nerror('no good')"
    )
    with pytest.raises(FormspecError) as raised:
        capture(tmp_path / "out", Options(game=empty_game, mods=[mod]), Plan())
    failure = str(raised.value)
    assert failure.startswith("the server stopped while loading")
    assert failure.endswith(f"{mod / 'init.lua'}:2: no good")


def test_a_missing_dependency_is_named(server, empty_game, tmp_path):
    mod = mod_with(tmp_path / "need_a_form", "", "depends = absent_mod")
    with pytest.raises(FormspecError, match=r"need_a_form.*absent_mod.*--mod"):
        capture(tmp_path / "out", Options(game=empty_game, mods=[mod]), Plan())


def test_a_misspelt_node_gets_a_suggestion(server, empty_game, probe, tmp_path):
    with pytest.raises(FormspecError, match="did you mean `probe:box`"):
        capture(tmp_path, Options(game=empty_game, mods=[probe]), Plan(nodes=["probe:bax"]))


def test_a_hung_mod_is_named_and_earlier_forms_are_kept(server, empty_game, probe, tmp_path):
    source = "core.register_node('zz:hang', {on_construct = function() while true do end end})"
    mods = [probe, mod_with(tmp_path / "zz", source)]
    plan = Plan(only=["zz"], nodes=["probe:bo*"])
    captured = capture(tmp_path / "out", Options(game=empty_game, mods=mods, timeout=1), plan)
    assert re.match(r"at zz:hang: .*init\.lua:1: this code still runs after 1 s", captured.failure)
    assert [path.stem for path in captured.written] == ["probe_book", "probe_box"]


@pytest.mark.skipif(sys.platform == "win32", reason="the mock server is a shell script")
def test_the_server_is_private_and_leaves_nothing(empty_game, tmp_path):
    mock = tmp_path / "luanti"
    mock.write_text(f"""#!/bin/sh
        cp server.conf "{tmp_path}"
        echo "$$ $1 $HOME" > "{tmp_path}/seen"
        echo "out of order"
    """)
    mock.chmod(0o755)
    with pytest.raises(FormspecError, match="stopped while loading: out of order"):
        capture(tmp_path, Options(game=empty_game, server=mock), Plan())
    pid, flag, home = (tmp_path / "seen").read_text().split()
    settings = (tmp_path / "server.conf").read_text().splitlines()
    assert {"bind_address = 127.0.0.1", "server_announce = false"} <= set(settings)
    assert flag == "--server"
    assert not Path(home).exists()
    with pytest.raises(ProcessLookupError):
        os.kill(int(pid), 0)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"settings": ["server_announce=false"]}, "cannot be changed"),
        ({"settings": ["motd=a\nb = c"]}, "one-line value"),
        ({"mods": [Path("no such mod")]}, "there is no mod no such mod"),
        ({"server": Path("no such server")}, "is not a program"),
    ],
)
def test_a_bad_call_is_refused_before_anything_runs(empty_game, tmp_path, options, message):
    with pytest.raises(FormspecError, match=message):
        capture(
            tmp_path, Options(**{"game": empty_game, "server": sys.executable, **options}), Plan()
        )


def test_a_folder_that_is_no_game(tmp_path):
    with pytest.raises(FormspecError, match=r"has no game\.conf"):
        capture(tmp_path, Options(game=tmp_path), Plan())
