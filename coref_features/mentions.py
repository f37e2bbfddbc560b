"""What a caller says about a mention."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Literal, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from coref_features.limits import DOCUMENT_CHARACTERS, MENTION_CHARACTERS
from extractors.base.errors import InputError
from extractors.english.wordlists import words

Kind = Literal["name", "nominal", "pronoun", "verb"]  # a verb stands for its event
Role = Literal["subject", "object", "possessor"]
# The labels that spaCy's English models and Universal Dependencies give a noun. A passive's
# subject is its verb's object, and the other labels have no role that a feature reads.
DEPENDENCY_ROLES: dict[str, Role | None] = {
    **dict.fromkeys(["nsubj", "obl:agent"], "subject"),
    **dict.fromkeys(["dobj", "obj", "nsubjpass", "nsubj:pass"], "object"),
    **dict.fromkeys(["poss", "nmod:poss"], "possessor"),
    **dict.fromkeys(
        words(
            """ROOT root acomp advcl advmod agent amod appos attr ccomp compound conj csubj dative
            dep det dislocated expl flat intj iobj list meta nmod nmod:npmod nmod:tmod nmod:unmarked
            npadvmod nsubj:outer nummod obl obl:npmod obl:tmod obl:unmarked oprd orphan parataxis
            pcomp pobj prep relcl reparandum vocative xcomp"""
        )
    ),
}


@dataclass(frozen=True, slots=True)
class Mention:
    """A mention's words, and whatever else the caller's parser knows. The service finds the rest.

    Mention("the Jewish state")
    Mention("it", verb="collect", role="subject")
    Mention("the mice in the barn", head="mice", lemma="mouse", kind="nominal", plural=True)
    """

    text: str
    head: str | None = field(default=None, kw_only=True)  # as written in `text`
    lemma: str | None = field(default=None, kw_only=True)  # of the head
    kind: Kind | None = field(default=None, kw_only=True)
    plural: bool | None = field(default=None, kw_only=True)
    entity_type: str | None = field(default=None, kw_only=True)  # OntoNotes' or our class names
    # The lemma of the governing verb; for a possessor, of the noun that is possessed.
    verb: str | None = field(default=None, kw_only=True)
    role: Role | None = field(default=None, kw_only=True)
    # The next few words, which tell whether an "it" is empty.
    after: str | None = field(default=None, kw_only=True)
    # The id of a name's entity, where the caller knows it: "wikipedia:Nikola Tesla".
    entity: str | None = field(default=None, kw_only=True)

    def __post_init__(self) -> None:
        optional = (self.head, self.lemma, self.entity_type, self.verb, self.after, self.entity)
        for given in (self.text, *(each for each in optional if each is not None)):
            if not isinstance(given, str):
                raise InputError(f"a mention's words must be strings, and one is {given!r:.60}.")
        if isinstance(self.role, str) and self.role in DEPENDENCY_ROLES:
            object.__setattr__(self, "role", DEPENDENCY_ROLES[self.role])
        if self.kind not in _KINDS or self.role not in _ROLES:
            raise InputError(
                f"a mention cannot have kind={self.kind!r} and role={self.role!r}. The kinds are "
                f"{', '.join(get_args(Kind))}, and the roles {', '.join(get_args(Role))} or a "
                "dependency label such as nsubj."
            )


ALL_PAIRS_MENTIONS = 20_000  # their indices alone take 3 GB
_KINDS = {None, *get_args(Kind)}
_ROLES = {None, *get_args(Role)}
_NO_PAIRS = (str, dict, set)

MentionLike = Mention | str


def as_mention(mention: MentionLike) -> Mention:
    if isinstance(mention, str):
        return Mention(mention)
    if not isinstance(mention, Mention):
        raise InputError(f"a mention is a string or a Mention, not {mention!r:.60}.")
    return mention


def as_mentions(mentions: Iterable[MentionLike]) -> list[Mention]:
    if isinstance(mentions, str | Mention):  # a string would pass for a list of letters
        raise InputError(f"give a list of mentions, not the one mention {mentions!r:.60}.")
    return list(map(as_mention, mentions))


def as_chains(chains: Iterable[Sequence[MentionLike]]) -> list[list[Mention]]:
    if isinstance(chains, str | Mention):
        raise InputError(f"give a list of chains, not the one mention {chains!r:.60}.")
    checked = list(map(as_mentions, chains))
    if not all(checked):
        raise InputError(f"chain {checked.index([])} has no mentions. Leave it out.")
    return checked


def as_document(text: str | None, title: str | None) -> tuple[str, str] | None:
    """As much of the text and the title as is read, if either was given."""
    for name, given in (("text", text), ("title", title)):
        if given is not None and not isinstance(given, str):
            raise InputError(f"a document's {name} must be one string, not {given!r:.60}.")
    if text is None and title is None:
        return None
    return as_unicode(text or "", DOCUMENT_CHARACTERS), as_unicode(title or "", MENTION_CHARACTERS)


def as_unicode(text: str, characters: int) -> str:
    """Its start, with `?` for each lone surrogate."""
    return text[:characters].encode(errors="replace").decode()


def index_pairs(
    pairs: Iterable[tuple[MentionLike, MentionLike]],
) -> tuple[list[MentionLike], NDArray[np.intp]]:
    """The distinct mentions of the pairs, and each pair as two places among them."""
    pairs = list(pairs)
    is_plain = {tuple, list}.issuperset(map(type, pairs)) and {2}.issuperset(map(len, pairs))
    for pair in () if is_plain else pairs:
        # A dictionary would pass for the pair of its keys, and a set has no order.
        if isinstance(pair, _NO_PAIRS) or not hasattr(pair, "__len__") or len(pair) != 2:
            raise InputError(f"give a list of (antecedent, anaphor) pairs. One is {pair!r:.60}.")
    given: list[MentionLike] = list(chain.from_iterable(pairs))
    # A mention is in dozens of pairs and is slow to hash, so each object is looked at once.
    identities = list(map(id, given))
    places: dict[MentionLike, int] = {}
    place_of = {
        identity: places.setdefault(m if isinstance(m, str) else as_mention(m), len(places))
        for identity, m in dict(zip(identities, given, strict=True)).items()
    }
    indices = np.fromiter(map(place_of.__getitem__, identities), np.intp, len(given))
    return list(places), indices.reshape(-1, 2)


def pairs_among(count: int, pairs: ArrayLike | None) -> NDArray[np.intp]:
    """Checked (antecedent, anaphor) indices. None gives each mention with all that precede it."""
    if pairs is None:
        if count > ALL_PAIRS_MENTIONS:
            raise InputError(
                f"{count:,} mentions make {count * (count - 1) // 2:,} pairs. Above "
                f"{ALL_PAIRS_MENTIONS:,} mentions, name the pairs that you need in `pairs`."
            )
        return np.column_stack(np.tril_indices(count, -1)[::-1])
    try:
        indices = np.asarray(pairs)
    except ValueError:  # rows of different lengths
        indices = np.asarray(None)
    if not indices.size:
        return np.empty((0, 2), dtype=np.intp)
    if indices.ndim != 2 or indices.shape[1] != 2 or indices.dtype.kind not in "iu":
        raise InputError("pairs must be rows of two whole numbers: antecedent, anaphor.")
    if indices.min() < 0 or indices.max() >= count:
        wrong = indices.min() if indices.min() < 0 else indices.max()
        raise InputError(f"a pair names mention {wrong}, but there are {count}, counted from 0.")
    return indices.astype(np.intp, copy=False)
