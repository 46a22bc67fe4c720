"""`--since`: what has changed since a git commit."""
