"""Node icons and `model[]`, drawn by a software rasteriser."""
