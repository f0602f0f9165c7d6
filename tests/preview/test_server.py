"""The preview as its page sees it, over HTTP."""

import json
import re
import shutil
import socket
import subprocess
import sys
from http.client import HTTPConnection

import pytest
from click.testing import CliRunner
from PIL import Image
from preview_tab import JSON, Tab, patches_of, request

import formspec_anim
from formspec_anim.cli import cli

HEAD = "formspec_version[6]size[4,4]"
RED, GREEN, BLUE = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255)


def box(color):
    return f"{HEAD}box[0,0;4,4;{color}ff]"


def image(texture):
    return f"{HEAD}image[0,0;4,4;{texture}]"


@pytest.fixture
def form(folder):
    (form := folder / "a.formspec").write_text(box("#ff0000"))
    return form


def test_the_pixels_are_the_renderers_after_any_number_of_patches(serve, form):
    form.write_text(f"{HEAD}animated_image[0,0;2,2;lamp:3,100]button[0,2;4,2;b;Go]tooltip[b;Tip]")
    tab = Tab(serve(form))
    assert tab.sync(time=150)["frames"][0]["until"] == 200
    tab.sync(time=250, events=[{"type": "move", "x": 640, "y": 400}, {"type": "rest"}])
    wanted = formspec_anim.render(form, time=250, pointer=(640, 400), full_window=True)
    assert tab.picture.tobytes() == wanted.convert("RGBA").tobytes()
    # Files as new as these are read once more, in case they were saved while the watch began.
    again = (tab.sync(time=299) for _ in range(3))
    assert ([], {}) in ((patches_of(reply), reply["parts"]) for reply in again)


def test_frames_are_sent_ahead_of_their_time(serve, form, monkeypatch):
    monkeypatch.setattr("formspec_anim.preview.page._BATCH_SECONDS", 60)
    form.write_text(f"{HEAD}animated_image[0,0;4,4;lamp:3,100,50,400]")
    frames = (tab := Tab(serve(form))).sync(time=20, end=550)["frames"]
    assert [(each["time"], each["until"]) for each in frames] == [(20, 100), (100, 150), (150, 550)]
    assert tab.middle == BLUE


def test_a_page_that_lost_a_reply_gets_everything(serve, form):
    reply = Tab(serve(form)).sync(serial=0)
    assert patches_of(reply) == [[0, 0, 1280, 720]]
    assert "form" in reply["parts"]


def test_each_page_has_its_own_state(serve, form):
    form.write_text(f"{HEAD}button[0,0;4,4;b;]")
    one, other = Tab(server := serve(form), "one"), Tab(server, "other")
    one.sync(events=[{"type": "move", "x": 640, "y": 360}])
    other.sync()
    assert one.middle != other.middle


def test_saves_by_rename_and_in_two_steps(serve, form):
    tab = Tab(serve(form))
    (draft := form.with_suffix(".new")).write_text(box("#00ff00"))
    draft.replace(form)
    tab.until(lambda: tab.middle == GREEN)
    form.unlink()
    tab.until(lambda: "cannot read" in tab.parts["error"])
    form.write_text("")
    tab.until(lambda: "is empty" in tab.parts["error"])
    assert tab.middle == GREEN
    form.write_text(box("#0000ff"))
    tab.until(lambda: tab.middle == BLUE and not tab.parts["error"])


def test_a_folder_that_is_made_again_is_watched_again(serve, form):
    tab = Tab(serve(form))
    shutil.rmtree(form.parent)
    tab.until(lambda: tab.parts["error"])
    if form.parent.exists():
        pytest.skip("this system keeps a deleted folder for as long as it is watched")
    form.parent.mkdir()
    for color, wanted in ("#00ff00", GREEN), ("#0000ff", BLUE):
        form.write_text(box(color))
        tab.until(lambda: tab.middle == wanted)  # noqa: B023


def test_a_texture_that_appears_or_changes(serve, form):
    form.write_text(image("late.png"))
    tab = Tab(serve(form))
    (textures := form.parent / "textures").mkdir()
    for color in GREEN, BLUE:
        Image.new("RGBA", (2, 2), color).save(textures / "late.png")
        tab.until(lambda: tab.middle == color)  # noqa: B023


def test_a_scene_that_appears_or_breaks(serve, form):
    form.write_text(HEAD)
    tab = Tab(serve(form))
    form.with_suffix(".json").write_text('{"prepend": "bgcolor[#00ff00ff]"}')
    tab.until(lambda: tab.middle == GREEN)
    form.with_suffix(".json").write_text('{"prepend": ')
    tab.until(lambda: "a.json:1:" in tab.parts["error"])
    assert tab.middle == GREEN


