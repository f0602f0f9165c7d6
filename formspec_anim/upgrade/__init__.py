"""From legacy coordinates to real ones, with each element left where it was."""
