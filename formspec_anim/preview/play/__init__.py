"""Playing a mod from the page, on a real server."""
