"""Lua as it is written: its files, its syntax tree, and the templates that its strings make."""
