"""Wikitext in, prose and links out."""
