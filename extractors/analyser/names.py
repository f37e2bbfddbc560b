"""Which tokens belong to names, and where titles and honorifics end."""

import re
from collections import defaultdict
from dataclasses import dataclass
from itertools import count

import numpy as np

from extractors.analyser.analysis import TAGS, Indices, Mask
from extractors.analyser.stream import Is, Stream
from extractors.english.named_classes import ALWAYS_NAMED, BEFORE_NAMES, OFTEN_NAMED
from extractors.english.noun_kinds import LIVING, Kind, kinds_of

_NN, _NNS, _NNP = map(TAGS.index, ("NN", "NNS", "NNP"))
_PLURAL = re.compile("[^siu]s$")
_CAMEL_CASE = re.compile("[A-Z][a-z]{2,}[A-Z]")
_LONGEST_DEFINITION = 14  # tokens
# Tags as letters, to find where a noun phrase ends.
_SHAPES = {"NN": "n", **dict.fromkeys(("JJ", "JJS", "RB", "VBN", "VBG", "NNP", "NNS", "CD"), "m")}
_NOUN_PHRASE = re.compile("m*n+")
_NAMED = ALWAYS_NAMED | OFTEN_NAMED


@dataclass(frozen=True)
class NameTokens:
    inside: Mask  # two names never touch, so each run is one
    honorific: Mask  # "Mr.", right before a name
    title: Mask  # "Prime Minister", as a common noun


def retag_first_words(stream: Stream, document: Indices) -> None:
    """A sentence's first capital proves nothing: retag a lone noun there by its other uses.

    Its uses in the same document come first, and then what the vocabulary knows.
    """
    tag, word = stream.tag, stream.word
    proper = stream.tagged("NNP", "NNPS")
    initial = stream.at(stream.first)
    initial |= stream.after(initial & stream.tagged("``"))
    goes_on = stream.before(proper | stream.where(Is.PARTICLE))
    noun = proper | stream.tagged("NN", "NNS")
    doubtful = np.flatnonzero(initial & noun & stream.capitalised & ~goes_on)
    if not len(doubtful):
        return
    singular = doubtful[tag[doubtful] == _NN]
    in_camel_case = [bool(_CAMEL_CASE.match(stream.words[n])) for n in word[singular].tolist()]
    tag[singular[np.array(in_camel_case, bool)]] = _NNP
    # A word and its plural are one key.
    numbers: dict[str, int] = defaultdict(count(1).__next__)
    for number in np.unique(word[doubtful]).tolist():
        if stream.words[number][1:].islower():
            numbers[stream.lower[number].removesuffix("s")]
    key = np.array([numbers.get(text.removesuffix("s"), 0) for text in stream.lower])[word]
    doubtful = doubtful[key[doubtful] > 0]

    def found_among(uses: Mask) -> Mask:
        tokens = np.flatnonzero(uses & ~initial & (key > 0))
        keys = [document[t].astype(np.int64) << 32 | key[t] for t in (doubtful, tokens)]
        return np.isin(*keys)

    as_name = found_among(proper & stream.capitalised & ~stream.before(proper))
    as_common = found_among(~stream.capitalised & ~proper)
    usually_common = stream.where(Is.RARELY_CAPITALISED)[doubtful]
    # "Oaks, elms and pines"
    joiner = stream.tagged(",", "CC")
    listed = stream.before(joiner & stream.before(stream.tagged("NNS")))[doubtful]
    listed &= np.array([bool(_PLURAL.search(stream.lower[n])) for n in word[doubtful]], bool)
    to_common = doubtful[proper[doubtful] & (as_common | usually_common | listed) & ~as_name]
    to_name = doubtful[(tag[doubtful] == _NN) & as_name & ~as_common & ~usually_common]
    defined = _defined_as_names(stream, doubtful)
    places = document[doubtful].astype(np.int64) << 32 | key[doubtful]
    introduced = doubtful[defined | np.isin(places, places[defined]) & ~as_common]
    _make_common(stream, to_common)
    tag[to_name] = tag[introduced] = _NNP


