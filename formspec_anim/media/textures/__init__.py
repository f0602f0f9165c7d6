"""Texture strings: reading them, which needs no Pillow, and making their pixels."""
