"""Nasukawa: add up preferences for collocation, repetition and position in the text itself."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from coref_features.resolver.classic.discourse import Discourse, Proposal, is_anaphoric_pronoun
from coref_features.resolver.document import Kind, Mention, Reason, Role

# The survey gives no values. These were chosen on development data.
_COLLOCATION = 1.0
_REPETITION = 1.0
_SENTENCE = -2.0
_PLACE = -0.5
_MOST_REPETITIONS = 4
_MOST_FILLERS = 8  # of one pattern, whose synonyms are looked for
_NOUNS = (Kind.NAME, Kind.NOMINAL)

Pattern = tuple[str, Role]


def rank(discourse: Discourse, pronoun: Mention) -> Iterator[Proposal]:
    candidates = discourse.candidates(pronoun)
    collocating = discourse.shared(_collocating).get(pronoun, set())
    repeats = Counter(_lemma(discourse, mention) for mention in discourse.before(pronoun))
    places: Counter[int] = Counter()
    values = {}
    for mention in candidates:
        lemma = _lemma(discourse, mention)
        values[mention] = {
            "collocation": _COLLOCATION * (lemma in collocating),
            "repetition": _REPETITION * min(repeats[lemma] - 1, _MOST_REPETITIONS),
            "sentences back": _SENTENCE * (pronoun.sentence - mention.sentence),
            "candidates before it in its sentence": _PLACE * places[mention.sentence],
        }
        places[mention.sentence] += 1
    for mention in sorted(values, key=lambda m: (-sum(values[m].values()), -m.sentence)):
        reasons = tuple(Reason(*item) for item in values[mention].items() if item[1])
        yield Proposal(mention, reasons or (Reason("the first candidate of this sentence"),))


def _lemma(discourse: Discourse, mention: Mention) -> str:
    """A resolved pronoun repeats the noun that it stands for."""
    return discourse.mentions[discourse.entity(mention)].head.lemma


def _pattern(mention: Mention) -> Pattern | None:
    """Such as the object of "press". Any noun can be the subject of "be" or "have"."""
    verb = mention.verb.lemma if mention.verb else "be"
    is_argument = mention.role in (Role.SUBJECT, Role.OBJECT)
    return (verb, mention.role) if is_argument and verb not in ("be", "have") else None


def _collocating(discourse: Discourse) -> dict[Mention, set[str]]:
    """For each pronoun, the nouns that the text has in its pattern, and their synonyms."""
    fillers: dict[Pattern, dict[str, Mention]] = defaultdict(dict)
    for mention in discourse.mentions:
        if mention.kind in _NOUNS and (pattern := _pattern(mention)):
            fillers[pattern].setdefault(mention.head.lemma, mention)
    first = {pattern: list(nouns.values())[:_MOST_FILLERS] for pattern, nouns in fillers.items()}
    found: dict[Mention, set[str]] = {}
    asked: list[tuple[Mention, Mention, Mention]] = []
    for pronoun in filter(is_anaphoric_pronoun, discourse.mentions):
        if (pattern := _pattern(pronoun)) and pattern in fillers:
            before = discourse.before(pronoun)
            found[pronoun] = {x for m in before if (x := m.head.lemma) in fillers[pattern]}
            nouns = (mention for mention in before if mention.kind is Kind.NOMINAL)
            asked += [(pronoun, noun, filler) for noun in nouns for filler in first[pattern]]
    if discourse.service and asked:
        pairs = [(discourse.position[noun], discourse.position[other]) for _, noun, other in asked]
        known = discourse.service.document_features(discourse.records, pairs, groups=["wordnet"])
        for (pronoun, noun, _), synonym in zip(asked, known["wordnet_synonym"], strict=True):
            if synonym == 1:
                found[pronoun].add(noun.head.lemma)
    return found
