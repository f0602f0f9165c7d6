"""A tab of the preview without a browser: it asks over HTTP what the page asks."""

import json
import time
from http.client import HTTPConnection
from io import BytesIO

from PIL import Image

MIDDLE = (640, 360)
JSON = {"Content-Type": "application/json"}


def request(server, method, path, body=None, headers=None, secret=None):
    connection = HTTPConnection(*server.socket.getsockname(), timeout=60)
    try:
        start = f"/{server.secret.text}" if secret is None else secret
        connection.request(method, start + path, body, headers or {})
        response = connection.getresponse()
        return response, response.read()
    finally:
        connection.close()


def patches_of(reply):
    return [patch for frame in reply.get("frames", ()) for patch in frame["patches"]]


class Tab:
    def __init__(self, server, name="tab", **asked):
        self.server, self.asked = server, {"page": name, "serial": 0, **asked}
        self.parts, self.picture = {}, None
        self.sync()

    def post(self, path, **message):
        return request(self.server, "POST", path, json.dumps(self.asked | message), JSON)

    def sync(self, **message):
        response, body = self.post("/sync", **message)
        assert response.status == 200, body
        reply = json.loads(body[4 : (start := 4 + int.from_bytes(body[:4]))])
        self.asked["serial"] = reply["serial"]
        self.parts |= reply["parts"]
        if "size" in reply and (not self.picture or list(self.picture.size) != reply["size"]):
            self.picture = Image.new("RGBA", reply["size"])
        pixels = BytesIO(body[start:])
        for left, top, right, bottom in patches_of(reply):
            size = right - left, bottom - top
            patch = Image.frombytes("RGBA", size, pixels.read(4 * size[0] * size[1]))
            self.picture.paste(patch, (left, top))
        return reply

    @property
    def middle(self):
        return self.picture and self.picture.getpixel(MIDDLE)

    def until(self, condition):
        """Asks again only when told of a change, as the page does."""
        seen, deadline = -1, time.monotonic() + 30
        while not condition():
            assert time.monotonic() < deadline, self.parts
            if (changes := self.server.workspace.wait(seen, 1)) != seen:
                seen = changes
                self.sync()

    def call(self, path, status=200, **message):
        """As the page, which a browser names as the origin. Returns the answer, or the refusal."""
        origin = {"Origin": self.server.origin}
        text = json.dumps(self.asked | message)
        response, body = request(self.server, "POST", path, text, JSON | origin)
        assert response.status == status, body
        self.sync()
        return json.loads(body) if status == 200 else body.decode()

    def number(self, text):
        """Of the first element whose source has this text."""
        elements = enumerate(self.parts["form"]["elements"])
        return next(number for number, each in elements if text in each["source"])

    def box(self, text):
        return self.parts["boxes"][str(self.number(text))][0]

    def selection(self, *texts):
        return {"revision": self.parts["form"]["revision"], "elements": [*map(self.number, texts)]}

    def edit(self, action, *texts, **more):
        return self.call("/edit", action=action, **self.selection(*texts) | more)

    def details(self, *texts):
        self.sync(selection=self.selection(*texts))
        return self.parts["details"]

    def click(self, text, across=None, down=None, **options):
        """In the middle of an element, or so many pixels from its corner."""
        left, top, right, bottom = self.box(text)
        x = (left + right) // 2 if across is None else left + across
        y = (top + bottom) // 2 if down is None else top + down
        button = [{"type": kind, **options} for kind in ("press", "release")]
        self.sync(events=[{"type": "move", "x": x, "y": y}, *button])
