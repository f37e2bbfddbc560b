"""What the commands that take a term share: its argument, its completion, and finding it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from corefkb.cli.output import note, plain
from extractors.base.errors import CorefkbError, InputError

if TYPE_CHECKING:
    from kb.inspection.terms import Term
    from kb.store import Snapshot


@contextmanager
def reading(kb: str | None) -> Iterator["Snapshot"]:
    """Print after the block, not in it: a pager would keep a publisher waiting."""
    from kb.store import open_store

    with open_store(kb) as store, store.snapshot() as snapshot:
        yield snapshot


def _complete(context: typer.Context, incomplete: str) -> list[str]:
    from kb.inspection.terms import starting_with

    if len(incomplete) < 2:
        return []
    try:
        with reading(context.params.get("kb")) as snapshot:
            found = starting_with(snapshot.connection, incomplete, 40)
    except CorefkbError:
        return []
    # Underscores stand for spaces, which every shell would split at.
    endings = (plain(term.spelling).replace(" ", "_")[len(incomplete) :] for term in found)
    return list(dict.fromkeys(incomplete + ending for ending in endings))


TermArgument = Annotated[
    list[str],
    typer.Argument(
        metavar="TERM",
        show_default=False,
        autocompletion=_complete,
        help="A word, phrase or name, in any case, singular or plural.",
    ),
]
ExactOption = Annotated[
    bool, typer.Option("--exact", help="Take the term's capitals and number as they are typed.")
]


def find_term(snapshot: "Snapshot", words: Sequence[str], exact: bool) -> "Term":
    from kb.inspection.terms import readings

    text = " ".join(words)
    found = readings(snapshot.connection, text, exact=exact)
    if not found:
        raise unknown_term(snapshot, text)
    if found[0].spelling != text:
        note(f"Showing {found[0].spelling}.")
    return found[0]


def unknown_term(snapshot: "Snapshot", text: str) -> InputError:
    from kb.inspection.terms import suggestions

    near = ", ".join(term.spelling for term in suggestions(snapshot.connection, text))
    hint = f"Did you mean: {near}?" if near else "Try `corefkb search` with its first letters."
    return InputError(plain(f"nothing is known of {text[:100]!r}. {hint}"))
