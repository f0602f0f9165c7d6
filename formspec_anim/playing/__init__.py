"""Players at forms, with or without a server. `play` is taken by the public function."""
