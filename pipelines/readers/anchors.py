"""The links that WikiExtractor's `--links` leaves in an article's text."""

import re
from urllib.parse import unquote

from extractors.base.documents import Link
from extractors.text.wikitext import blocks, inline
from extractors.text.wikitext.page import MAX_TITLE_LENGTH

# Some versions escape the tags. The letters after one belong to the link, as in [[heron]]s.
_ANCHOR = re.compile(
    r"""(?:<|&lt;)a\ href=(?:"|&quot;) ([^"\n]{0,1000}?) (?:"|&quot;)(?:>|&gt;)
        ([^\n]{0,500}?) (?:</a>|&lt;/a&gt;) ([a-z]*+)""",
    re.VERBOSE,
)
_WEB_ADDRESS = re.compile(r"(?i)(?:[a-z]+:)?//|mailto:")


def without_anchors(text: str) -> tuple[str, list[Link]]:
    """The text with each link's words in its place, and the links that lead to whole articles."""
    links = []

    def words_of(anchor: re.Match[str]) -> str:
        target, words = inline.decode_entities(unquote(anchor[1])), anchor[2] + anchor[3]
        is_page = "#" not in target and not _WEB_ADDRESS.match(target)
        if is_page and (title := inline.article_title(target)):
            plain = inline.name(blocks.without_html_tags(words) if "<" in words else words)
            name = plain.replace('"', "").strip()  # italics have become quotes
            if 0 < len(name) <= MAX_TITLE_LENGTH:
                links.append(Link("anchor", name, title))
        return words

    return _ANCHOR.sub(words_of, text) if "a href=" in text else text, links
