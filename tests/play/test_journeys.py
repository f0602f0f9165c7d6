"""What we send and draw, against the real client. journeys/README.md says how it was recorded."""

import json
import shutil
from pathlib import Path

import pytest
from in_process import run
from PIL import Image, ImageChops

JOURNEYS = Path(__file__).parent.resolve() / "journeys"
CLEAR = 64  # levels. The bundled font and textures differ a little from the client's.


@pytest.mark.parametrize("name", sorted(story.stem for story in JOURNEYS.glob("*.story")))
def test_the_journey_is_the_clients(name, minetest_game):
    story = shutil.copy(JOURNEYS / f"{name}.story", ".")
    setup = "--game", minetest_game, "--mod", JOURNEYS / "lab"
    run("render", story, "-o", "out.png", "--trace", "trace.jsonl", "--full-window", *setup)
    events = map(json.loads, Path("trace.jsonl").read_text().splitlines())
    sent = [{"form": e["form"], "fields": e["fields"]} for e in events if e["event"] == "sent"]
    assert sent == json.loads((JOURNEYS / f"{name}.sent.json").read_text())
    for shot in JOURNEYS.glob(f"{name}.*.png"):
        wanted = Image.open(shot).convert("RGBA")
        bands = ImageChops.difference(wanted, Image.open(shot.name).convert("RGBA")).split()
        worst = ImageChops.lighter(bands[0], ImageChops.lighter(bands[1], bands[2]))
        worst = ImageChops.darker(worst, wanted.getchannel("A"))
        assert sum(worst.histogram()[CLEAR:]) == 0, shot.name
