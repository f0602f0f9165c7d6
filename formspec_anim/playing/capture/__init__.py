"""Forms from whole games and mods, taken from the real Luanti server."""
