"""Commands that work on whole builds."""

from contextlib import ExitStack
from typing import TYPE_CHECKING, Annotated, Any

import typer

from corefkb.cli import output
from corefkb.cli.options import (
    Format,
    FormatOption,
    JsonOption,
    KbOption,
    choose_format,
    require_kb,
)
from corefkb.cli.output import note, styled
from extractors.base.errors import InputError

if TYPE_CHECKING:
    from kb.write.versions import BuildDifference


def builds(kb: KbOption = None, as_json: JsonOption = False, format: FormatOption = None) -> None:
    """List the published build, and the previous one that is kept for rollback.

    Examples:

        corefkb builds --kb wiki.sqlite
    """
    from kb.store import open_layer

    chosen = choose_format(as_json, format)
    with open_layer(kb) as store, store.snapshot() as snapshot:
        found = {"current": snapshot.manifest, "previous": store.manifest(previous=True)}
    rows = [
        {"state": state, "build": manifest.build, "created": manifest.created}
        | {"facts": sum(manifest.facts.values()), "digest": manifest.digest}
        for state, manifest in found.items()
        if manifest
    ]
    created = () if chosen is Format.TABLE else ("created",)  # the id begins with the time
    output.print_rows(rows, ("state", "build", *created, "facts", "digest"), chosen)


def diff(
    targets: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[OLD [NEW]]",
            show_default=False,
            help="Paths or URLs. NEW defaults to --kb, and OLD to the build before it.",
        ),
    ] = None,
    kb: KbOption = None,
    examples: Annotated[
        int,
        typer.Option(
            "--limit", "-n", min=0, metavar="N", help="Added and removed facts shown a relation."
        ),
    ] = 3,
    as_json: JsonOption = False,
    format: FormatOption = None,
) -> None:
    """Show what changed between two builds.

    Examples:

        corefkb diff --kb wiki.sqlite
        corefkb diff postgresql://db.example.org/nlp candidate.sqlite
    """
    from kb.store import open_layer
    from kb.write.versions import compare

    chosen, given = choose_format(as_json, format), targets or []
    if len(given) > 2:
        raise InputError("diff compares two knowledge bases at most: OLD and NEW.")
    with ExitStack() as stack:
        new = stack.enter_context(open_layer(given[1] if len(given) == 2 else kb))
        old = stack.enter_context(open_layer(given[0])) if given else new
        after = stack.enter_context(new.snapshot())
        before = stack.enter_context(old.snapshot(previous=not given))
        stack.enter_context(output.working())("Comparing")
        difference = compare(before, after, examples)
    _print_difference(difference, chosen)


def _print_difference(difference: "BuildDifference", chosen: Format) -> None:
    old, new = difference.old, difference.new
    kinds: list[dict[str, Any]] = []
    for kind in {**new.facts, **old.facts, **new.kinds, **old.kinds}:
        row = {"kind": kind, "before": old.kinds.get(kind, 0), "after": new.kinds.get(kind, 0)}
        if kind in old.facts or kind in new.facts:
            row |= {"added": difference.added[kind], "removed": difference.removed[kind]}
        kinds.append(row)
    columns, same = ("kind", "before", "after", "added", "removed"), old.digest == new.digest
    examples = [fact._asdict() for fact in difference.examples]
    if chosen is Format.JSON:
        ids = {"old": old.build, "new": new.build, "same_knowledge": same}
        output.print_json(ids | {"inputs": difference.inputs, "kinds": kinds, "examples": examples})
    elif chosen is not Format.TABLE:
        output.print_rows(kinds, columns, chosen)
    else:
        verdict = "the same knowledge" if same else "different knowledge"
        title = styled(f"{old.build} → {new.build}: {verdict}", "bold")
        output.print_lines([title, *(styled(f"  {change}") for change in difference.inputs)])
        changed = [row for row in kinds if row["before"] != row["after"] or row.get("added")]
        fact_columns = ("change", "relation", "term", "other", "confidence")
        for rows, shown in ((changed, columns), (examples, fact_columns)):
            if rows:
                print()
                output.print_rows(rows, shown, chosen)


def rollback(kb: KbOption = None) -> None:
    """Publish the previous build again. A second rollback undoes the first.

    Examples:

        corefkb rollback --kb wiki.sqlite
    """
    from kb.write import versions

    restored, replaced = versions.rollback(require_kb(kb))
    kept = f" Build {replaced.build} is kept as the previous one." if replaced else ""
    note(f"Build {restored.build} is published again.{kept}")


def copy(
    targets: Annotated[
        list[str],
        typer.Argument(
            metavar="[SOURCE] TARGET",
            show_default=False,
            help="Paths or URLs. SOURCE defaults to --kb, or the starter.",
        ),
    ],
    kb: KbOption = None,
    base: Annotated[
        list[str] | None,
        typer.Option(
            metavar="KB",
            show_default=False,
            help="Stand the copy on this base, in place of its own. Repeat it for several.",
        ),
    ] = None,
) -> None:
    """Publish a knowledge base somewhere else, such as from SQLite to PostgreSQL.

    The build keeps its id and digest. What TARGET held is kept for rollback.
    A base is not copied: the copy stands on it where it is.

    Examples:

        corefkb copy wiki.sqlite postgresql://builder@db.example.org/nlp
    """
    from kb.stack.store import bases_of_copy
    from kb.store import locate, open_layer, redact
    from kb.write import versions

    if len(targets) > 2:
        raise InputError("copy takes one SOURCE and one TARGET.")
    with open_layer(targets[0] if len(targets) == 2 else kb) as source, output.working() as say:
        say(f"Reading {source.label}")
        with locate(targets[-1]) as target:
            bases = bases_of_copy(source, target, base or ())
        manifest = versions.copy(
            source, targets[-1], bases=bases, progress=lambda table, _: say(f"Loading {table}")
        )
    note(f"Build {manifest.build} is published at {redact(targets[-1])}.")
