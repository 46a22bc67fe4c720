"""Plan safe edits, apply them, and save the result."""
