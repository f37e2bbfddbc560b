"""Profiles: gender, number, animacy, semantic class and definiteness.

The frequent terms are settled together. Then all go a partition at a time, twice: once to learn
what the words of names say, and once to be scored with that.
"""
