"""The rules for what a paste broke, as the readers of the page see it."""
