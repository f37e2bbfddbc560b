"""Markdown: the words of its paragraphs and list items, without headings, code or tables."""

import re
from collections.abc import Iterator
from functools import cache

from markdown_it import MarkdownIt

from extractors.base.documents import Document
from extractors.text.prose import one_line, tidy
from pipelines.readers.input_file import InputFile
from pipelines.readers.options import ReadOptions
from pipelines.readers.plain_text import pieces
from pipelines.readers.records import MAX_TITLE_CHARACTERS, NO_TEXT, Record, part_id, title_of
from pipelines.readers.tally import Tally

_FRONT_MATTER = re.compile(r"\A---\n(?:\w[\w -]*:.*\n)(?:.*\n){0,100}?---\n")
# Inline markup can take quadratic time, so a longer paragraph is read as it stands.
_LONGEST_PARAGRAPH = 10_000


def recognises(file: InputFile, options: ReadOptions) -> bool:
    return file.suffix in ("md", "markdown")


def read(file: InputFile, options: ReadOptions, tally: Tally) -> Iterator[Record]:
    """The title is the heading that opens the file, or else the file's name."""
    title, part = title_of(file), 0
    for number, piece in enumerate(pieces(file)):
        blocks = list(_blocks(piece if number else _FRONT_MATTER.sub("", piece)))
        if not number and blocks and blocks[0][0] == "h1":
            title = one_line(_words(blocks[0][1])[:MAX_TITLE_CHARACTERS]) or title
        prose = "\n".join(_words(markup) for tag, markup in blocks if tag == "p")
        if text := tidy(prose, may_be_wrapped=False):
            part += 1
            encyclopedic = options.encyclopedic and part == 1
            yield Document(part_id(file.file_name, part), title, text, encyclopedic)
    if not part:
        tally.skip(NO_TEXT, file.name)


@cache
def _parser(*, inline: bool) -> MarkdownIt:
    parser = MarkdownIt("commonmark").enable("table")
    return parser if inline else parser.disable("inline")


def _blocks(text: str) -> Iterator[tuple[str, str]]:
    """Each paragraph, heading or cell: its HTML tag, and its inline markup."""
    tokens = _parser(inline=False).parse(text)
    for number, token in enumerate(tokens):
        if token.type == "inline":
            yield tokens[number - 1].tag, token.content


def _words(markup: str) -> str:
    if len(markup) > _LONGEST_PARAGRAPH:
        return markup.replace("\n", " ")
    # Link definitions are not passed on, so "[words][label]" is reduced here.
    markup = re.sub(r"\[([^\[\]]+)\]\[[^\[\]]*\]", r"\1", markup)
    [line] = _parser(inline=True).parseInline(markup)
    return "".join(
        " " if token.type.endswith("break") else token.content
        for token in line.children or ()
        if token.type not in ("image", "html_inline")
    )
