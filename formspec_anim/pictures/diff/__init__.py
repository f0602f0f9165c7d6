"""What changed between two forms, stories or pictures, or since a git revision."""
