"""Running tasks here or on a cluster, and caching what they write."""
