"""One schema for every front end, and the ways to load it."""