def _defined_as_names(stream: Stream, tokens: Indices) -> Mask:
    """Which are names by what is said of them: "Orchid is a compiler", "Basalt, our cache,"."""
    determiner = stream.tagged("DT", "PRP$")
    linked = stream.before(stream.tagged("VBZ", "VBD", ",") & stream.before(determiner))
    defined = np.zeros(len(tokens), bool)
    for place in np.flatnonzero(linked[tokens] & stream.tagged("NN", "NNP")[tokens]).tolist():
        token = int(tokens[place])
        end = min(stream.last[np.searchsorted(stream.last, token)] + 1, token + _LONGEST_DEFINITION)
        noun, link, opener, *rest = (stream.lower[n] for n in stream.word[token:end].tolist())
        tags = "".join(_SHAPES.get(TAGS[tag], "x") for tag in stream.tag[token + 3 : end].tolist())
        phrase = _NOUN_PHRASE.match(tags)
        if not phrase or link not in ("is", "was", ","):
            continue
        # "Meanwhile, the company said": an apposition is closed by a comma.
        if link == "," and (not kinds_of(noun)[0] & ~Kind.MEASURE or "," not in rest):
            continue
        defined[place] = _needs_a_name(noun, rest[phrase.end() - 1], is_ours=opener == "our")
    return defined


def _needs_a_name(noun: str, kind: str, *, is_ours: bool) -> bool:
    """No heron is a tool, so in "Heron is a tool" it is a name."""
    usual, (its_usual, its_kinds) = kinds_of(noun)[0], kinds_of(kind)
    if kind in ALWAYS_NAMED or (kind in OFTEN_NAMED and is_ours):
        return True
    if kind in OFTEN_NAMED or (not its_kinds and kind.endswith("er")):  # a tokenizer
        return bool(usual & (LIVING | Kind.NATURE | Kind.SUBSTANCE) and not usual & its_kinds)
    return usual == Kind.ANIMAL and its_usual == Kind.ARTIFACT and not usual & its_kinds


def retag_listed_names(stream: Stream) -> None:
    """The tagger trusts a well-known noun over its capital: "databases such as Copper"."""
    lone = stream.tagged("NN") & stream.capitalised & ~stream.before(stream.capitalised)
    lone &= stream.after(
        stream.tagged("IN", "CC", ",", "VBG", "VBN", "VBP", "VBZ") & ~stream.capitalised
    )
    for token in np.flatnonzero(lone).tolist():
        first = stream.first[np.searchsorted(stream.last, token)]
        earlier = stream.word[max(first, token - _LONGEST_DEFINITION) : token].tolist()
        nouns = {stream.lower[number].removesuffix("s") for number in earlier}
        if stream.words[stream.word[token]].istitle() and not nouns.isdisjoint(_NAMED):
            stream.tag[token] = _NNP


def retag_types_before_names(stream: Stream) -> None:
    """The tagger expects an adjective where "oil giant BP" has a noun."""
    tokens = np.flatnonzero(stream.tagged("JJ") & stream.before(stream.tagged("NNP")))
    after_noun = stream.after(stream.tagged("NN", "NNS"))[tokens].tolist()
    for token, is_compound in zip(tokens.tolist(), after_noun, strict=True):
        word = stream.words[stream.word[token]]
        if word in ALWAYS_NAMED or (is_compound and word in BEFORE_NAMES):
            stream.tag[token] = _NN


def retag_lower_case(stream: Stream) -> None:
    """The tagger takes many an unknown word for a name, but a name has a capital somewhere."""
    proper = stream.tagged("NNP", "NNPS")
    marked = proper & stream.capitalised
    tokens = np.flatnonzero(proper & ~marked & ~stream.before(marked) & ~stream.where(Is.PARTICLE))
    texts = [stream.words[number] for number in stream.word[tokens].tolist()]
    _make_common(stream, tokens[np.array([t.islower() and t.isalpha() for t in texts], bool)])


def _make_common(stream: Stream, tokens: Indices) -> None:
    plural = [bool(_PLURAL.search(stream.lower[n])) for n in stream.word[tokens].tolist()]
    stream.tag[tokens] = np.where(plural, _NNS, _NN)


def find_names(stream: Stream) -> NameTokens:
    inside = _join_particles(stream, _capitalised_runs(stream))
    honorific, title = _split_titles(stream, inside)
    inside &= ~honorific & ~title
    inside |= _linking_words(stream, inside)
    inside |= _numbers(stream, inside)
    return NameTokens(inside, honorific & ~title, title)


