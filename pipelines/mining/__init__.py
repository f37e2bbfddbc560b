"""From input files to merged counts."""
