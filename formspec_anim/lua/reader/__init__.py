"""Reading a mod's Lua into templates, without running any of it."""
