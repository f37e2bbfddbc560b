"""From what people type, and from wikitext, to plain prose."""
