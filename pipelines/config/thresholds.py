"""What a build keeps. Changing these re-scores, but never mines again."""

from dataclasses import dataclass

from extractors.base.errors import InputError
from pipelines.settings import setting


@dataclass(frozen=True)
class Thresholds:
    min_confidence: float = setting(0.0, "Drop is-a and part-of facts less certain than this.")
    min_term_count: int = setting(1, "Drop what was mined about nouns that are rarer than this.")
    min_name_count: int = setting(1, "Drop what is known of names that are rarer than this.")
    facts_per_term: int = setting(200, "Facts kept for one term in one relation.")
    neighbours: int = setting(20, "Thesaurus neighbours kept for each term.")
    vector_terms: int = setting(60_000, "How many of the most frequent terms get vectors.")
    dimensions: int = setting(200, "Length of the thesaurus vectors. The others follow.")
    stored_vectors: int = setting(
        0, "Keep vectors and neighbours for only so many terms; 0 is all."
    )
    stored_dimensions: int = setting(
        0, "Shorten the vectors to this once used; 0 keeps them whole."
    )
    sentences: bool = setting(True, "Keep example sentences and shared contexts.")
    glosses: bool = setting(True, "Keep WordNet's definitions.")

    def __post_init__(self) -> None:
        if not 0 <= self.min_confidence <= 1:
            raise InputError(f"min_confidence is {self.min_confidence}. Give 0 to 1.")
        for name in ("facts_per_term", "vector_terms", "dimensions"):
            if getattr(self, name) < 1:
                raise InputError(f"{name} is {getattr(self, name)}. Give 1 or more.")
