"""Chains for a person at a terminal: bracketed and numbered, so that colour is only a help."""

from collections import Counter
from collections.abc import Iterable, Iterator

from coref_features.resolver.document import Document, Link, ResolvedDocument
from coref_features.resolver.output.marks import describe, describe_split, marked_text, phrase
from kb.safe_text import plain

# Of the 256 colours, those that read on both dark and light backgrounds.
_COLOURS = (33, 166, 34, 170, 37, 136, 99, 161, 66, 130)
_RESET = "\x1b[0m"


def harmless(text: str) -> str:
    return plain(text.replace("\r\n", "\n"), keep_lines=True)


def show(resolution: ResolvedDocument, *, explain: bool = False, colour: bool = False) -> str:
    document = resolution.document

    def paint(text: str, chain: int | None) -> str:
        if not (colour and chain and text):
            return harmless(text)
        return f"\x1b[38;5;{_COLOURS[(chain - 1) % len(_COLOURS)]}m{harmless(text)}{_RESET}"

    pieces = []
    open_chains: list[int | None] = [None]
    for piece in marked_text(resolution):
        if isinstance(piece, str):
            pieces.append(paint(piece, open_chains[-1]))
        elif piece.opens:
            open_chains.append(piece.chain)
            pieces.append(paint("[", piece.chain))
        else:
            pieces.append(paint(f"]{piece.chain}", open_chains.pop()))

    lines = ["".join(pieces).strip("\n\ufeff"), ""]
    links = {link.anaphor: link for link in resolution.links} if explain else {}
    for number, chain in enumerate(resolution.chains, 1):
        wordings = Counter(phrase(document, span) for span in chain)
        listed = " · ".join(text if n == 1 else f"{text} ×{n}" for text, n in wordings.items())
        lines.append(paint(f"{number:>3}  {listed}", number))
        lines += _explained(document, [links[span] for span in chain if span in links])
    if not resolution.chains:
        lines.append("No chains.")
    if splits := resolution.split_antecedents:
        described = (harmless(f"     {describe_split(document, each)}") for each in splits)
        lines += ["", "Split antecedents", *described]
    if resolution.bridges:
        lines += ["", "Bridging", *_explained(document, resolution.bridges)]
    return "\n".join(lines) + "\n"


def _explained(document: Document, links: Iterable[Link]) -> Iterator[str]:
    for link in links:
        yield harmless(f"     {describe(document, link)}")
        for reason in link.reasons:
            weight = "" if reason.weight is None else f"{reason.weight:+.2f} "
            yield harmless(f"       {weight}{reason.statement}")
            yield from (harmless(f"         {' '.join(line.split())}") for line in reason.evidence)
