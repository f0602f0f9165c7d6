"""The search for a mod's forms on the real server. `capture` and `check --play` share it."""

STEPS = 4000  # the default budget
