"""Checking staged tables, and publishing them as a build."""
