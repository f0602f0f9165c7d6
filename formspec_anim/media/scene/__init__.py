"""All that decides the picture besides the form: prepend, inventories, items and metadata."""
