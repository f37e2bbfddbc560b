"""Queries for the knowledge in one build, a batch at a time."""
