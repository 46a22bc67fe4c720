"""The rules about names and a team's own phrases, on pages and on drafts."""
