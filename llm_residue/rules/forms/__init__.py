"""Find the forms of residue in a passage. Rules know no format."""
