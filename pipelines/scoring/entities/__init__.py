"""Entities: claims joined by key, the senses of each name, and mined facts given to a sense."""
