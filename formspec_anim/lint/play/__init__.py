"""`check --play`: the faults that show when a mod is played."""
