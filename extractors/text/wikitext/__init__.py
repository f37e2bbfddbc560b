"""Wikitext in, prose and links out."""

from extractors.text.wikitext.page import WikiPage

__all__ = ["WikiPage"]
