"""Formspecs to other formspecs that draw the same picture."""
