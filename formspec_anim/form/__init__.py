"""The client's side of a form: its elements, their layout, and the form while it is open."""
