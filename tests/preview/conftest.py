import shutil
import threading

import pytest
from PIL import Image

COLORS = {1: (255, 0, 0), 2: (0, 255, 0), 3: (0, 0, 255)}
OFFLINE = (
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
)


@pytest.fixture
def folder(tmp_path):
    """A folder with the textures lamp_1.png to lamp_3.png: red, green and blue."""
    (folder := tmp_path / "forms").mkdir()
    for number, color in COLORS.items():
        Image.new("RGB", (4, 4), color).save(folder / f"lamp_{number}.png")
    return folder


@pytest.fixture
def serve():
    """Starts a preview of a path on a free port of loopback."""
    pytest.importorskip("watchfiles")
    from formspec_anim.preview.server import Server

    servers = []

    def start(path, port=0, **given):
        servers.append(server := Server(path, given, port))
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        return server

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture(scope="module")
def context():
    from browsing import PATIENCE, expect, playwright

    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("chromium is not on PATH")
    expect.set_options(timeout=PATIENCE * 1000)
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium, args=OFFLINE)
        context = browser.new_context(viewport={"width": 1300, "height": 800})
        context.grant_permissions(["clipboard-read", "clipboard-write"])
        context.set_default_timeout(PATIENCE * 1000)
        yield context
        browser.close()


@pytest.fixture
def form(folder):
    return folder / "a.formspec"


@pytest.fixture
def visit(context, serve, form):
    """Opens a page on a path, after writing `text` to `form`. Its console must stay silent."""
    page, complaints = context.new_page(), []
    page.emulate_media(reduced_motion="reduce")  # so that it opens paused, at time 0
    page.on("pageerror", lambda error: complaints.append(str(error)))
    page.on("console", lambda message: complaints.append(message.text))

    def visit(text, path=form, wait="#picture[data-time]", **given):
        if text is not None:
            form.write_text(text)
        page.server = serve(path, **given)
        origin = page.server.origin
        page.on("request", lambda each: origin in each.url or complaints.append(each.url))
        page.goto(page.server.url)
        page.wait_for_selector(wait, state="attached")
        return page

    yield visit
    page.close()
    # Chromium logs each request that is refused, or that finds no server.
    assert [each for each in complaints if not each.startswith("Failed to load resource")] == []


TOY = """\
local function show(name, text)
\tcore.show_formspec(name, "toy:form", table.concat({
\t\t"formspec_version[6]size[8,6]",
\t\t"label[0.5,0.5;" .. core.formspec_escape(text) .. "]",
\t\t"field[1,1;3,1;note;;]",
\t\t"tabheader[1,3;tabs;One,Two;2]",
\t\t"textlist[5,1;2,2;rows;a,b,c]",
\t\t"button[1,4;2,1;go;Go]",
\t\t"button[4,4;2,1;fail;Fail]",
\t}))
end
core.register_chatcommand("toy", {func = function(name) show(name, "Hello") end})
core.register_on_player_receive_fields(function(player, _, fields)
\tif fields.go then
\t\tshow(player:get_player_name(), "Heard " .. fields.note)
\telseif fields.fail then
\t\treturn missing.field
\tend
end)
core.register_craftitem("toy:wand", {on_secondary_use = function() show("player", "Wand") end})
core.register_node("toy:box", {on_construct = function(pos)
\tcore.get_meta(pos):get_inventory():set_size("src", 2)
\tcore.get_meta(pos):set_string("formspec",
\t\t"size[8,5]list[context;src;0,0;2,1]list[current_player;main;0,2;8,1]")
end})
"""


@pytest.fixture
def toy(tmp_path, server):
    """A mod with a command, an item and a node that open forms."""
    (mod := tmp_path / "toy").mkdir()
    (mod / "mod.conf").write_text("name = toy\n")
    (mod / "init.lua").write_text(TOY)
    return mod
