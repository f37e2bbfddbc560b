"""What the commands that take a term share: its argument, its completion, and finding it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from corefkb.cli.output import note, plain
from extractors.base.errors import CorefkbError, InputError

if TYPE_CHECKING:
    from kb.read.knowledge import Knowledge
    from kb.read.records import Term


@contextmanager
def reading(kb: str | None) -> Iterator["Knowledge"]:
    """Print after the block, not in it: a pager would keep a publisher waiting."""
    from kb.store import open_store

    with open_store(kb) as store, store.read() as knowledge:
        yield knowledge


def _complete(context: typer.Context, incomplete: str) -> list[str]:
    from kb.read.terms import starting_with

    if len(incomplete) < 2:
        return []
    try:
        with reading(context.params.get("kb")) as knowledge:
            found = starting_with(knowledge, incomplete, 40)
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


def find_term(knowledge: "Knowledge", words: Sequence[str], exact: bool) -> "Term":
    from kb.read.terms import readings

    text = " ".join(words)
    found = readings(knowledge, text, exact=exact)
    if not found:
        raise unknown_term(knowledge, text)
    if found[0].spelling != text:
        note(f"Showing {found[0].spelling}.")
    return found[0]


def unknown_term(knowledge: "Knowledge", text: str) -> InputError:
    from kb.read.terms import suggestions

    near = ", ".join(term.spelling for term in suggestions(knowledge, text))
    hint = f"Did you mean: {near}?" if near else "Try `corefkb search` with its first letters."
    return InputError(plain(f"nothing is known of {text[:100]!r}. {hint}"))
