"""Named animations: references, the library that names them, and their plain formspecs.

- reference.py: `normalize` gives the value that says what plays.
- library.py: `library_path`, `load_library`, `save_entry` and `delete_entry`.
- performance.py: `resolve` looks a reference up; the result has a `length`; `files_of` checks it.
- lowering.py: `emit` gives text to paste, and `lowered` a form's text at one instant.
- film.py: `film_playing` gives a form with a reference playing, ready to render.
"""
