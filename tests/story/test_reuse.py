"""A story reuses its elements, drawings and pixels. Each frame must equal one that is made anew."""

from pathlib import Path

import pytest
from drawing import MEDIA, REAL, same

from formspec_anim.base.source import Source
from formspec_anim.film.backdrop import backdrop_color
from formspec_anim.film.film import ops_at
from formspec_anim.film.story import display_of
from formspec_anim.form.form import lay_out
from formspec_anim.form.layout.display import display
from formspec_anim.load import load
from formspec_anim.paint.canvas import Canvas
from formspec_anim.paint.painter import Painter
from formspec_anim.project.options import Options

BODY = """
label[0.5,0.5;Two\nlines] animated_image[2,0;1,1;dot;dot_3.png;1;0]
button[4,0;2,1;b;Go] tooltip[b;Tip]
scrollbar[9,2;0.5,3;vertical;s;0] scroll_container[6,2;3,3;s;vertical;0.1;0]
image_button[0,2.5;1,1;dot_1.png;in;In] scroll_container_end[]
field[0,3;3,1;f;Name;] list[context;main;0,5;3,1] image[8,7;1,1;dot_2.png]
model[4,5;2,2;m;wedge.obj;moss.png]
"""
LIBRARY = """
version = 1
[sequences.wave]
texture = "dot"
frames = 3
durations = [70]
blend_in = 0.1
props = [{ texture = "dot_2.png", x = 0.5, y = 3 }]
"""
STEPS = """
put main[1] "a:b 5"
play dot wave for=500ms
hover b in=60ms
wait 450ms
play in wave for=300ms
click main[1] in=60ms
click main[2] in=60ms
type f "ab" in=60ms
hover m in=60ms
press
hover 5.5,6.2 in=60ms
release
"""


@pytest.mark.parametrize("given", [{}, {"backdrop": "none"}, {"client": "5.4"}])
def test_each_frame_is_as_if_made_anew(story, given):
    options = Options(media=(MEDIA, Path()), **given)
    Path("animations.toml").write_text(LIBRARY)
    shots = load(story(STEPS, BODY), options).shots
    assert len({shot.blends for shot in shots}) > 5
    client, backdrop = shots[0].sent.environment.client, backdrop_color(options)
    area = shots[0].sent.form.layout.rect
    canvas = Canvas(Painter(client.textures, client.window.size), [], area, backdrop)
    for shot in shots:
        shot = shot._replace(pointer_shown=False)
        text = "".join(each.node.text for each in shot.sent.form_with(shot.blends).elements)
        assert text.startswith(REAL)
        anew = display(lay_out(Source(text), shot.sent.environment).layout, shot.state)
        reused = display_of(shot, options)
        ops = ops_at(reused, shot.age)
        assert ops == ops_at(anew, shot.age)
        assert reused.bounds == anew.bounds
        canvas.show(ops)
        whole = Painter(client.textures, client.window.size).paint(ops, area, backdrop)
        assert same(canvas.image, whole)
