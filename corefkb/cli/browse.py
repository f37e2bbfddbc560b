"""Commands that browse the knowledge one relation at a time."""

from collections.abc import Callable, Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from corefkb.cli import output
from corefkb.cli.fact_view import print_facts
from corefkb.cli.lookup import ExactOption, TermArgument, find_term, reading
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
from corefkb.cli.output import note, styled
from extractors.base.errors import InputError

if TYPE_CHECKING:
    from rich.text import Text

    from kb.inspection.tree import Branch


def search(
    text: TermArgument,
    kb: KbOption = None,
    limit: LimitOption = 20,
    as_json: JsonOption = False,
    format: FormatOption = None,
) -> None:
    """Find terms by their first letters, or by a near spelling.

    Examples:

        corefkb search compos
        corefkb search beethovan --json
    """
    from kb.read import terms

    chosen = choose_format(as_json, format)
    with reading(kb) as knowledge:
        found = terms.search(knowledge, " ".join(text), limit)
    rows = [
        {"term": term.spelling, "is_name": term.is_name, "count": term.count, "match": match}
        for term, match in found
    ]
    if not rows:
        note("No term starts with that or is spelled like it.")
    if rows or chosen is not Format.TABLE:
        output.print_rows(rows, ("term", "is_name", "count", "match"), chosen)


def _listing(relations: tuple[str, ...], reverse: bool, help: str) -> Callable[..., None]:
    """A command that lists a term's facts."""

    def command(
        term: TermArgument,
        kb: KbOption = None,
        limit: LimitOption = 20,
        exact: ExactOption = False,
        source: SourceOption = None,
        layer: LayerOption = None,
        min_confidence: ConfidenceOption = 0.0,
        evidence: EvidenceOption = False,
        as_json: JsonOption = False,
        format: FormatOption = None,
    ) -> None:
        from kb.inspection import facts
        from kb.read.records import Fact, FactSelection, Filter

        chosen = choose_format(as_json, format)
        with reading(kb) as knowledge:
            keep = Filter(min_confidence, source or (), layer or ())
            facts.check_sources(knowledge, keep)
            own = find_term(knowledge, term, exact)
            wanted = list(map(facts.relation_named, relations))
            selection = FactSelection(own.id, wanted, reverse, keep)
            found = facts.strongest(knowledge, selection, limit)
            total = sum(knowledge.fact_totals(selection).values())

        def label(fact: Fact) -> "Text":
            mark = f" ({fact.relation})" if fact.relation in ("member", "material") else ""
            return styled(fact.term if reverse else fact.other).append(mark, "dim")

        print_facts(found, label, chosen, in_full=evidence)
        if not found:
            note(f"No such fact is known. `corefkb show` gives all that is known of {own}.")
        elif total > limit and chosen is Format.TABLE:
            note(f"{limit} of {total:,}. For more, raise --limit.")

    command.__doc__ = help
    return command


hypernyms = _listing(
    ("hypernym", "instance"),
    reverse=False,
    help="""List what a term is a kind or an instance of.

    Examples:

        corefkb hypernyms violin
        corefkb hypernyms Bach --min-confidence 0.8 --evidence
    """,
)
hyponyms = _listing(
    ("hypernym", "instance"),
    reverse=True,
    help="""List a term's kinds and instances.

    Examples:

        corefkb hyponyms instrument
        corefkb hyponyms composers --limit 500 --format csv
    """,
)
parts = _listing(
    ("part", "member", "material"),
    reverse=True,
    help="""List a term's parts, members and materials.

    Examples:

        corefkb parts car
        corefkb parts car --source wordnet
    """,
)
wholes = _listing(
    ("part", "member", "material"),
    reverse=False,
    help="""List what a term is a part, a member or the material of.

    Examples:

        corefkb wholes wheel
    """,
)


