"""`corefkb resolve`: find the chains in texts."""

import os
import sys
from enum import StrEnum
from typing import Annotated

import typer

from corefkb.cli import read_options as flags
from corefkb.cli import resolve_options as shared
from corefkb.cli.options import EncoderOption, ServiceOption
from corefkb.cli.output import progress_bars
from corefkb.cli.reading import Reading
from extractors.base.errors import InputError


class Output(StrEnum):
    JSON = "json"
    CONLL = "conll"
    CONLLU = "conllu"
    TEXT = "text"
    HTML = "html"
    CHAINS = "chains"


def resolve(
    context: typer.Context,
    inputs: Annotated[
        list[str],
        typer.Argument(
            metavar="INPUT...",
            help="What `build` reads, CoNLL-2012 or CorefUD: files, folders, globs, or `-`.",
        ),
    ],
    output: Annotated[
        Output | None,
        typer.Option(
            "--format",
            case_sensitive=False,
            show_default=False,
            help="`text` replaces the pronouns. Default: `chains` on a terminal, else `json`.",
        ),
    ] = None,
    kb: ServiceOption = None,
    knowledge: shared.KnowledgeOption = True,
    explain: Annotated[
        bool, typer.Option("--explain", help="Say why each link was made, down to the facts.")
    ] = False,
    bridging: Annotated[
        bool,
        typer.Option(
            "--bridging",
            help='Also link "the kitchen" to "a flat". Experimental with the fast model: prefer '
            "--model accurate.",
        ),
    ] = False,
    algorithm: Annotated[
        str,
        typer.Option(
            metavar="NAME", help="The default, or a classic such as `hobbs` or `bell-tree`."
        ),
    ] = "mention-pair",
    model: shared.ModelOption = None,
    given_mentions: Annotated[
        bool,
        typer.Option("--given-mentions", help="Link the mentions that the input marks."),
    ] = False,
    replace: shared.ReplaceOption = None,
    min_score: shared.MinScoreOption = 0,
    chunk_size: shared.ChunkSizeOption = None,
    spacy_model: shared.SpacyModelOption = None,
    encoder: EncoderOption = None,
    exclude: flags.ExcludeOption = None,
    input_format: flags.InputFormatOption = None,
    encoding: flags.EncodingOption = None,
    delimiter: flags.DelimiterOption = None,
    text_column: flags.TextColumnOption = None,
    allow_other_languages: flags.AllowOtherLanguagesOption = None,
    max_bad_share: flags.MaxBadShareOption = None,
) -> None:
    """Find which mentions in a text refer to the same thing.

    Example: `echo "Helen founded a bakery. She loved it." | corefkb resolve - --format text`
    """
    from coref_features.resolver.api import Resolver
    from coref_features.resolver.output import render
    from coref_features.resolver.output.records import RecordOptions

    terminal = sys.stdout.isatty()
    rewrites = bool(replace or min_score)
    shown = Output.TEXT if rewrites else Output.CHAINS
    output = output or (shown if terminal and chunk_size is None else Output.JSON)
    if rewrites and output not in (Output.JSON, Output.TEXT):
        raise InputError(f"--format {output} has no place for rewritten text. Use text or json.")
    if chunk_size is not None and (output is not Output.JSON or explain or bridging):
        raise InputError("chunks are written as --format json, without --explain or --bridging.")
    wanted = RecordOptions(replace and replace.value, min_score, chunk_size, explain, bridging)  # type: ignore[arg-type]
    if explain and output in (Output.CONLL, Output.CONLLU, Output.TEXT):
        raise InputError(f"--format {output} has no place for reasons. Use json, chains or html.")
    if bridging and output in (Output.CONLL, Output.TEXT):
        raise InputError(
            f"--format {output} has no place for bridging links. Use json, conllu, chains or html."
        )
    if bridging and not knowledge:
        raise InputError("--bridging rests on the knowledge base, so it rules out --no-knowledge.")
    # All are read first, so that a bad file is refused before any result is printed.
    reading = Reading(inputs, exclude, shared.verbatim_options(context))
    texts = list(reading.texts(given_mentions))
    reading.report()
    with (
        Resolver(
            kb,
            knowledge=knowledge,
            model=model,
            algorithm=algorithm,
            spacy_model=spacy_model,
            encoder=encoder,
        ) as resolver,
        # On a terminal the results show the progress, and would tear the bar.
        progress_bars(hidden=terminal or len(texts) < 2) as bars,
    ):
        options = {"explain": explain or output is Output.HTML, "bridging": bridging}
        found = (
            (resolver.resolve(t.content, id=t.id, mentions=t.mentions, **options) for t in texts)
            if given_mentions
            else resolver.resolve_many(
                (text.content for text in texts), ids=(text.id for text in texts), **options
            )
        )
        tracked = bars.track(found, len(texts), description=f"Resolving {len(texts):,} documents")
        items = zip(tracked, (text.source for text in texts), strict=True)
        colour = terminal and not os.environ.get("NO_COLOR")
        for piece in render(output, items, **vars(wanted), colour=colour, terminal=terminal):
            sys.stdout.buffer.write(piece.encode("utf-8", "replace"))
            sys.stdout.buffer.flush()
