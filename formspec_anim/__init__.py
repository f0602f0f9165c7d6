"""Draw, animate and check Luanti formspecs without the game."""