def test_an_edit_resets_only_the_edited_element(serve, form):
    form.write_text(text := f"{HEAD}checkbox[2,2;c;Tick]label[0,1;One]")
    tab = Tab(serve(form))
    click = [{"type": "move", "x": 648, "y": 360}, {"type": "press"}, {"type": "release"}]
    unticked = tab.picture.crop(square := (640, 350, 660, 370))
    tab.sync(events=[*click, {"type": "leave"}])
    ticked = tab.picture.crop(square)
    assert ticked != unticked
    for old, new, wanted in ("One", "Two", ticked), ("Tick", "Tock", unticked):
        form.write_text(text := text.replace(old, new))
        tab.until(lambda: new in json.dumps(tab.parts["form"]))  # noqa: B023
        assert tab.picture.crop(square) == wanted


def test_boxes_are_in_the_forms_units(serve, form):
    form.write_text(f"{HEAD}\ncontainer[1,0.5]\nbutton[0.25,1;2,0.8;go;Go]\ncontainer_end[]\n")
    assert Tab(serve(form)).parts["form"]["elements"][3] == {
        "type": "button",
        "name": "go",
        "source": "button[0.25,1;2,0.8;go;Go]",
        "line": 3,
        "units": [1.25, 1.5, 2, 0.8],
    }


def test_settings(serve, form):
    (form.parent / "mod.de.tr").write_text("# textdomain: mod\nOven=Ofen\n")
    form.write_text(f"{HEAD}label[1,1;\x1b(T@mod)Oven\x1bE]")
    tab = Tab(serve(form, window="800x600"))
    assert (tab.picture.size, tab.parts["setup"]["languages"]) == ((800, 600), ["de"])
    chosen = {"window": "640x480", "gui_scaling": 2, "backdrop": "none", "outline": True}
    for language in "de", "":
        tab.sync(settings=chosen | {"language": language})
        wanted = formspec_anim.render(form, full_window=True, language=language or None, **chosen)
        assert tab.picture.tobytes() == wanted.convert("RGBA").tobytes()


def test_a_story_follows_the_form_that_it_shows(serve, folder, tmp_path):
    (folder / "a.formspec").write_text(box("#ff0000"))
    (story := tmp_path / "a.story").write_text("show forms/a.formspec\nwait 1s\n")
    tab = Tab(serve(story))
    assert tab.middle == RED
    (folder / "a.formspec").write_text(box("#00ff00"))
    tab.until(lambda: tab.middle == GREEN)


def test_a_lua_file_with_separate_forms_and_then_an_error(serve, folder):
    pytest.importorskip("lupa")
    forms = {"one": box("#ff0000"), "two": box("#00ff00")}
    lines = [f'core.show_formspec("me", "{name}", "{text}")' for name, text in forms.items()]
    (file := folder / "a.lua").write_text("\n".join(lines))
    tab = Tab(serve(file))
    assert (tab.middle, tab.parts["form"]["takes"]) == (GREEN, 2)
    tab.asked["take"] = 0
    tab.sync()
    file.write_text("error('broken')")
    tab.until(lambda: "broken" in tab.parts["error"])
    assert tab.middle == RED


def test_a_recording_plays(serve, folder):
    from formspec_anim.media.scene.recording import RecordedForm, write_recording

    shots = [RecordedForm(0, box("#ff0000"), {}, ""), RecordedForm(300, box("#0000ff"), {}, "")]
    write_recording(file := folder / "a.recording", shots)
    tab = Tab(serve(file))
    assert tab.parts["form"]["timeline"]["rows"][0]["marks"] == [[0, 1], [300, 2]]
    assert (tab.sync(time=299)["frames"][0]["until"], tab.middle) == (300, RED)
    tab.sync(time=300)
    assert tab.middle == BLUE


def test_a_folder_lists_its_forms_as_they_come(serve, form, folder):
    for name in "helper.lua", ".hidden.formspec", "b.recording", "b/001.formspec":
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text("-- no form")
    tab = Tab(serve(folder))
    assert tab.parts["place"]["files"] == ["a.formspec", "b.recording"]
    (folder / "more").mkdir()
    (folder / "more/c.formspec").write_text(box("#0000ff"))
    tab.until(lambda: "more/c.formspec" in tab.parts["place"]["files"])
    tab.sync(file="more/c.formspec")
    assert tab.middle == BLUE


def test_it_serves_only_what_it_previews(serve, form):
    (other := form.with_name("other.formspec")).write_text(HEAD)
    tab = Tab(server := serve(form))
    assert server.socket.getsockname()[0] == "127.0.0.1"
    for path in "/a.formspec", "/lamp_1.png", "/../__init__.py", "/%2e%2e/__init__.py":
        assert request(server, "GET", path)[0].status == 404
    for file in other.name, str(other), f"../forms/{other.name}":
        assert tab.post("/sync", file=file)[0].status == 404
    assert tab.post("/sync", settings={"scene": str(other)})[0].status == 400


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "example.com"},
        {"Host": "localhost.example.com:80"},
        {"Origin": "http://example.com"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
)
def test_foreign_hosts_and_origins_are_refused(serve, form, headers):
    server = serve(form)
    for method, path in ("GET", "/"), ("GET", "/events"), ("POST", "/sync"), ("POST", "/library"):
        assert request(server, method, path, None, JSON | headers)[0].status == 403


