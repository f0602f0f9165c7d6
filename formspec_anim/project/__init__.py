"""What a run works on: its options, the project file, and where Luanti, games and mods are."""
