"""A crawl's output file, and the record beside it that lets the crawl resume."""

import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from extractors.base.errors import InputError, JobError


@dataclass
class CrawlState:
    """Titles carry their namespace prefix here, as the API wants them."""

    settings: dict[str, Any]
    # Categories still to list, as [title, depth], and how far the first one's list has got.
    queue: list[list[Any]] = field(default_factory=list)
    position: dict[str, Any] = field(default_factory=dict)
    categories_to_describe: list[str] = field(default_factory=list)
    titles_to_fetch: list[str] = field(default_factory=list)
    seen: set[str] = field(default_factory=set)
    written: set[str] = field(default_factory=set)
    articles: int = 0
    categories: int = 0
    links: int = 0
    skipped: int = 0
    output_bytes: int = 0


class CrawlFile:
    """The state is saved after the lines that it covers, so a crash loses one step at most."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._state_path = Path(f"{path}.crawl-state")
        if path.is_dir() or not path.parent.is_dir():
            raise InputError(f"--output {path} must be a file in a folder that exists.")

    def resume(self, settings: dict[str, Any], restart: bool) -> CrawlState | None:
        """The state to go on from, or None for a new crawl."""
        size = self.path.stat().st_size if self.path.exists() else 0
        if size and not self._state_path.exists():
            raise InputError(
                f"{self.path} exists and is no crawl to resume. Give another --output."
            )
        if restart or not size:
            return None
        advice = "Give another --output, or --restart to discard it."
        try:
            state = CrawlState(**json.loads(self._state_path.read_bytes()))
            state.seen, state.written = set(state.seen), set(state.written)
        except (ValueError, TypeError):
            raise InputError(f"{self._state_path} is damaged. {advice}") from None
        if changed := [name for name in settings if state.settings.get(name) != settings[name]]:
            was = ", ".join(f"{name} {state.settings.get(name)}" for name in changed)
            raise InputError(f"{self.path} holds a crawl with {was}. {advice}")
        if size < state.output_bytes:
            raise InputError(f"{self.path} is shorter than the crawl left it. {advice}")
        return state

    def commit(self, state: CrawlState, lines: Iterable[Mapping[str, Any]]) -> None:
        data = "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines).encode()
        partial = Path(f"{self._state_path}.partial")
        try:
            with self.path.open("ab") as output:
                output.truncate(state.output_bytes)
                output.write(data)
                output.flush()
                os.fsync(output.fileno())
            state.output_bytes += len(data)
            partial.write_text(json.dumps(vars(state), default=list), "ascii")
            partial.replace(self._state_path)
        except OSError as error:
            raise JobError(f"{self.path} cannot be written: {error.strerror}.") from None
