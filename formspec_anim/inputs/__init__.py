"""Any input to forms, through `load()` in load.py."""
