"""`corefkb train`: train a resolver on annotated documents."""

import os
import time
from contextlib import ExitStack, closing
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from corefkb.cli.options import EncoderOption, JsonOption, ServiceOption
from corefkb.cli.output import note, print_json
from corefkb.cli.resolve_options import SpacyModelOption
from extractors.base.errors import InputError


class ModelKind(StrEnum):
    FAST = "fast"
    ACCURATE = "accurate"


def train(
    inputs: Annotated[
        list[str],
        typer.Argument(
            metavar="INPUT...", help="CoNLL-2012, CorefUD or JSON lines: files, folders or globs."
        ),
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
            help="Also train `ge`, `kehler`, `kehler-merging`, `soon`, `tournament` or "
            "`cluster-ranking`. Repeat it for several.",
        ),
    ] = None,
    seed: Annotated[int, typer.Option(min=0, max=2**31 - 1, help="Seeds every choice.")] = 0,
    threads: Annotated[int, typer.Option(min=1, max=256, help="For LightGBM and the encoder.")] = 1,
    spacy_model: SpacyModelOption = None,
    as_json: JsonOption = False,
    kind: Annotated[
        ModelKind,
        typer.Option(case_sensitive=False, help="`accurate` trains over a pretrained encoder."),
    ] = ModelKind.FAST,
    also: Annotated[
        list[str] | None,
        typer.Option(
            metavar="INPUT",
            show_default=False,
            help="For `accurate`: a corpus in another annotation scheme. Repeat it for several.",
        ),
    ] = None,
    encoder: EncoderOption = None,
    cache_dir: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="Keep the encoder's output here, for the next run."),
    ] = None,
) -> None:
    """Train a resolver, for `corefkb resolve --model`.

    Example: `corefkb train train.conllu --dev dev.conllu -o model.zip`
    """
    from coref_features.resolver import formats, training
    from coref_features.resolver.algorithm import CLUSTERINGS
    from coref_features.resolver.encoder import files
    from coref_features.resolver.encoder.training import EncoderTraining, parsed_corpus
    from coref_features.resolver.knowledge.service import open_service
    from coref_features.resolver.parsing.spacy_model import load_model

    if kind is ModelKind.ACCURATE:
        files.require("accurate", "the accurate model")
        files.require("train", "training the accurate model")
    elif also or cache_dir:
        raise InputError("--also and --cache-dir are for the encoder. Add --kind accurate.")
    from corefkb.texts import input_paths

    paths = [input_paths(some) for some in (inputs, dev or [], *([each] for each in also or ()))]
    _check_writable(output)
    corpora = [[document for path in some for document in formats.read(path)] for some in paths]
    if partial := next((each for each in (*corpora[0], *corpora[1]) if each.partial), None):
        raise InputError(
            f"{partial.source.place()}: only some of this document's mentions are marked, so the "
            "rest would be learnt as wrong. Give it with --also, and --kind accurate."
        )
    if cache_dir:
        _make_folder(cache_dir)
    started = time.monotonic()

    def progress(stage: str) -> None:
        note(f"[{time.monotonic() - started:4.0f} s] {stage}")

    with ExitStack() as stack:
        service = stack.enter_context(closing(open_service(kb))) if knowledge else None
        nlp = load_model(spacy_model)
        progress(f"parsing {sum(map(len, corpora)):,} documents")
        documents, development = (list(formats.parsed_many(nlp, each)) for each in corpora[:2])
        schemes = [parsed_corpus(nlp, each) for each in corpora[2:]]
        accurate = EncoderTraining(schemes, encoder, cache_dir) if kind == "accurate" else None
        model = training.train(
            documents,
            development if dev else None,
            service=service,
            algorithms=[name for name in algorithm or () if name not in CLUSTERINGS],
            accurate=accurate,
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


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"cannot make {folder}: {error.strerror}. Choose another --cache-dir."
        ) from None


def _check_writable(output: Path) -> None:
    """Training takes minutes, so this is found out first. Only a model is ever replaced."""
    from coref_features.resolver.model import is_model

    if output.exists() and not is_model(output):
        raise InputError(f"{output} exists and is not a resolver model. Choose another --output.")
    if not output.parent.is_dir() or not os.access(output.parent, os.W_OK):
        raise InputError(f"cannot write {output}: {output.parent} is not a writable folder.")
