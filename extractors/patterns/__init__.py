"""A pattern language over noun phrases, and the patterns written in it."""
