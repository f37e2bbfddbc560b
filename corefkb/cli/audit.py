"""Commands that say how much a knowledge base holds, and how good and how whole it is."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Any

import typer

from corefkb.cli import output
from corefkb.cli.fact_view import print_facts
from corefkb.cli.lookup import reading
from corefkb.cli.options import (
    ConfidenceOption,
    Format,
    FormatOption,
    JsonOption,
    KbOption,
    LayerOption,
    LimitOption,
    SourceOption,
    choose_format,
)
from corefkb.cli.output import note, styled
from extractors.base.errors import CorefkbError

if TYPE_CHECKING:
    from rich.text import Text

    from kb.manifest import Manifest

_SOURCE_SIZES = ("files", "documents", "words", "links", "items")
_STATUS_STYLES = {"ok": "green", "note": "yellow", "failed": "bold red"}


def sample(
    kb: KbOption = None,
    limit: LimitOption = 10,
    relation: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            show_default="is-a and part-of",
            help="Only this relation. Repeat it for several; `stats` lists them.",
            rich_help_panel="Filters",
        ),
    ] = None,
    seed: Annotated[int | None, typer.Option(help="Draw the same facts again.")] = None,
    source: SourceOption = None,
    layer: LayerOption = None,
    min_confidence: ConfidenceOption = 0.0,
    as_json: JsonOption = False,
    format: FormatOption = None,
) -> None:
    """Draw random facts with their sentences, for an audit.

    In a stack they are your own layer's, and its bases' only once it has no more.

    Examples:

        corefkb sample
        corefkb sample --relation part --min-confidence 0.8 -n 100 --seed 1 --format csv
    """
    from kb.inspection import facts
    from kb.read.records import Fact, Filter
    from kb.schema.relations import IS_A, PART_OF

    chosen = choose_format(as_json, format)
    relations = list(map(facts.relation_named, relation or ())) or [*IS_A, *PART_OF]
    with reading(kb) as knowledge:
        keep = Filter(min_confidence, source or (), layer or ())
        facts.check_sources(knowledge, keep)
        found = [row.fact for row in knowledge.sample_facts(relations, keep, limit, seed)]

    def label(fact: Fact) -> "Text":
        return styled(fact.term).append(f" —{fact.relation}→ ", "dim").append(styled(fact.other))

    print_facts(found, label, chosen, in_full=True)
    if not found:
        note("There is no such fact.")


def stats(kb: KbOption = None, as_json: JsonOption = False, format: FormatOption = None) -> None:
    """Show the build's id and digest, its sources, and how much it knows.

    Examples:

        corefkb stats
        corefkb stats --kb wiki.sqlite --json
    """
    from kb.store import open_store

    chosen = choose_format(as_json, format)
    with open_store(kb) as store:
        manifest = store.require_build()
    if chosen is Format.JSON:
        output.print_json(manifest.stats())
    elif chosen is Format.TABLE:
        _print_stats(store.label, manifest)
    else:
        output.print_rows(_sizes(manifest), ("build", "source", "kind", "count"), chosen)


def _sizes(manifest: "Manifest") -> Iterator[dict[str, Any]]:
    """Rows without a source are totals."""
    read = {
        source.name: {s: getattr(source, s) for s in _SOURCE_SIZES} for source in manifest.sources
    }
    for sizes in ({None: manifest.kinds}, read, manifest.facts_by_source):
        for source, counts in sizes.items():
            for kind, count in counts.items():
                if count is not None:
                    yield {"build": manifest.build, "source": source, "kind": kind, "count": count}


def _print_stats(label: str, manifest: "Manifest") -> None:
    output.print_lines([styled(label, "bold")])
    about = {
        "build": manifest.build,
        "made": f"{manifest.created} by corefkb {manifest.version}, format {manifest.format}",
        "digest": manifest.digest,
    }
    rows: list[dict[str, Any]] = [{"a": styled(a, "dim"), "b": b} for a, b in about.items()]
    output.print_table(output.table(rows, ("a", "b"), header=False))
    supported = {name: sum(counts.values()) for name, counts in manifest.facts_by_source.items()}
    sources = [
        {"source": s.name, "facts": supported.get(s.name), "licence": s.licence or "not declared"}
        | {size: getattr(s, size) or None for size in _SOURCE_SIZES}
        for s in manifest.sources
    ]
    largest = max(manifest.facts.values(), default=1)
    relations = [
        {"relation": name, "facts": count, "": styled(output.bar(count / largest, 20), "cyan")}
        for name, count in manifest.facts.items()
    ]
    tables = [{"table": name, "rows": n} for name, n in manifest.tables.items() if n]
    layers = [
        {"layer": layer.name, "at": layer.location, "build": layer.build, "facts": layer.facts}
        | {"": styled("changed", "yellow") if layer.changed else None}
        for layer in manifest.layers
    ]
    for rows, columns in (
        (layers, ("layer", "build", "facts", "at", "")),
        (sources, ("source", *_SOURCE_SIZES, "facts", "licence")),
        (relations, ("relation", "facts", "")),
        (tables, ("table", "rows")),
    ):
        if rows:
            print()
            output.print_table(output.table(rows, [c for c in columns if any(r[c] for r in rows)]))


def check(kb: KbOption = None, as_json: JsonOption = False, format: FormatOption = None) -> None:
    """Check that a knowledge base is whole and unchanged, and its taxonomies free of cycles.

    It reads every row of every layer, and exits with 1 if a check fails.

    Examples:

        corefkb check --kb wiki.sqlite
    """
    from kb.inspection.check import check_stack
    from kb.store import open_store

    chosen = choose_format(as_json, format)
    with open_store(kb) as store, store.stack() as stack, output.working() as say:
        findings = check_stack(stack, lambda name: say(f"Checking {name}"))
    rows: list[dict[str, Any]] = [finding._asdict() for finding in findings]
    if chosen is Format.TABLE:
        rows = [r | {"status": styled(r["status"], _STATUS_STYLES[r["status"]])} for r in rows]
    output.print_rows(rows, ("check", "status", "detail"), chosen)
    if any(finding.status == "failed" for finding in findings):
        raise CorefkbError(
            "the knowledge base failed its check. Rebuild it with `corefkb build --force`, "
            "or return to the previous build with `corefkb rollback`."
        )