def _capitalised_runs(stream: Stream) -> Mask:
    """Proper nouns, and the capitalised words that touch them: the French Revolution."""
    inside = stream.tagged("NNP", "NNPS") & ~stream.where(Is.NOT_A_NOUN)
    initial = stream.at(stream.first)
    meant = stream.capitalised & ~(initial & stream.where(Is.RARELY_CAPITALISED))
    noun = meant & stream.tagged("NN", "NNS", "FW", "CD")
    modifier = noun | meant & stream.tagged("JJ", "JJR", "JJS", "VBN", "VBG")
    for _ in range(2):
        inside |= modifier & stream.before(inside) | noun & stream.after(inside)
    suffix = stream.where(Is.NAME_SUFFIX) & stream.capitalised
    return inside | suffix & stream.after(inside) & ~stream.before(stream.tagged("VBP", "MD"))


def _join_particles(stream: Stream, inside: Mask) -> Mask:
    """Ludwig van Beethoven, Mies van der Rohe."""
    particle = stream.where(Is.PARTICLE) & ~inside
    name_after = stream.before(inside)
    opens = particle & stream.after(inside) & (name_after | stream.before(particle & name_after))
    return inside | opens | particle & stream.after(opens) & name_after


def _split_titles(stream: Stream, inside: Mask) -> tuple[Mask, Mask]:
    first, last = stream.runs(inside)
    title_word = stream.where(Is.TITLE) & inside
    honorific_word = stream.where(Is.HONORIFIC) & inside
    suffix = stream.where(Is.NAME_SUFFIX)
    # A title's bearer is named after it: not so in King Street, General Motors or Luther King Jr.
    impersonal = stream.where(Is.DESIGNATOR) | stream.tagged("NNPS")
    plain_word = stream.where(Is.RARELY_CAPITALISED)
    of_person = np.zeros(len(inside), dtype=bool)
    of_person[inside] = np.repeat(~impersonal[last], last - first + 1)
    bearer = inside & ~title_word & ~suffix
    named = stream.before(bearer & ~(plain_word & ~stream.before(inside)))
    title = title_word & of_person & (named | stream.before(honorific_word))
    title &= ~stream.before(stream.where(Is.PARTICLE))

    # Without a bearer it is a common noun too: the Prime Minister, President of France.
    modifier = stream.where(Is.TITLE_MODIFIER) & inside | title_word
    opens = stream.at(first)
    bare = opens | stream.after(modifier & opens)
    described = stream.after(stream.tagged("DT", "PRP$", "JJ")) | stream.before(stream.where(Is.OF))
    title |= title_word & stream.at(last) & bare & (described | ~opens)
    for _ in range(2):
        title |= modifier & stream.before(title)

    honorific = honorific_word & stream.before(inside) & ~stream.after(bearer & ~honorific_word)
    return honorific, title


def _linking_words(stream: Stream, inside: Mask) -> Mask:
    """Bank of England, Joan of Arc and People's Republic, but not Ann Lee of Leeds."""
    takes_of = inside & (stream.where(Is.COMMON_NOUN, Is.DESIGNATOR) | ~stream.after(inside))
    takes_of &= ~stream.where(Is.DATE, Is.NAME_SUFFIX)
    the = stream.where(Is.THE) & stream.before(inside)
    of = stream.where(Is.OF) & stream.after(takes_of) & stream.before(inside | the)
    owner = inside & stream.where(Is.NAME_POSSESSOR) & stream.before(stream.tagged("POS"))
    return of | the & stream.after(of) | stream.after(owner) & stream.before(inside)


def _numbers(stream: Stream, inside: Mask) -> Mask:
    """Apollo 11, but not March 11 or "in Paris 11 people"."""
    counted = stream.before(stream.tagged("NN", "NNS", "NNP", "JJ", "CD"))
    model = inside & ~stream.where(Is.DATE)
    tokens = np.flatnonzero(stream.tagged("CD") & stream.after(model) & ~counted)
    texts = [stream.words[number] for number in stream.word[tokens].tolist()]
    return stream.at(tokens[np.array([len(text) < 4 and text.isdigit() for text in texts], bool)])
