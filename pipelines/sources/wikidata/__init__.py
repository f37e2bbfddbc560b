"""Wikidata's items, as entities and as is-a facts."""