def similar(
    term: TermArgument,
    kb: KbOption = None,
    limit: LimitOption = 20,
    exact: ExactOption = False,
    min_similarity: Annotated[
        float,
        typer.Option(
            "--min-similarity",
            "--min-confidence",
            min=0,
            max=1,
            metavar="P",
            help="Only neighbours at least this near.",
            rich_help_panel="Filters",
        ),
    ] = 0.0,
    as_json: JsonOption = False,
    format: FormatOption = None,
) -> None:
    """List a term's neighbours in the thesaurus, with the contexts that they share.

    Examples:

        corefkb similar house
    """
    from kb.inspection.facts import neighbours_of

    chosen = choose_format(as_json, format)
    with reading(kb) as knowledge:
        own = find_term(knowledge, term, exact)
        rows = list(map(asdict, neighbours_of(knowledge, own, limit, min_similarity)))
    if not rows:
        note(f"No such neighbour of {own} is known. Only frequent terms have any.")
    if chosen is not Format.TABLE:
        output.print_rows(rows, ("term", "other", "similarity", "contexts"), chosen)
    elif rows:
        shown = [r | {"term": r["other"], "contexts": "; ".join(r["contexts"])} for r in rows]
        output.print_rows(shown, ("term", "similarity", "contexts"), chosen, bars=["similarity"])


def tree(
    term: TermArgument,
    kb: KbOption = None,
    down: Annotated[
        bool, typer.Option("--down/--up", help="Towards kinds and instances, or hypernyms.")
    ] = False,
    depth: Annotated[int, typer.Option(min=1, max=20, metavar="N", help="Levels to follow.")] = 3,
    limit: Annotated[
        int, typer.Option("--limit", "-n", min=1, max=10**6, metavar="N", help="Branches a term.")
    ] = 3,
    exact: ExactOption = False,
    source: SourceOption = None,
    layer: LayerOption = None,
    min_confidence: ConfidenceOption = 0.0,
    as_json: JsonOption = False,
    format: FormatOption = None,
) -> None:
    """Draw the taxonomy above or below a term or a category.

    Examples:

        corefkb tree violin
        corefkb tree instrument --down --limit 6 --depth 2
        corefkb tree "Category:Rivers of Spain"
    """
    from kb.inspection.tree import page_tree, term_tree
    from kb.read import wikipedia
    from kb.read.records import Filter
    from kb.read.terms import page_titled

    chosen, text = choose_format(as_json, format), " ".join(term)
    with reading(kb) as knowledge:
        if wikipedia.split_title(text)[1]:
            if source or layer:
                option = "--source" if source else "--layer"
                raise InputError(f"{option} does not apply to categories, whose links have none.")
            page = page_titled(knowledge, text)
            if page is None:
                raise InputError(
                    f"there is no {text!r}. `corefkb show` lists an article's categories."
                )
            root = page_tree(knowledge, page, min_confidence, down=down, depth=depth, width=limit)
        else:
            own, keep = (
                find_term(knowledge, term, exact),
                Filter(min_confidence, source or (), layer or ()),
            )
            root = term_tree(knowledge, own, keep, down=down, depth=depth, width=limit)
    if not root.branches:
        note(f"Nothing is known {'below' if down else 'above'} {root.name}.")
    if chosen is Format.TABLE:
        output.print_lines([styled(root.name, "bold"), *_drawn(root, "")])
        return
    rows = []
    for level, near, far in root.walk():
        lower, upper = (far, near) if down else (near, far)
        link = {"term": lower.name, "relation": far.relation, "other": upper.name}
        rows.append({"depth": level, **link, "confidence": far.confidence, "layers": far.layers})
    layers = ["layers"] if any(row["layers"] for row in rows) else []
    output.print_rows(rows, ("depth", "term", "relation", "other", "confidence", *layers), chosen)


def _drawn(parent: "Branch", margin: str) -> Iterator["Text"]:
    from rich.text import Text

    for branch in parent.branches:
        is_last = branch is parent.branches[-1]
        remark = f"  {branch.confidence:.2f}" + "  (again)" * branch.repeated
        remark += f"  [{output.plain(', '.join(branch.layers))}]" * bool(branch.layers)
        guide = margin + ("└─ " if is_last else "├─ ")
        yield Text.assemble(
            (guide, "dim"), styled(branch.name, "dim" * branch.repeated), (remark, "dim")
        )
        yield from _drawn(branch, margin + ("   " if is_last else "│  "))
