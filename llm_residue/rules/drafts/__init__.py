"""The rules that compare a draft with the sources that its model was given."""
