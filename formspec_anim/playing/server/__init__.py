"""A temporary Luanti server on loopback, and a player that joins it."""
