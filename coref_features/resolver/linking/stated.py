"""Links that the text states outright, added where the scores missed them."""

from collections.abc import Iterator, Sequence

from coref_features.resolver.document import Kind, Link, Mention, Reason, Span, Token
from coref_features.resolver.linking.constraints import Constraints, conflict
from coref_features.resolver.linking.partition import Partition
from coref_features.resolver.mentions.features import MentionTable
from coref_features.resolver.mentions.personal_names import bestowed_name, name_words

# An antecedent's row, an anaphor's, and why they corefer.
Stated = tuple[int, int, str]


def stated_links(
    table: MentionTable, links: Sequence[Link], constraints: Constraints
) -> list[Link]:
    """Those that join two of the chains that `links` make, and break no constraint."""
    mentions = table.mentions
    anaphors = {link.anaphor for link in links}
    stated = [*_of_speakers(table, constraints), *_of_bestowed_names(mentions, anaphors)]
    if not stated:
        return []
    rows = {mention.span: row for row, mention in enumerate(mentions)}
    chains = Partition(mentions, constraints)
    for link in links:
        chains.join(rows[link.antecedent], rows[link.anaphor])
    added = []
    for antecedent, anaphor, why in stated:
        first, second = chains.profile(antecedent), chains.profile(anaphor)
        if first is not second and conflict(first, second) is None:
            chains.join(antecedent, anaphor)
            reasons = (Reason(why),)
            added.append(Link(mentions[anaphor].span, mentions[antecedent].span, reasons=reasons))
    return added


def _of_speakers(table: MentionTable, constraints: Constraints) -> Iterator[Stated]:
    """A speaker's name and each "I" are one. Between two speakers, "you" is the other."""
    latest: dict[str, int] = {}
    for row, mention in enumerate(table.mentions if table.parsed.document.speakers else ()):
        if speaker := constraints.speakers.referent(mention):
            if speaker in latest:
                yield latest[speaker], row, f"both stand for the speaker “{speaker}”"
            latest[speaker] = row


def _of_bestowed_names(mentions: list[Mention], anaphors: set[Span]) -> Iterator[Stated]:
    """After "a startup called PixelForge Labs", "PixelForge" is that startup."""
    bearers: dict[tuple[str, ...], int] = {}
    for row, mention in enumerate(mentions):
        if name := bestowed_name(mention.head):
            bearers |= dict.fromkeys(_short_forms(name), row)
        elif mention.kind is Kind.NAME and mention.span not in anaphors:
            bearer = bearers.get(tuple(word.text for word in name_words(mention.head)))
            if bearer is not None and mentions[bearer].head.sentence < mention.sentence:
                yield bearer, row, "the text gives the antecedent this name"


def _short_forms(name: Token) -> list[tuple[str, ...]]:
    words = tuple(word.text for word in name_words(name))
    surname = [words[-1:]] if name.entity == "PERSON" else []
    return [*(words[:end] for end in range(1, len(words) + 1)), *surname]
