"""Turn each format into blocks and zones that point into its source. Readers know no rule."""
