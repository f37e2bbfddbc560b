"""Documents in JSON: a text with character offsets, or the tokens of other resolvers' layouts."""

from itertools import accumulate, groupby
from typing import Any

from coref_features.resolver.document import Chain, Document, Span
from coref_features.resolver.formats import characters
from coref_features.resolver.formats.json_mentions import character_chains, token_chains
from coref_features.resolver.formats.json_records import JsonRecord, is_whole, shown
from coref_features.resolver.formats.records import STANDARD_INPUT, CorpusDocument
from coref_features.resolver.parsing.parser import UnsegmentedDocument

# Where wl-coref, e2e-coref and fastcoref keep their words.
_WORDS = ("cased_words", "sentences", "tokens")
# e2e-coref and wl-coref write their predictions beside the right `clusters`.
_PREDICTIONS = ("predicted_clusters", "span_clusters")
_NO_SPEAKER = ("-", "_")


def annotated(record: JsonRecord, *, predicted: bool = False) -> CorpusDocument:
    """A record that has chains. Of two sets, `predicted` takes a resolver's over the right one."""
    partial = record.fields.get("partial", False)
    if not isinstance(partial, bool):
        raise record.error(f'"partial" is {shown(partial)}. It should be true or false.')
    order = (*_PREDICTIONS, "clusters") if predicted else ("clusters", *_PREDICTIONS)
    field = record.first_of("chains", *order)
    if field != "chains" and is_tokenised(record):
        if field is None:
            raise record.error('it has words and no "clusters". Add them, or [] if there are none.')
        document, chains = _tokenised(record, field)
        return CorpusDocument(document, chains, record.source, partial=partial)
    text = text_of(record)
    if field is None:
        raise record.error('it has a text and no "chains". Add them, or [] if there are none.')
    marked = character_chains(record, field, text)
    document = characters.cut(id_of(record), text, characters.rough_words(text), marked)
    chains = characters.in_tokens(document, marked)
    return CorpusDocument(document, chains, record.source, partial=partial, raw=True)


def unannotated(record: JsonRecord) -> str | Document:
    """What to resolve. Chains are not read, so stale ones do no harm."""
    if is_tokenised(record) and not isinstance(record.fields.get("text"), str):
        return _tokenised(record, None)[0]
    return text_of(record)


def is_tokenised(record: JsonRecord) -> bool:
    if isinstance(record.fields.get("text"), str):
        # Beside a text, "tokens" may be a count, or fastcoref's empty list.
        return any(isinstance(words, list) and words for words in map(record.fields.get, _WORDS))
    return record.first_of(*_WORDS) is not None


def text_of(record: JsonRecord) -> str:
    text = record.fields.get("text")
    if isinstance(text, str):
        return text
    if "chains" in record.fields:
        raise record.error(
            'it needs a field "text" that is a string, for the offsets of its "chains" to point '
            "into. Add it, or run `corefkb resolve` again, which writes it."
        )
    raise record.error(
        'it needs a field "text" that is a string, or else words in "sentences", "tokens" or '
        '"cased_words".'
    )


def id_of(record: JsonRecord) -> str:
    field = record.first_of("id", "doc_key", "document_id")
    if field is None:
        name = record.source.name
        return f"{'-' if name == STANDARD_INPUT else name}:{record.number}"
    id, part = str(record.fields[field]), record.fields.get("part_id", 0)
    # Named as the CoNLL-2012 reader names parts, so that the two pair.
    is_later_part = field == "document_id" and is_whole(part) and int(part) > 0
    return f"{id}; part {int(part):03}" if is_later_part else id


def _tokenised(record: JsonRecord, field: str | None) -> tuple[Document, tuple[Chain, ...]]:
    words, sentence_ids = _words(record)
    speakers = _speakers(record, len(words))
    # spaCy makes tokens of white space, which no other format can hold.
    kept = [not characters.is_blank(word) for word in words]
    tokens = (token for token, keep in enumerate(kept) if keep)
    groups = [list(run) for _, run in groupby(tokens, (sentence_ids or speakers).__getitem__)]
    names = [next((speakers[t] for t in reversed(group) if speakers[t]), "") for group in groups]
    document = (Document if sentence_ids else UnsegmentedDocument).from_sentences(
        id_of(record),
        [[words[t] for t in group] for group in groups],
        names if any(names) else None,
    )
    if field is None:
        return document, ()
    position = list(accumulate(kept, initial=0))
    marked = token_chains(record, field, words, inclusive="cased_words" not in record.fields)
    return document, tuple(
        tuple(sorted({Span(position[start], position[end]) for start, end in chain}))
        for chain in marked
    )


def _words(record: JsonRecord) -> tuple[list[str], list[Any] | None]:
    """The words, and the sentence of each if the layout says."""
    if "subtoken_map" in record.fields:
        raise record.error(
            'it has a "subtoken_map", so it counts word pieces and not words. '
            "Give the CoNLL file that it was made from."
        )
    field = record.first_of(*_WORDS) or ""
    given = record.fields[field]
    if field == "sentences":
        if not isinstance(given, list) or not all(isinstance(each, list) for each in given):
            raise record.error(
                f'"sentences" is {shown(given)}. Make each a list of words, or give "text".'
            )
        words = [word for sentence in given for word in sentence]
        ids = [number for number, sentence in enumerate(given) for _ in sentence]
    elif isinstance(given, list):
        words, ids = given, record.fields.get("sent_id", [])
        if "sent_id" in record.fields and not (isinstance(ids, list) and len(ids) == len(words)):
            raise record.error(
                f'"sent_id" is {shown(ids)}. Give a number for each of the {len(words):,} words.'
            )
    else:
        raise record.error(f'"{field}" is {shown(given)}. It should be a list of words.')
    for index, word in enumerate(words):
        if not isinstance(word, str):
            raise record.error(f'token {index} of "{field}" is {shown(word)}. Make it a string.')
    return words, ids or None


def _speakers(record: JsonRecord, words: int) -> list[str]:
    """One for each word, from a flat list or from a list for each sentence."""
    field = record.first_of("speakers", "speaker")
    given = record.fields[field] if field else []
    if not isinstance(given, list):
        given = [given] * words
    flat = [name for each in given for name in (each if isinstance(each, list) else [each])]
    if flat and len(flat) != words:
        raise record.error(
            f'"{field}" has {len(flat):,} entries for {words:,} words. '
            "Give one for each word, or leave it out."
        )
    names = ["" if name is None or name in _NO_SPEAKER else str(name) for name in flat]
    return names or [""] * words
