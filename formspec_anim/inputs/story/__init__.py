"""Stories: a script is read (script.py) and acted (director.py)."""
