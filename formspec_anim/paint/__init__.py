"""Draw operations, and the painter that turns them into pixels."""
