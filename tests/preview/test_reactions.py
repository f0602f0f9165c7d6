"""The wheel, dragging and typing. The steps are those of the client's widgets."""

from formspec_anim.base.source import Source
from formspec_anim.form import targets
from formspec_anim.form.form import lay_out
from formspec_anim.form.layout import interact
from formspec_anim.project.environment import environment_for
from formspec_anim.project.options import Options


def layout_of(body):
    text = f"formspec_version[6]size[8,8]{body}"
    return lay_out(Source(text), environment_for(None, Options())).layout


def pointing_at(layout, name):
    view = targets.find(layout, layout.state, name)
    return view.widget, interact.move(layout, layout.state, targets.aim(view))


def scrolling(inner):
    return layout_of(
        f"scroll_container[0,0;6,6;bar;vertical]{inner}scroll_container_end[]"
        "scrollbaroptions[smallstep=7]scrollbar[7,0;0.5,8;vertical;bar;0]"
    )


def test_the_wheel_reaches_the_container_around_a_button():
    layout = scrolling("button[1,1;2,2;go;Go]")
    bar, state = pointing_at(layout, "bar")[0], pointing_at(layout, "go")[1]
    assert bar.position(interact.wheel(layout, state, 2)) == 14
    assert bar.position(interact.wheel(layout, interact.wheel(layout, state, -5), 1)) == 7


def test_a_list_that_overflows_keeps_the_wheel():
    layout = scrolling(f"textlist[1,1;2,2;rows;{','.join('abcdefghijklmnop')}]")
    bar, (rows, state) = pointing_at(layout, "bar")[0], pointing_at(layout, "rows")
    state = interact.wheel(layout, state, 1)
    assert rows.scrollbar.position(state) > 0
    assert bar.position(state) == 0


def test_the_thumb_follows_the_pointer_until_it_is_let_go():
    layout = scrolling("")
    view = targets.find(layout, layout.state, "bar")
    bar, thumb = view.widget, view.widget.slider(view).thumb
    x, y = thumb.center[0], thumb.bottom - 2
    state = interact.press(layout, interact.move(layout, layout.state, (x, y)))
    assert bar.position(interact.move(layout, state, (x + 1, y))) == 0
    state = interact.move(layout, state, (x - 200, y + 100))
    assert abs(bar.slider(view._replace(state=state)).thumb.top - thumb.top - 100) <= 1
    dropped = interact.move(layout, interact.release(layout, state), (x, y))
    assert bar.position(dropped) == bar.position(state)


def test_an_arrow_does_not_drag():
    layout = scrolling("")
    view = targets.find(layout, layout.state, "bar")
    arrow = view.widget.slider(view).buttons[1].center
    state = interact.press(layout, interact.move(layout, layout.state, arrow))
    assert view.widget.position(interact.move(layout, state, view.rect.center)) == 7


def test_keys_go_to_the_focused_field():
    layout = layout_of("field[0,0;4,1;one;;ab]textarea[0,2;4,2;many;;ab]button[0,5;2,1;go;Go]")
    for name, wanted in ("one", "acd"), ("many", "ac\nd"):
        box, state = pointing_at(layout, name)
        state = interact.keyed(layout, interact.press(layout, state), "\bc\nd")
        assert box.text_in(state) == wanted
    assert interact.keyed(layout, interact.press(layout, pointing_at(layout, "go")[1]), "x") is None
