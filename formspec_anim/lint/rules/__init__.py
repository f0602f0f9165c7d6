"""Every rule, each with its check, its explanation and its examples."""
