"""Every list of English words, and the rules of spelling that need no model."""
