"""`corefkb resolve`: find the chains in texts."""

import os
import sys
from enum import StrEnum
from typing import Annotated

import typer

from corefkb.cli.options import EncoderOption, ServiceOption
from corefkb.cli.output import progress_bars
from extractors.base.errors import InputError


class Output(StrEnum):
    JSON = "json"
    CONLL = "conll"
    CONLLU = "conllu"
    TEXT = "text"
    HTML = "html"
    CHAINS = "chains"


SpacyModelOption = Annotated[
    str | None,
    typer.Option(
        "--spacy-model",
        envvar="COREFKB_SPACY_MODEL",
        metavar="FOLDER|NAME",
        show_default=False,
        help="The parser. Default: en_core_web_md, fetched on first use.",
    ),
]


def resolve(
    inputs: Annotated[
        list[str],
        typer.Argument(
            metavar="INPUT...",
            help="Plain text, JSON lines, CoNLL-2012 or CorefUD: files, folders, globs, or `-`.",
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
    knowledge: Annotated[bool, typer.Option(help="Use the knowledge base.")] = True,
    explain: Annotated[
        bool, typer.Option("--explain", help="Say why each link was made, down to the facts.")
    ] = False,
    bridging: Annotated[
        bool, typer.Option("--bridging", help='Also link "the kitchen" to "a flat".')
    ] = False,
    algorithm: Annotated[
        str, typer.Option(metavar="NAME", help="The default, or a classic such as `hobbs`.")
    ] = "mention-pair",
    model: Annotated[
        str | None,
        typer.Option(
            metavar="NAME|FILE",
            show_default=False,
            help="`fast` (the default), `accurate`, or a model that `corefkb train` wrote.",
        ),
    ] = None,
    given_mentions: Annotated[
        bool,
        typer.Option("--given-mentions", help="Link the mentions that the input marks."),
    ] = False,
    encoding: Annotated[
        str | None, typer.Option(metavar="NAME", help="The inputs' encoding, if not UTF-8.")
    ] = None,
    spacy_model: SpacyModelOption = None,
    encoder: EncoderOption = None,
) -> None:
    """Find which mentions in a text refer to the same thing.

    Example: `echo "Helen founded a bakery. She loved it." | corefkb resolve - --format text`
    """
    from coref_features.resolver.api import Resolver
    from coref_features.resolver.formats.inputs import read_input
    from coref_features.resolver.output import render

    terminal = sys.stdout.isatty()
    output = output or (Output.CHAINS if terminal else Output.JSON)
    if explain and output in (Output.CONLL, Output.CONLLU, Output.TEXT):
        raise InputError(f"--format {output} has no place for reasons. Use json, chains or html.")
    if bridging and output in (Output.CONLL, Output.TEXT):
        raise InputError(
            f"--format {output} has no place for bridging links. Use json, conllu, chains or html."
        )
    if bridging and not knowledge:
        raise InputError("--bridging rests on the knowledge base, so it rules out --no-knowledge.")
    # All are read first, so that a bad file is refused before any result is printed.
    texts = [
        text
        for path in input_paths(inputs)
        for text in read_input(path, encoding, given_mentions=given_mentions)
    ]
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
        for piece in render(
            output, items, explain=explain, bridging=bridging, colour=colour, terminal=terminal
        ):
            sys.stdout.buffer.write(piece.encode("utf-8", "replace"))
            sys.stdout.buffer.flush()


def input_paths(names: list[str]) -> list[str]:
    """Each file among files, folders and globs, in the order given."""
    from pipelines.readers import find_inputs

    if names.count("-") > 1:
        raise InputError("`-`, standard input, can be read only once.")
    paths = []
    for name in names:
        if name == "-" or (os.path.exists(name) and not os.path.isdir(name)):
            paths.append(name)
        else:
            found = [path for each in find_inputs([name]) for path in each.paths]
            # A path is its document's id, so it stays as the user wrote it.
            is_relative = not os.path.isabs(name) and "://" not in name
            paths += map(os.path.relpath, found) if is_relative else found
    return paths
