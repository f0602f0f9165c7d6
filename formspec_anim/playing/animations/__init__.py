"""Named animations: references, the library that names them, and their plain formspecs."""
