"""Pictures that are kept in a repository: making them, and telling when they are stale."""
