"""Storyboards: a script is read (script.py), acted (director.py) and filmed (film.py)."""
