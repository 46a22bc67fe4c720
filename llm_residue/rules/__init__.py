"""What counts as residue. Rules read blocks, prose and links, and know no format."""
