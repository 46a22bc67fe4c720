"""The values that every room shares: text, blocks, findings and settings."""
