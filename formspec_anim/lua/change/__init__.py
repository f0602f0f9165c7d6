"""Changing an author's Lua. `proof.py` is the way in: nothing is saved that it has not proved."""
