"""AI-section labels: comments in which authors mark what a model wrote."""
