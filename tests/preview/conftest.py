import threading

import pytest
from PIL import Image

COLORS = {1: (255, 0, 0), 2: (0, 255, 0), 3: (0, 0, 255)}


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
    from formspec_anim.tools.preview.server import Server

    servers = []

    def start(path, **given):
        servers.append(server := Server(path, given, 0))
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        return server

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()
