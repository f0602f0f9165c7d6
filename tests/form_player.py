"""An open form, with the clicks and keys that tests give it."""

from drawing import MEDIA, REAL

from formspec_anim.base.source import Source
from formspec_anim.form import resend
from formspec_anim.form.messages import Closed, Fields
from formspec_anim.form.open_form import OpenForm
from formspec_anim.form.slots import slot_named
from formspec_anim.form.targets import aim
from formspec_anim.project.environment import environment_for
from formspec_anim.project.options import Options

CLOSED = Closed()


def sent(messages):
    return [each.fields if isinstance(each, Fields) else each for each in messages]


class Player:
    def __init__(self, body, scene=None, *, served=True, head=REAL):
        self.head = head
        self.environment = environment_for(None, Options(media=[MEDIA], scene=scene))
        self.form = OpenForm(Source(head + body), self.environment, served=served)

    def hover(self, target):
        form = self.form
        if isinstance(target, str) and target.endswith("]"):
            target = slot_named(form.layout, form.state, target).rect.center
        return sent(form.move(form.point_at(target) if isinstance(target, str) else target))

    def click(self, target, button="left", shift=False, double=False):
        self.hover(target)
        messages = []
        for second in (False, True) if double else (False,):
            messages += self.form.press(button, shift, second) + self.form.release(button)
        return sent(messages)

    def drag(self, first, *others, button="left", shift=False):
        self.hover(first)
        messages = sent(self.form.press(button, shift))
        for target in others:
            messages += self.hover(target)
        return messages + sent(self.form.release(button))

    def select(self, name, entry, double=False):
        form = self.form
        view = form.find(name)
        form.move(aim(view))
        form.state, point = view.widget.reveal(form.find(name), form.entry(view.widget, entry))
        return self.click(point, double=double)

    def wheel(self, target, notches):
        self.hover(target)
        return sent(self.form.wheel(notches))

    def keys(self, names):
        return sent([each for name in names.split() for each in self.form.key(name)])

    def write(self, text):
        return sent(self.form.write(text))

    def receive(self, body, survivors=resend.resent):
        self.form.receive(Source(self.head + body), self.environment, survivors)

    def sync(self, **lists):
        scene = self.environment.scene
        inventories = {
            location: {name: lists.get(name, stacks) for name, stacks in each.items()}
            for location, each in scene.inventories.items()
        }
        self.environment = self.environment._replace(scene=scene._replace(inventories=inventories))
        return self.form.sync(self.environment.scene)

    @property
    def focus(self):
        return self.form.state.focus and self.form.state.focus[1]
