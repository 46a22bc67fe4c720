"""The rules about names and a team's own phrases, which run on pages and on drafts alike."""
