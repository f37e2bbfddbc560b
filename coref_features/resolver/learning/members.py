"""The members of a model's archive, and the trained parts that they hold."""

import json
import re

from coref_features.resolver.learning.boosting import Trees
from coref_features.resolver.learning.counts import Counts

# Columns that models of format 1 know under other names.
_RENAMED = {
    "heralds": "is_cataphor",
    "heralded": "follows_cataphor",
    "strangers": "foreign_branches",
}


class Members(dict[str, bytes]):
    def trees(self, name: str) -> Trees:
        return Trees(self.text(f"{name}.txt"))

    def counts(self, name: str) -> Counts:
        return Counts.from_json(json.loads(self[f"{name}.json"]))

    def text(self, name: str) -> str:
        """LightGBM's text, with the present names of its columns."""
        return re.sub(r"(?m)^feature_names=.*", _renamed, self[name].decode(), count=1)

    @classmethod
    def of(cls, parts: dict[str, Trees | Counts]) -> "Members":
        members = cls()
        for name, part in parts.items():
            if isinstance(part, Trees):
                members[f"{name}.txt"] = part.text.encode()
            else:
                members[f"{name}.json"] = json.dumps(part.to_json()).encode()
        return members


def _renamed(line: re.Match[str]) -> str:
    return re.sub("|".join(_RENAMED), lambda name: _RENAMED[name[0]], line[0])
