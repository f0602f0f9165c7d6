"""Every rule, each with its check, its explanation and its examples. A module is a family."""

from collections.abc import Iterable
from importlib import import_module

from formspec_anim.lint.rule import Rule

# Of two causes that fit one element, the first in this order is reported.
FAMILIES = (
    *("brackets", "animation", "separators", "parameters", "structure", "texts", "values"),
    *("markup", "styling", "names", "versions", "geometry", "clipping", "covering", "legibility"),
    *("backgrounds", "scrolling", "inventories", "keyboard", "textures", "meshes", "media"),
    *("stories", "playing", "lua"),
)
# `render` reports only errors in a form's text, and starts sooner without these families.
WITHOUT_TEXT_ERRORS = {
    *("styling", "geometry", "clipping", "covering", "legibility", "backgrounds", "scrolling"),
    *("inventories", "keyboard", "meshes", "media", "stories", "playing", "lua"),
}


def rules_of(families: Iterable[str]) -> list[Rule]:
    modules = (import_module(f"{__name__}.{family}") for family in families)
    return [each for module in modules for each in vars(module).values() if isinstance(each, Rule)]
