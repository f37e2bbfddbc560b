"""The sources of knowledge."""
