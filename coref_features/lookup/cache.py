"""A bounded cache that fills its gaps a batch at a time."""

import threading
from collections import OrderedDict, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any, TypeVar

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")

_NEW = object()


class Cache:
    """Keeps the `size` most recently used entries in each namespace. It is thread-safe.

    A larger batch is kept whole until the next one, since a long document is asked about often.
    """

    def __init__(self, size: int) -> None:
        self._size = size
        self._namespaces: dict[Hashable, OrderedDict[Any, Any]] = defaultdict(OrderedDict)
        self._lock = threading.Lock()

    def __len__(self) -> int:
        with self._lock:
            return sum(map(len, self._namespaces.values()))

    def get(
        self, namespace: Hashable, keys: Iterable[K], load: Callable[[list[K]], Mapping[K, V]]
    ) -> dict[K, V]:
        """The entries for the keys, with one call of `load` for all that are new.

        A key that `load` leaves out is remembered as absent, and left out here too.
        """
        wanted = dict.fromkeys(keys)
        found: dict[K, V] = {}
        missing = []
        with self._lock:
            entries = self._namespaces[namespace]
            for key in wanted:
                entry = entries.get(key, _NEW)
                if entry is _NEW:
                    missing.append(key)
                    continue
                entries.move_to_end(key)
                if entry is not None:
                    found[key] = entry
        if missing:
            # Outside the lock: two threads may load one key, but neither waits on the other's SQL.
            loaded = load(missing)
            with self._lock:
                for key in missing:
                    entries[key] = entry = loaded.get(key)
                    if entry is not None:
                        found[key] = entry
                for _ in range(len(entries) - max(self._size, len(wanted))):
                    entries.popitem(last=False)
        return found
