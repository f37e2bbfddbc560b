"""Trains the model that ties descriptions to their names. `train` says how."""
