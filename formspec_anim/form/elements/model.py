"""model[]."""

import math
from typing import Annotated

from formspec_anim.base.color import CLEAR, Color
from formspec_anim.base.geometry import Rect, trunc
from formspec_anim.form.layout import skin
from formspec_anim.form.layout.builder import Builder
from formspec_anim.form.layout.element import BaseElement
from formspec_anim.form.layout.pen import Pen, Sheet
from formspec_anim.form.layout.state import State
from formspec_anim.form.layout.widget import Drawing, View
from formspec_anim.paint.ops import Fill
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
from formspec_anim.syntax.releases import FRACTIONAL_FRAMES_SINCE, GLTF_SINCE
from formspec_anim.syntax.signature import Since

_SHIFT_2D = 0.375  # the client moves all flat drawing by this much of a pixel


class Model(BaseElement):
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
    frame_speed: Annotated[Number, Since(5)] = 0.0

    @property
    def first_rotation(self) -> tuple[float, float]:
        return (self.rotation[0], self.rotation[1]) if len(self.rotation) >= 2 else (0, 0)

    def place(self, form: Builder) -> None:
        style, client = form.styles.style(self.name, "model"), form.client
        frames = self.frame_range
        if client.release < FRACTIONAL_FRAMES_SINCE:
            frames = tuple(map(trunc, frames))
        if client.release < GLTF_SINCE and self.mesh.lower().endswith((".gltf", ".glb")):
            return

        def draw(view: View, pen: Pen) -> None:
            from formspec_anim.media.meshes.models import model_figure  # needs numpy

            rotation = view.value(self.first_rotation)
            figure = client.figure(
                (*self.raws[3:], view.rect.size, rotation),
                lambda: model_figure(
                    self.mesh,
                    self.textures,
                    client.textures,
                    rotation=rotation,
                    continuous=self.continuous,
                    frame_range=(frames[0], frames[1]) if len(frames) == 2 else None,
                    frame_speed=self.frame_speed,
                    rate=client.model_fps,
                    unclipped=view.rect.size,
                ),
            )
            # The client's viewport is the clipped box, so clipping shrinks a model.
            if (background := style.color("bgcolor", CLEAR)) != CLEAR:
                _draw_background(pen, view.clip, background)
            pen.figure(view.clip, figure)

        rect = form.grid.image(self.pos, self.size)
        form.add(ModelBox(self, rect, draw, self.name, noclip=style.flag("noclip")))


class ModelBox(Drawing):
    element: Model

    @property
    def takes_clicks(self) -> bool:
        return self.element.mouse_control

    def look(self, view: View) -> object:
        return view.value(self.element.first_rotation)

    def press(self, view: View) -> State:
        return view.state._replace(grip=view.pointer)

    def move(self, view: View) -> State:
        if not (view.held and self.element.mouse_control and (last := view.state.grip)):
            return view.state
        from formspec_anim.media.meshes.camera import dragged  # needs numpy

        rotation, (x, y) = view.value(self.element.first_rotation), view.pointer
        turned = dragged(rotation, x - last[0], y - last[1])
        return view.with_value(turned)._replace(grip=view.pointer)


def _draw_background(pen: Pen, box: Rect, color: Color) -> None:
    """Draw a window-sized sunken pane squeezed into `box`, which loses some of its edges."""
    window, pane = pen.client.window, Sheet()
    skin.deep_well(pen._replace(sheet=pane, clip=window), window, color)
    scales = (box.width / window.width, box.height / window.height) * 2
    for op in pane.ops:
        assert isinstance(op, Fill)
        edges = zip(op.bounds, scales, strict=True)
        squeezed = Rect(*(math.ceil((edge + _SHIFT_2D) * scale - 0.5) for edge, scale in edges))
        pen.within(box).fill(squeezed.moved(*box.corner), op.color)
