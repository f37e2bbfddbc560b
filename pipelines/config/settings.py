"""The former home of `setting`, which scoring/assembly.py still imports."""

from pipelines.settings import setting

__all__ = ["setting"]
