"""One HTML page that needs no other file and fetches nothing."""

import hashlib
from base64 import b64encode
from collections.abc import Iterable, Iterator
from html import escape
from importlib.resources import files

from coref_features.resolver.document import Link, ResolvedDocument, Span
from coref_features.resolver.output.marks import describe, describe_split, marked_text, phrase

_HUES = 10


def html_page(resolutions: Iterable[ResolvedDocument]) -> str:
    return "".join(html_pieces(resolutions))


def html_pieces(resolutions: Iterable[ResolvedDocument]) -> Iterator[str]:
    """The page, a document at a time. Links show whatever reasons they carry."""
    style, script = (
        files(__package__).joinpath(name).read_text("utf-8") for name in ("page.css", "page.js")
    )
    policy = f"default-src 'none'; style-src {_digest(style)}; script-src {_digest(script)}"
    yield (
        '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>Coreference chains</title>\n<style>{style}</style>\n</head>\n<body>\n"
    )
    for number, resolution in enumerate(resolutions, 1):
        yield "".join(_article(resolution, f"d{number}"))
    yield f"<script>{script}</script>\n</body>\n</html>\n"


def _article(resolution: ResolvedDocument, prefix: str) -> Iterator[str]:
    document = resolution.document

    def entry(chain: int, span: Span) -> str:
        return f"{prefix}-{chain}-{span.start}-{span.end}"

    yield f'<article>\n<h1>{escape(document.id)}</h1>\n<div class="text">'
    for piece in marked_text(resolution):
        if isinstance(piece, str):
            yield escape(piece)
        elif piece.opens:
            target = entry(piece.chain, piece.span)
            yield f'<mark {_of_chain(piece.chain)} data-entry="{target}" tabindex="0" role="link">'
        else:
            yield "</mark>"
    yield f"</div>\n<aside>\n<h2>{'Chains' if resolution.chains else 'No chains'}</h2>\n"
    links = {link.anaphor: link for link in resolution.links}
    for number, chain in enumerate(resolution.chains, 1):
        yield (
            f"<details><summary><mark {_of_chain(number)}>{escape(phrase(document, chain[0]))}"
            f"</mark> <small>{len(chain)} mention{'s' * (len(chain) > 1)}</small></summary><ol>"
        )
        for span in chain:
            link = links.get(span)
            body = _link(resolution, link) if link else escape(phrase(document, span))
            back = '<button type="button" title="Show it in the text">In the text</button>'
            yield f'<li id="{entry(number, span)}">{back} {body}</li>'
        yield "</ol></details>\n"
    if splits := resolution.split_antecedents:
        yield "<h2>Split antecedents</h2>\n"
        yield _list(escape(describe_split(document, each)) for each in splits)
    if resolution.bridges:
        yield "<h2>Bridging</h2>\n"
        yield _list(_link(resolution, link) for link in resolution.bridges)
    yield "</aside>\n</article>\n"


def _link(resolution: ResolvedDocument, link: Link) -> str:
    return escape(describe(resolution.document, link)) + _list(
        ("" if reason.weight is None else f'<span class="weight">{reason.weight:+.2f}</span> ')
        + escape(reason.statement)
        + _list(f'<span class="evidence">{escape(line)}</span>' for line in reason.evidence)
        for reason in link.reasons
    )


def _list(items: Iterable[str]) -> str:
    body = "".join(f"<li>{item}</li>" for item in items)
    return body and f"<ul>{body}</ul>"


def _of_chain(number: int) -> str:
    return f'class="h{(number - 1) % _HUES}" data-chain="{number}"'


def _digest(source: str) -> str:
    return f"'sha256-{b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
