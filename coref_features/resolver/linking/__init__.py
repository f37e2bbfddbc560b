"""Scoring pairs of mentions, and linking them into chains."""
