"""Text to syntax tree, and the typed signatures that give its parameters meaning."""
