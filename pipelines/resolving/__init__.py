"""Resolving a corpus on Beam. The resolver is handed in, so this package does not import it."""
