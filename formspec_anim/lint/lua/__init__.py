"""Checking a mod's Lua as it is written. The rules say nothing that a hole could make untrue."""
