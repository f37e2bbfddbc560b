"""`corefkb train`: train a resolver on annotated documents."""

import os
import time
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Annotated

import typer

from corefkb.cli.options import JsonOption
from corefkb.cli.output import note, print_json
from corefkb.cli.resolve import ServiceOption, SpacyModelOption, input_paths
from extractors.base.errors import InputError


def train(
    inputs: Annotated[
        list[str],
        typer.Argument(metavar="INPUT...", help="CoNLL-2012 or CorefUD: files, folders or globs."),
    ],
    output: Annotated[
        Path, typer.Option("--output", "--model", "-o", metavar="FILE", help="The model to write.")
    ],
    dev: Annotated[
        list[str] | None,
        typer.Option(
            metavar="INPUT",
            show_default=False,
            help="Documents to choose the thresholds on. Default: every eighth of the inputs.",
        ),
    ] = None,
    kb: ServiceOption = None,
    knowledge: Annotated[
        bool, typer.Option(help="Train with the knowledge base, as well as without it.")
    ] = True,
    algorithm: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            show_default=False,
            help="Also train `soon`, `tournament` or `cluster-ranking`. Repeat it for several.",
        ),
    ] = None,
    seed: Annotated[int, typer.Option(min=0, max=2**31 - 1, help="Seeds every choice.")] = 0,
    threads: Annotated[int, typer.Option(min=1, max=256, help="For LightGBM.")] = 1,
    spacy_model: SpacyModelOption = None,
    as_json: JsonOption = False,
) -> None:
    """Train a resolver, for `corefkb resolve --model`.

    Example: `corefkb train train.conllu --dev dev.conllu -o model.zip`
    """
    from coref_features.resolver import formats, training
    from coref_features.resolver.knowledge.service import open_service
    from coref_features.resolver.parsing import parser
    from coref_features.resolver.parsing.spacy_model import load_model

    paths = [input_paths(inputs), input_paths(dev or [])]
    _check_writable(output)
    corpora = [[document for path in some for document in formats.read(path)] for some in paths]
    started = time.monotonic()

    def progress(stage: str) -> None:
        note(f"[{time.monotonic() - started:4.0f} s] {stage}")

    with ExitStack() as stack:
        service = stack.enter_context(closing(open_service(kb))) if knowledge else None
        nlp = load_model(spacy_model)
        progress(f"parsing {sum(map(len, corpora)):,} documents")
        documents, development = (
            [(parser.parse_document(nlp, each.document), each.chains) for each in corpus]
            for corpus in corpora
        )
        model = training.train(
            documents,
            development if dev else None,
            service=service,
            algorithms=[name for name in algorithm or () if name != "mention-pair"],
            seed=seed,
            threads=threads,
            progress=progress,
        )
    model.save(output)
    if as_json:
        print_json({"model": str(output), **model.about})
        return
    print(f"Wrote {output}, trained on {model.about['documents']:,} documents.")
    for label, f1 in model.about["development_conll_f1"].items():
        print(f"CoNLL F1 on the development documents, {label}: {f1:.1f}")


def _check_writable(output: Path) -> None:
    """Training takes minutes, so this is found out first. Only a model is ever replaced."""
    from coref_features.resolver.model import is_model

    if output.exists() and not is_model(output):
        raise InputError(f"{output} exists and is not a resolver model. Choose another --output.")
    if not output.parent.is_dir() or not os.access(output.parent, os.W_OK):
        raise InputError(f"cannot write {output}: {output.parent} is not a writable folder.")
