"""Which frame shows when: pure functions of whole milliseconds."""
