"""From text to dependency trees, and what the trees say of a word."""
