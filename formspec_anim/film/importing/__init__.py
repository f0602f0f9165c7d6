"""An artist's file to textures and the animated_image[] that plays them."""
