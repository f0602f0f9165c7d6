"""Editing a form from the page: a gesture becomes edits to the form, and those edits to a file."""
