"""formspec-anim.toml: a mod's defaults, and the pictures that `build` makes."""
