"""Draw, animate and check Luanti formspecs without the game.

All that is public is in `__all__`. The modules inside the package may change at any time.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from formspec_anim.api import (
        Animation,
        Diagnostic,
        Element,
        FormspecError,
        Frame,
        animate,
        check,
        parse,
        register_element,
        render,
        save,
        text_of,
    )
    from formspec_anim.player import Form, Player, play
else:

    def __getattr__(name):
        # On demand, so that a command loads only the stages that it runs.
        if name not in __all__:
            raise AttributeError(f"module 'formspec_anim' has no attribute {name!r}")
        if name in ("Form", "Player", "play"):
            from formspec_anim import player

            return getattr(player, name)
        from formspec_anim import api

        return getattr(api, name)

    def __dir__():
        return __all__


__all__ = [
    "Animation",
    "Diagnostic",
    "Element",
    "Form",
    "FormspecError",
    "Frame",
    "Player",
    "animate",
    "check",
    "parse",
    "play",
    "register_element",
    "render",
    "save",
    "text_of",
]
