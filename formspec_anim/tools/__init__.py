"""The ways in for a user: the command line, the preview and `build`."""
