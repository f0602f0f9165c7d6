"""Streaming writers of pictures and animations."""
