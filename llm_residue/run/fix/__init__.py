"""Apply findings' edits, and save the result."""
