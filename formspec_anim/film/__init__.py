"""Forms over time, and from there to frames and files."""
