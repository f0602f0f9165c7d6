"""Steps (steps.py), the stories that are made of them, and the screen that they act on."""
