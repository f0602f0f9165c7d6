"""Rewrites formspecs as other formspecs that draw the same picture."""
