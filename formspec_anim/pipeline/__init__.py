"""Joins the stages: from a file and options to a layout, a film and its frames."""
