"""Turns typed elements into widgets with pixel boxes, and widgets into draw operations."""
