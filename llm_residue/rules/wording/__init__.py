"""`chat-phrase`: wording that is addressed to a chat user."""
