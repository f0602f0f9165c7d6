"""The linter: its rules, running them, and telling what they found."""