def test_the_page_may_load_nothing_from_elsewhere(serve, form):
    server = serve(form)
    response, _ = request(server, "GET", "/", None, {"Origin": server.origin})
    policy = response.headers["Content-Security-Policy"]
    assert response.status == 200
    assert "default-src 'none'" in policy
    assert not re.search(r"unsafe|\*|https?:|data:", policy)


def test_malformed_requests(serve, form):
    tab = Tab(server := serve(form))
    for body, headers in ("{", JSON), ("[]", JSON), ("{}", JSON), ('{"page": "a"}', {}):
        assert request(server, "POST", "/sync", body, headers)[0].status == 400
    for message in {"time": "1"}, {"time": 10**30}, {"events": [1]}, {"events": [{"type": "x"}]}:
        assert tab.post("/sync", **message)[0].status == 400


def fault_of(*arguments):
    result = CliRunner().invoke(cli, ["preview", "--no-open", *map(str, arguments)])
    assert result.exit_code == 2
    return result.stderr


def test_unusable_calls(form, tmp_path):
    pytest.importorskip("watchfiles")
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        assert f"port {port} is in use" in fault_of(form, "--port", port)
    assert "cannot read" in fault_of(tmp_path / "absent.formspec")
    assert "standard input" in fault_of("-")
    assert "WIDTHxHEIGHT" in fault_of(form, "--window", "big")


def test_without_watchfiles(form, monkeypatch):
    monkeypatch.setitem(sys.modules, "watchfiles", None)
    assert 'pip install ".[preview]"' in fault_of(form)


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGINT")
def test_the_command_serves_until_ctrl_c(form):
    pytest.importorskip("watchfiles")
    # A test run in the background ignores SIGINT, and its children would inherit that.
    start = "import signal as s; s.signal(2, s.default_int_handler)"
    start += "; import formspec_anim.cli as c"
    command = [sys.executable, "-c", f"{start}; c.main()", "preview", form, "--no-open", "--port=0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            port, path = re.search(r":(\d+)(/\w+/)", process.stdout.readline().decode()).groups()
            connection = HTTPConnection("127.0.0.1", int(port), timeout=60)
            connection.request("GET", f"{path}events")
            with connection.getresponse() as events:
                assert any(line.startswith(b"data:") for line in events)
                process.send_signal(2)
                assert (process.communicate(timeout=60)[1], process.returncode) == (b"", 0)
        finally:
            process.kill()


def test_a_story_has_the_renderers_pixels_and_the_faults_of_its_forms(serve, form):
    form.write_text(
        f"{HEAD}animated_image[0,0;2,2;lamp:3,100]button[0,2;4,2;b;Go]tooltip[b;Tip]x[]"
    )
    (story := form.with_suffix(".story")).write_text("show a.formspec\nhover b\nwait 700ms\n")
    tab = Tab(serve(story))
    assert tab.parts["form"]["timeline"]["length"] == 1100
    assert [each["code"] for each in tab.parts["form"]["diagnostics"]] == ["unknown-element"]
    for instant, until in (130, 140), (950, 1000):
        assert tab.sync(time=instant)["frames"][0]["until"] == until
        wanted = formspec_anim.render(story, time=instant, full_window=True)
        assert tab.picture.tobytes() == wanted.tobytes()


def test_a_stack_is_moved_by_two_clicks_until_the_form_is_reset(serve, form):
    def scene(*stacks):
        items = {"a:lamp": {"inventory_image": "lamp_1.png"}}
        return {"inventories": {"context": {"main": [*stacks]}}, "items": items}

    def shows(*stacks):
        wanted = formspec_anim.render(form, scene=scene(*stacks), full_window=True)
        return tab.picture.tobytes() == wanted.tobytes()

    form.write_text(f"{HEAD}list[context;main;0.875,1.5;2,1]")
    tab = Tab(serve(form, scene=scene("a:lamp 2", "a:lamp 3")))
    for x in 610, 670:
        move = {"type": "move", "x": x, "y": 360}
        tab.sync(events=[move, {"type": "press"}, {"type": "release"}])
    tab.sync(events=[{"type": "leave"}])
    assert shows("", "a:lamp 5")
    tab.sync(events=[{"type": "reset"}])
    assert shows("a:lamp 2", "a:lamp 3")
