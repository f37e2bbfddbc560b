"""`corefkb show`."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from corefkb.cli import output
from corefkb.cli.fact_view import FACT_COLUMNS, fact_row
from corefkb.cli.lookup import ExactOption, TermArgument, reading, unknown_term
from corefkb.cli.options import (
    ConfidenceOption,
    EvidenceOption,
    Format,
    FormatOption,
    JsonOption,
    KbOption,
    LayerOption,
    LimitOption,
    SourceOption,
    choose_format,
)

if TYPE_CHECKING:
    from kb.inspection.entry import Entry


def show(
    term: TermArgument,
    kb: KbOption = None,
    limit: LimitOption = 8,
    exact: ExactOption = False,
    source: SourceOption = None,
    layer: LayerOption = None,
    min_confidence: ConfidenceOption = 0.0,
    evidence: EvidenceOption = False,
    as_json: JsonOption = False,
    format: FormatOption = None,
) -> None:
    """Show all that is known of a term, and why.

    A frequent word's doubtful facts are left out, unless --min-confidence asks for them.

    Examples:

        corefkb show composer
        corefkb show Johann Sebastian Bach --evidence
        corefkb show "Category:Rivers of Spain" --kb wiki.sqlite
    """
    from kb.inspection.entry import entry
    from kb.read.records import Filter

    chosen, text = choose_format(as_json, format), " ".join(term)
    with reading(kb) as knowledge:
        keep = Filter(min_confidence, source or (), layer or ())
        found = entry(knowledge, text, keep, limit, exact=exact)
        if found is None:
            raise unknown_term(knowledge, text)
    if chosen is Format.TABLE:
        from corefkb.cli.entry_view import EntryView

        output.print_lines(EntryView(found, output.console().width, limit, evidence).lines())
    elif chosen is Format.JSON:
        output.print_json(_as_json(found) | {"build": knowledge.build})
    else:
        layers = ["layers"] if knowledge.manifest.layers else []
        output.print_rows(_as_rows(found), (*FACT_COLUMNS, *layers), chosen)


def _as_json(entry: "Entry") -> dict[str, Any]:
    def described(term: Any) -> dict[str, Any]:
        return {"term": term.spelling, "is_name": term.is_name, "count": term.count}

    return described(entry.term) | {
        "other_readings": [described(term) for term in entry.other_readings],
        "profile": entry.profile.to_dict() | {"evidence": [cue._asdict() for cue in entry.cues]},
        "sections": [
            vars(section) | {"facts": [fact_row(fact) for fact in section.facts]}
            for section in entry.sections
        ],
        "it_contexts": [context._asdict() for context in entry.it_contexts],
        **{
            name: [asdict(item) for item in getattr(entry, name)]
            for name in ("neighbours", "entities", "senses", "pages", "corrections")
        },
    }


def _as_rows(entry: "Entry") -> Iterator[output.Row]:
    """Everything in the shape of a fact, for CSV."""

    def row(relation: str, other: str, confidence: float | None = None, **rest: Any) -> output.Row:
        term = entry.term.spelling
        return {"term": term, "relation": relation, "other": other, "confidence": confidence} | rest

    profile = entry.profile
    for name, count in profile.counts.items():
        if (share := getattr(profile, name)) is not None:
            yield row("gender", name, share, count=count)
    for name in ("animate", "definite"):
        if (share := getattr(profile, name)) is not None:
            yield row(name, "yes", share)
    yield from (row("class", name, share) for name, share in profile.classes.items())
    yield from (fact_row(fact) for section in entry.sections for fact in section.facts)
    for context, empty, times in entry.it_contexts:
        yield row("empty before", context, empty, count=times)
    for near in entry.neighbours:
        yield row("similar", near.other, near.similarity, patterns=near.contexts)
    for entity in entry.entities:
        yield row("entity", entity.id, entity.prior, layers=entity.layer)
        for name, value in (("class", entity.semantic_class), ("gender", entity.gender)):
            if value:
                yield row(name, value, term=entity.id)
        for fact in entity.facts:
            found = {"term": entity.id, "sources": fact.sources, "layers": fact.layer}
            yield row(fact.attribute, fact.value, fact.confidence, **found)
        yield from (row("alias", alias, term=entity.id) for alias in entity.aliases)
    for sense in entry.senses:
        yield row("sense", sense.synset, sources="wordnet", sentence=sense.gloss)
    for page in entry.pages:
        yield row("page", page.title, page.prior, patterns=page.found_as)
        yield from (row("alias", alias, term=page.title) for alias in page.aliases)
        yield from (row("category", page.title, term=member) for member in page.members)
        for category in page.categories:
            relation, title = "isa" if category.is_a else "category", f"Category:{category.title}"
            yield row(relation, title, term=page.title, patterns=category.rule)
    for given in entry.corrections:
        relation, other = f"{given.action} {given.relation}", given.other or given.value or ""
        stated: dict[str, Any] = {
            "sources": "corrections",
            "sentence": given.note,
            "layers": given.layer,
        }
        yield row(relation, other, term=given.term, **stated)
