"""Boosted trees, corpus counts and cross-validation, which every trained stage uses."""
