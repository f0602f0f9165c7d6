"""Helpers for tests that look at what a form draws."""

from pathlib import Path

from PIL import Image, ImageChops

import formspec_anim
from formspec_anim.base.source import Source
from formspec_anim.form.form import lay_out
from formspec_anim.form.layout.display import display
from formspec_anim.form.layout.views import views_of
from formspec_anim.project.environment import environment_for
from formspec_anim.project.options import Options

MEDIA = Path(__file__).parent / "reference/pointer/media"
# In the default window a unit of this form is 53 pixels, and the form is 530 by 424.
REAL = "formspec_version[11]size[10,8]"
LEGACY = "size[9,7]"
RED, GREEN, BLUE = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255)
BLACK, WHITE = (0, 0, 0, 255), (255, 255, 255, 255)


def draw(form, **options):
    return formspec_anim.render(form, **{"media": [MEDIA], "backdrop": "black", **options})


def alike(first, second, **options):
    """Whether two bodies of a form with real coordinates give the same picture."""
    return same(draw(REAL + first, **options), draw(REAL + second, **options))


def same(first, second):
    return first.size == second.size and first.tobytes() == second.tobytes()


def ink(body, header=REAL, **options):
    """The box of all that the body adds to the empty form, from the form's corner."""
    options["full_window"] = True
    empty, drawn = (draw(header + each, **options).convert("RGB") for each in ("", body))
    box = ImageChops.difference(empty, drawn).getbbox()
    x, y = layout_of(header, **options).rect.corner
    return box and (box[0] - x, box[1] - y, box[2] - x, box[3] - y)


def form_of(form, **options):
    return lay_out(Source(form), environment_for(None, Options(**{"media": [MEDIA], **options})))


def layout_of(form, **options):
    return form_of(form, **options).layout


def boxes(form, **options):
    """Each named widget's box, from the form's corner."""
    layout = layout_of(form, **options)
    x, y = layout.rect.corner
    views = views_of(layout, layout.state)
    return {view.widget.name: tuple(view.rect.moved(-x, -y)) for view in views if view.widget.name}


def texts(layout, state=None):
    return [box.text for box in display(layout, state or layout.state).sheet.texts]


def codes(form, **options):
    film = formspec_anim.animate(form, **{"media": [MEDIA], **options})
    return [diagnostic.code for diagnostic in film.diagnostics]


def solid(folder, name, *colors):
    """A strip with one pixel for each colour."""
    image = Image.new("RGBA", (1, len(colors)))
    image.putdata(colors)
    image.save(folder / name)
