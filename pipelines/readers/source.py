"""The former name of `InputFile`, which docs/extending.md still uses."""

from pipelines.readers.input_file import InputFile as Source

__all__ = ["Source"]
