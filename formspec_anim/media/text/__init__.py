"""Text as the client sets it: colour and translation escapes, fonts and wrapping."""
