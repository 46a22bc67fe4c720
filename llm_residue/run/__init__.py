"""Drop the findings that a suppression or the baseline accepts."""
