"""Rebuilds the table of the chat-wording scorer. See README.md here."""
