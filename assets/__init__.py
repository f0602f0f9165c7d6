"""Fonts, textures, demos and other data that ship with the package."""
