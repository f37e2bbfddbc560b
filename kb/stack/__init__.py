"""Several knowledge bases read as one. Start at `store.py`, then `layers.py`."""
