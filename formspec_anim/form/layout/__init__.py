"""Typed elements to widgets with pixel boxes, and widgets in a state to draw operations."""
