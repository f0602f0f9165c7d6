"""`check --play` as a stranger, a changed client, in a world that moves, and with things."""
