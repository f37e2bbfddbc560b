"""The extractors: each reads an analysed batch, and says what it saw."""
