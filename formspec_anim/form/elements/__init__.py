"""One module for each family of elements: its signature, its place and its look."""
