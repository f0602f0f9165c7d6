"""The elements that can be added, each with an example that works as it is."""

from functools import cache

from formspec_anim.form.elements.registry import read
from formspec_anim.preview.message import Json

# What follows the element's name. `@` is its position, and `#` a name that the form lacks so far.
# The first are those that most forms need.
EXAMPLES = {
    "label": "[@;Text]",
    "button": "[@;3,0.8;#;Button]",
    "button_exit": "[@;3,0.8;#;Close]",
    "field": "[@;4,0.8;#;Name;]",
    "list": "[current_player;main;@;4,1]",
    "image": "[@;1,1;heart.png]",
    "box": "[@;3,1;#00000080]",
    "checkbox": "[@;#;Option;false]",
    "dropdown": "[@;3,0.8;#;One,Two,Three;1]",
    "textarea": "[@;4,2;#;Notes;]",
    "textlist": "[@;3,2;#;One,Two,Three;1]",
    "image_button": "[@;1,1;plus.png;#;]",
    "item_image": "[@;1,1;air]",
    "tabheader": "[0,0;#;One,Two;1]",
    "tooltip": "[@;2,1;Text]",
    "container": "[@]container_end[]",
    "allow_close": "[true]",
    "anchor": "[0.5,0.5]",
    "animated_image": "[@;1,1;#;crack_anylength.png;5;200]",
    "background": "[@;3,2;progress_bar_bg.png]",
    "background9": "[@;3,2;progress_bar_bg.png;false;8]",
    "bgcolor": "[#202020e0]",
    "button_key": "[@;3,0.8;#;]",
    "button_url": "[@;3,0.8;#;Website;https://www.luanti.org]",
    "button_url_exit": "[@;3,0.8;#;Website;https://www.luanti.org]",
    "field_close_on_enter": "[field;false]",
    "field_enter_after_edit": "[field;true]",
    "formspec_version": "[6]",
    "hypertext": "[@;4,2;#;Some <b>bold</b> text]",
    "hypertip": "[@;2,1;;10;#;Some <b>bold</b> text]",
    "image_button_exit": "[@;1,1;clear.png;#;]",
    "item_image_button": "[@;1,1;air;#;]",
    "listcolors": "[#808080;#c0c0c0]",
    "listring": "[]",
    "model": "[@;2,3;#;character.b3d;character.png]",
    "no_prepend": "[]",
    "padding": "[0.05,0.05]",
    "position": "[0.5,0.5]",
    "pwdfield": "[@;4,0.8;#;Password]",
    "real_coordinates": "[true]",
    "scroll_container": "[@;4,3;#;vertical]scroll_container_end[]",
    "scrollbar": "[@;0.4,3;vertical;#;0]",
    "scrollbaroptions": "[max=100]",
    "set_focus": "[field]",
    "size": "[8,6]",
    "style": "[button;bgcolor=green]",
    "style_type": "[label;font=bold]",
    "table": "[@;4,2;#;One,Two,Three;1]",
    "tablecolumns": "[text]",
    "tableoptions": "[border=false]",
    "vertlabel": "[@;Text]",
}
# These count only for what is written after them.
GO_FIRST = ("style", "style_type", "set_focus", "scrollbaroptions", "tablecolumns", "tableoptions")

# The first parameter of these is the name of another element.
NAME_THE_SELECTION = ("style", "set_focus", "field_close_on_enter", "field_enter_after_edit")


@cache
def palette() -> list[Json]:
    """List each element's name with the first sentence of its description."""
    return [{"name": name, "about": _about(name)} for name in EXAMPLES]


def _about(name: str) -> str:
    shape = type(read(name + EXAMPLES[name].replace("@", "0,0"))[0])
    sentence = (shape.__doc__ or "").split("\n")[0].split(". ")[0].rstrip(".")
    return sentence + "; it closes the form" * name.endswith("_exit")
