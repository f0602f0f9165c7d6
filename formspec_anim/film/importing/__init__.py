"""Turns an artist's file into textures and the animated_image[] that plays them."""
