"""An anaphor's possible anchors, and what the text alone says of each."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from coref_features.resolver.bridging.phrases import noun_phrases
from coref_features.resolver.bridging.traits import list_start, phrase_traits
from coref_features.resolver.classic import lappin_leass
from coref_features.resolver.document import (
    Chain,
    Kind,
    Mention,
    ParsedDocument,
    ResolvedDocument,
    Token,
)
from coref_features.resolver.learning import boosting
from coref_features.resolver.learning.boosting import Columns, Groups, Indices, column_names

_NEAREST = 30
_HORIZON = 250
_TOPICS = 5
_NAMESAKES = 3
_STEPS_UP = 6
# An anchor has these of its latest mention, and the rest of its latest noun.
_OF_THE_MENTION = column_names(
    "subject object oblique modifier embedded pronoun listed cue_ahead new root depth"
)


class Setting:
    """A document's noun phrases, and the entities that coreference has made of them."""

    def __init__(
        self, parsed: ParsedDocument, phrases: list[Mention], chains: Sequence[Chain]
    ) -> None:
        self.parsed, self.phrases = parsed, phrases
        row_of = {mention.span: row for row, mention in enumerate(phrases)}
        # Each phrase's entity, as the row of its first mention, and the row that best describes it.
        self.entity, self.description = np.arange(len(phrases)), np.arange(len(phrases))
        for chain in chains:
            rows = sorted(row_of[span] for span in chain if span in row_of)
            noun = None
            for row in rows:
                noun = row if phrases[row].kind in (Kind.NAME, Kind.NOMINAL) else noun
                self.entity[row], self.description[row] = rows[0], row if noun is None else noun
        self.traits = phrase_traits(parsed, phrases)
        self.traits["new"] = self.entity == np.arange(len(phrases))
        self._salience = np.array([sum(lappin_leass.factors(m).values()) for m in phrases])
        self._lemmas = [mention.head.lemma.lower() for mention in phrases]
        self._content = [
            {t.lemma.lower() for t in parsed.tokens[slice(*m.span)] if t.tag[:2] in ("NN", "JJ")}
            for m in phrases
        ]
        self._joined = Counter(map(_noun_and_owner, parsed.tokens))
        self._keys = boosting.from_rows(map(_keys, phrases), np.intp)

    @classmethod
    def of(cls, resolution: ResolvedDocument) -> "Setting":
        phrases = noun_phrases(resolution.parsed, resolution.mentions.values())
        return cls(resolution.parsed, phrases, resolution.chains)

    def candidates(self, anaphors: Iterable[int]) -> tuple[Indices, Columns]:
        """Rows of (anchor, anaphor), nearest first, with one row for each entity."""
        found = list(self._entities(anaphors))
        if not sum(map(boosting.row_count, found)):
            return np.zeros((0, 2), dtype=np.intp), {}
        columns = boosting.concatenate(found)
        rows, own = columns.pop("anchor"), columns.pop("anaphor")
        columns |= self._positions(rows, own) | self._words(self.description[rows], own)
        groups = Groups(own)
        for name in ("same_head", "same_type"):
            columns[f"nearer_{name}"] = groups.count_before(columns[name])
        columns |= boosting.select(self.traits, self.description[rows], "anchor_")
        columns |= {f"anchor_{name}": self.traits[name][rows] for name in _OF_THE_MENTION}
        columns |= boosting.select(self.traits, own, "anaphor_")
        return np.column_stack([rows, own]), columns

    def _entities(self, anaphors: Iterable[int]) -> Iterator[Columns]:
        for anaphor in anaphors:
            starts, sentences = self._keys["start"], self._keys["sentence"]
            rows = np.arange(anaphor - 1, max(anaphor - _HORIZON, -1), -1)
            rows = rows[
                (self.entity[rows] != self.entity[anaphor]) & (starts[rows] < starts[anaphor])
            ]
            _, firsts, which = np.unique(self.entity[rows], return_index=True, return_inverse=True)
            order = np.argsort(firsts)
            decayed = self._salience[rows] * 0.5 ** (sentences[anaphor] - sentences[rows])
            latest, count = rows[firsts[order]], np.bincount(which)[order]
            lemma, described = self._lemmas[anaphor], self.description[latest].tolist()
            namesakes = [n for n, row in enumerate(described) if lemma in self._content[row]]
            topics = np.argsort(-count, kind="stable")[:_TOPICS]
            chosen = np.arange(len(latest)) < _NEAREST
            chosen[namesakes[:_NAMESAKES]] = chosen[topics[count[topics] > 1]] = True
            yield {
                "anchor": latest[chosen],
                "anaphor": np.full(chosen.sum(), anaphor),
                "rank": np.flatnonzero(chosen),
                "mentions": count[chosen],
                "salience": np.bincount(which, decayed)[order][chosen],
            }

    def _positions(self, rows: Indices, own: Indices) -> Columns:
        a, b = boosting.select(self._keys, rows), boosting.select(self._keys, own)
        steps = np.full(len(rows), _STEPS_UP)
        for step in reversed(range(_STEPS_UP)):
            steps[a["head"] == b[f"above_{step}"]] = step
        before_list = a["head"] < b["list_left"]
        is_set = before_list & (self.traits["plural"][rows] > 0)
        groups = Groups(own)
        return {
            "sentences": b["sentence"] - a["sentence"],
            "words_between": np.maximum(b["start"] - a["end"], 0),
            "words_to_list": b["list_left"] - a["head"],
            "rank_before_list": np.where(before_list, groups.count_before(before_list), np.nan),
            "rank_of_plural": np.where(is_set, groups.count_before(is_set), np.nan),
            "contains": a["end"] > b["start"],
            "steps_above": steps,
            "same_list": a["list"] == b["list"],
            "same_verb": (b["verb"] >= 0) & (a["verb"] == b["verb"]),
            "same_role": a["role"] == b["role"],
            "in_first_sentence": self._keys["sentence"][self.entity[rows]] == 0,
        }

    def _words(self, described: Indices, own: Indices) -> Columns:
        def compare(row: int, anaphor: int) -> dict[str, float]:
            theirs, ours = self._content[row], self._content[anaphor]
            lemma, anchor_lemma = self._lemmas[anaphor], self._lemmas[row]
            label = self.phrases[anaphor].head.entity
            return {
                "same_head": anchor_lemma == lemma,
                "anchor_head_repeated": anchor_lemma in ours,
                "anaphor_head_repeated": lemma in theirs,
                "shared_words": len(theirs & ours),
                "anchor_extra_words": len(theirs - ours),
                "anaphor_extra_words": len(ours - theirs),
                "same_type": bool(label) and self.phrases[row].head.entity == label,
                "joined_elsewhere": self._joined[lemma, anchor_lemma],
            }

        return boosting.from_rows(map(compare, described.tolist(), own.tolist()))


def _keys(mention: Mention) -> dict[str, int]:
    first = list_start(mention.head)
    keys = {
        "start": mention.span.start,
        "end": mention.span.end,
        "head": mention.head.index,
        "sentence": mention.sentence,
        "role": int(mention.role),
        "verb": mention.verb.index if mention.verb else -1,
        "list": first.index,
        "list_left": first.left,
    }
    above = first.ancestors()
    return keys | {
        f"above_{step}": word.index if (word := next(above, None)) else -1
        for step in range(_STEPS_UP)
    }


def _noun_and_owner(owner: Token) -> tuple[str, str] | None:
    """("roof", "house") for "the roof of the house", "the house's roof" and "the house roof"."""
    noun = owner.head
    if noun and owner.dep == "pobj" and noun.lower in ("of", "in"):
        noun = noun.head
    elif owner.dep not in ("poss", "compound"):
        return None
    return (noun.lemma.lower(), owner.lemma.lower()) if noun else None
