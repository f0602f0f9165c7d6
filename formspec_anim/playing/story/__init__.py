"""Stories: a script is read (script.py) and run (director.py)."""
