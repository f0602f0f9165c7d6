"""model[]."""

from typing import Annotated

from formspec_anim.color import CLEAR
from formspec_anim.layout.builder import Builder
from formspec_anim.layout.element import Element
from formspec_anim.layout.pen import Pen
from formspec_anim.layout.widget import Drawing, View
from formspec_anim.syntax.escapes import unescape
from formspec_anim.syntax.kinds import (
    Extent,
    Flag,
    Kind,
    Name,
    Number,
    Numbers,
    Position,
    read_entries,
)
from formspec_anim.syntax.signature import Since


class Model(Element):
    """A mesh with its textures. It can turn, and play a skeletal animation."""

    names = ("model",)
    since = Since(4)
    pos: Position
    size: Extent
    name: Name
    mesh: Annotated[str, Kind("mesh", unescape)]
    textures: Annotated[tuple[str, ...], Kind("textures", read_entries)]
    rotation: Numbers = ()
    continuous: Flag = False
    mouse_control: Flag = True
    frame_range: Numbers = ()
    frame_speed: Number = 0.0

    def place(self, form: Builder) -> None:
        style, client = form.styles.style(self.name, "model"), form.client
        rotation, frames = self.rotation, self.frame_range

        def draw(view: View, pen: Pen) -> None:
            from formspec_anim.meshes.models import model_figure  # needs numpy

            figure = client.figure(
                tuple(self.raws[3:]),
                lambda: model_figure(
                    self.mesh,
                    self.textures,
                    client.textures,
                    rotation=(rotation[0], rotation[1]) if len(rotation) >= 2 else (0, 0),
                    continuous=self.continuous,
                    frame_range=(frames[0], frames[1]) if len(frames) == 2 else None,
                    frame_speed=self.frame_speed,
                    rate=client.model_fps,
                ),
            )
            pen.fill(view.rect, style.color("bgcolor", CLEAR))
            pen.figure(view.rect, figure)

        rect = form.grid.image(self.pos, self.size)
        form.add(Drawing(self, rect, draw, self.name, noclip=style.flag("noclip")))
