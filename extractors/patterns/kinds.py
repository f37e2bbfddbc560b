"""What kind of thing each phrase of a batch can name."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from extractors.analyser.analysis import Analysis, Indices, Mask
from extractors.english.noun_kinds import kinds_of


@dataclass(frozen=True)
class PhraseKinds:
    """The `Kind` bits of each phrase's head. A name and an unknown noun have none."""

    usual: Indices
    possible: Indices
    is_scrap: Mask  # tagged as a noun, but no word: "×", "h"


_cache: WeakKeyDictionary[Analysis, PhraseKinds] = WeakKeyDictionary()


def phrase_kinds(analysis: Analysis) -> PhraseKinds:
    if analysis not in _cache:
        phrases, spellings = analysis.phrases, analysis.lexicon.spellings
        heads = np.flatnonzero(np.bincount(phrases.head_term[~phrases.is_name]))
        kinds = np.zeros((len(spellings), 2), np.int32)
        found = [kinds_of(spellings[head].lower()) for head in heads.tolist()]
        kinds[heads] = np.array(found, np.int32).reshape(-1, 2)
        is_scrap = np.zeros(len(spellings), bool)
        is_scrap[heads] = [len(spellings[head]) < 2 for head in heads.tolist()]
        usual, possible = kinds[phrases.head_term].T
        _cache[analysis] = PhraseKinds(usual, possible, is_scrap[phrases.head_term])
    return _cache[analysis]
