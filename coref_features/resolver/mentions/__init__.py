"""Finding mentions, and what the text alone says of each."""
