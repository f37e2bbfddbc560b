"""What each chain of a resolution is about."""

from coref_features.lookup.chain_names import name_chains
from coref_features.mentions import MentionLike
from coref_features.resolver.document import ResolvedDocument, Span
from coref_features.resolver.knowledge.service import Service, record_of
from coref_features.results import ChainEntity


def entities_of(resolution: ResolvedDocument, service: Service | None) -> tuple[ChainEntity, ...]:
    """One for each chain. Without a service, each has only the name that the text gives it."""

    def record(span: Span) -> MentionLike:
        mention = resolution.mentions.get(span)
        if mention is None:
            return resolution.document.text_of(span)
        return record_of(resolution.parsed, mention)

    if not (chains := [list(map(record, chain)) for chain in resolution.chains]):
        return ()
    return tuple(service.entities(chains) if service else name_chains(chains))
