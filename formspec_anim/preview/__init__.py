"""The live preview: a server on loopback that draws for the page in assets/preview."""
