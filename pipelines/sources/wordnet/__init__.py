"""WordNet as a source: found, converted once, and staged by every build."""
