"""The `Knowledge` interface, its records, and the look-ups built on it. There is no SQL here."""
