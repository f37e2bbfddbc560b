"""The chains made so far, as disjoint sets of a table's rows."""

from coref_features.resolver.document import Mention
from coref_features.resolver.linking.constraints import Constraints
from coref_features.resolver.linking.profiles import Profile


class Partition:
    """Each chain has a profile. A lone mention's is made when first used."""

    def __init__(self, mentions: list[Mention], constraints: Constraints | None) -> None:
        self._mentions, self._constraints = mentions, constraints
        self._parents = list(range(len(mentions)))
        self._profiles: dict[int, Profile] = {}

    def find(self, row: int) -> int:
        while self._parents[row] != row:
            row = self._parents[row]
        return row

    def profile(self, row: int) -> Profile:
        if (root := self.find(row)) not in self._profiles:
            given = self._constraints
            self._profiles[root] = (
                given.profile(root) if given else Profile.of(self._mentions[root])
            )
        return self._profiles[root]

    def join(self, antecedent: int, anaphor: int) -> None:
        roots = self.find(anaphor), self.find(antecedent)
        smaller, larger = sorted(roots, key=lambda root: self.profile(root).size)
        if smaller != larger:
            self.profile(larger).add(self._profiles.pop(smaller))
            self._parents[smaller] = larger
