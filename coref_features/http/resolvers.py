"""The resolvers that a server offers. A request can name one, and never a file."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from coref_features.service import FeatureService
from extractors.base.errors import InputError

if TYPE_CHECKING:
    from coref_features.resolver.api import Resolver

_ALWAYS = "fast"


class Resolvers:
    def __init__(self, service: FeatureService, models: Sequence[str], encoder: str | None) -> None:
        """Those named are loaded now, so that a bad one stops the server from starting."""
        self._service, self._encoder = service, encoder
        self._loaded: dict[str, Resolver] = {}
        for model in dict.fromkeys(models):
            if (name := Path(model).stem) in self._loaded:
                raise InputError(f"two models would be called {name!r}. Rename the file {model}.")
            self._loaded[name] = self._load(model)
        self.names = list(dict.fromkeys([*self._loaded, _ALWAYS]))

    def named(self, name: str | None) -> "Resolver":
        name = name or self.names[0]
        if name not in self._loaded:  # only now, so that a server of features never loads it
            self._loaded[name] = self._load(None)
        return self._loaded[name]

    def _load(self, model: str | None) -> "Resolver":
        from coref_features.resolver.api import Resolver

        return Resolver(self._service, model=model, encoder=self._encoder)
