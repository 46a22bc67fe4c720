"""All knowledge of syntax. A format gives blocks, prose, links and comments, and proves edits."""
