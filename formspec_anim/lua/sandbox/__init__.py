"""Forms from single Lua files, which run in a sandbox in a subprocess."""
