"""A mod's Lua source: parsing, reading, running and changing it."""
