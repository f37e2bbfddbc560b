"""A breadth-first crawl of a wiki's categories, into JSON lines that a build reads."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from extractors.base.documents import Link
from extractors.base.errors import InputError
from extractors.text.wikitext.cleaning import clean_page, is_about_its_title
from extractors.text.wikitext.page import (
    ARTICLE_NAMESPACE,
    CATEGORY_NAMESPACE,
    FILE_NAMESPACE,
    WikiPage,
)
from extractors.text.wikitext.templates import TooDeeplyNestedError
from pipelines.fetch.crawl_state import CrawlFile, CrawlState
from pipelines.fetch.wiki_api import Reply, WikiApi
from pipelines.readers.languages import require_english
from pipelines.readers.wiki_projects import is_encyclopedia

# The API takes 50 titles a request, and servers take about 8,000 bytes of address.
_MAX_TITLES, _MAX_TITLE_BYTES = 50, 6000

Line = dict[str, Any]


def crawl(
    api: WikiApi,
    seeds: Sequence[str],
    output: Path,
    *,
    depth: int,
    limit: int,
    restart: bool = False,
    allow_other_languages: bool = False,
    on_progress: Callable[[CrawlState], None] = lambda state: None,
    on_note: Callable[[str], None] = lambda note: None,
) -> CrawlState:
    """Fetch up to `limit` articles from the seeds and `depth` levels of their subcategories.

    Run again, it goes on where it stopped, and a higher `limit` takes it further.
    """
    file = CrawlFile(output)
    settings = {"address": api.address, "seeds": sorted(set(seeds)), "depth": depth}
    state = file.resume(settings, restart)
    crawler = _Crawler(api, state or CrawlState(settings), depth, limit, allow_other_languages)
    if state is None:
        crawler.start(seeds, on_note)
    else:
        on_note(f"Resuming after {state.articles:,} articles.")
    lines: list[Line] | None = []
    while lines is not None:
        file.commit(crawler.state, lines)
        on_progress(crawler.state)
        lines = crawler.step()
    return crawler.state


class _Crawler:
    def __init__(
        self, api: WikiApi, state: CrawlState, depth: int, limit: int, any_language: bool
    ) -> None:
        self.api, self.state, self.depth, self.limit = api, state, depth, limit
        site = api.query(meta="siteinfo", siprop="general|namespaces")["query"]
        require_english(api.address, site.get("general", {}).get("lang"), any_language)
        names = {key: value.get("name") for key, value in site.get("namespaces", {}).items()}
        self.category_prefix = names.get(str(CATEGORY_NAMESPACE)) or "Category"
        self.file_prefix = names.get(str(FILE_NAMESPACE)) or "File"

    def start(self, seeds: Sequence[str], on_note: Callable[[str], None]) -> None:
        """Check every seed before anything is written."""
        remaining = [_title_of_seed(seed) for seed in seeds]
        while remaining:
            query = self.api.query(titles=_take_batch(remaining, _MAX_TITLES))["query"]
            for other in query.get("interwiki", []):
                raise InputError(f"{other['title']!r} is on another wiki. Crawl it with --api-url.")
            for page in query.get("pages", []):
                title, namespace = page["title"], page.get("ns")
                if namespace == CATEGORY_NAMESPACE:
                    self._check_category(title, bool(page.get("missing")), on_note)
                    self._visit_category(title, 0)
                elif namespace != ARTICLE_NAMESPACE:
                    raise InputError(f"{title!r} is not the title of an article or a category.")
                elif page.get("missing"):
                    raise InputError(
                        f"The article {title!r} does not exist on {self.api.address}. "
                        f"If it is a category, write 'Category:{title}'."
                    )
                else:
                    self._visit_article(title)

    def _check_category(
        self, title: str, has_no_page: bool, on_note: Callable[[str], None]
    ) -> None:
        # A category can have members and no page, or a page and no members.
        # The API may drop a whole batch, of files for example, and still have more.
        position: Reply | None = {}
        while position is not None:
            reply = self._members(title, cmlimit="max" if position else 1, **position)
            if reply["query"].get("categorymembers"):
                return
            position = self.api.next_position(reply, position)
        if has_no_page:
            raise InputError(
                f"{title!r} does not exist on {self.api.address}. Check its spelling and capitals."
            )
        on_note(f"{title!r} exists but is empty: it has no articles and no subcategories.")

    def _members(self, title: str, **parameters: Any) -> Reply:
        namespaces = f"{ARTICLE_NAMESPACE}|{CATEGORY_NAMESPACE}"
        return self.api.query(
            list="categorymembers", cmtitle=title, cmnamespace=namespaces, **parameters
        )

    def _is_new(self, title: str) -> bool:
        is_new = title not in self.state.seen
        self.state.seen.add(title)
        return is_new

    def _visit_article(self, title: str) -> None:
        if self._is_new(title):
            self.state.titles_to_fetch.append(title)

    def _visit_category(self, title: str, depth: int) -> None:
        if depth <= self.depth and self._is_new(title):
            self.state.queue.append([title, depth])
            self.state.categories_to_describe.append(title)

    def step(self) -> list[Line] | None:
        """Do one batch of work and return its lines, or None when the crawl is over."""
        state = self.state
        room = min(self.limit - state.articles, _MAX_TITLES)
        # Requests are what the wiki rations, so titles wait until they fill one.
        if room > 0 and state.queue and len(state.titles_to_fetch) < room:
            self._list_members()
            return []
        if room > 0 and state.titles_to_fetch:
            return list(self._articles(_take_batch(state.titles_to_fetch, room)))
        if state.categories_to_describe:
            return list(self._categories(_take_batch(state.categories_to_describe, _MAX_TITLES)))
        return None

    def _list_members(self) -> None:
        title, depth = self.state.queue[0]
        reply = self._members(title, cmlimit="max", **self.state.position)
        for member in reply["query"].get("categorymembers", []):
            if member["ns"] == CATEGORY_NAMESPACE:
                self._visit_category(member["title"], depth + 1)
            else:
                self._visit_article(member["title"])
        self.state.position = self.api.next_position(reply, self.state.position) or {}
        if not self.state.position:
            del self.state.queue[0]

    def _pages(self, titles: str, **parameters: Any) -> list[Reply]:
        """Each page whole. The API spreads long lists of categories over several replies."""
        pages: dict[str, Reply] = {}
        for query in self.api.query_to_the_end(
            titles=titles, clprop="hidden", cllimit="max", **parameters
        ):
            for part in query.get("pages", []):
                page = pages.setdefault(part["title"], {})
                for key, value in part.items():
                    page[key] = page.get(key, []) + value if isinstance(value, list) else value
        return list(pages.values())

    def _categories(self, titles: str) -> Iterator[Line]:
        for page in self._pages(titles, prop="categories|pageprops", ppprop="hiddencat"):
            self.state.categories += 1
            links = self._category_links(page)
            if "hiddencat" in page.get("pageprops", {}):
                links += self._hidden(page["title"])
            yield from self._lines(links)

    def _articles(self, titles: str) -> Iterator[Line]:
        # A member that is a redirect comes back as its target, which may be written already.
        for page in self._pages(
            titles,
            redirects=1,
            prop="revisions|categories|redirects|info",
            rvprop="content|ids",
            rvslots="main",
            rdnamespace=ARTICLE_NAMESPACE,
            rdlimit="max",
            rdprop="title|fragment",
            inprop="url",
        ):
            if page["title"] not in self.state.written:
                self.state.written.add(page["title"])
                yield from self._article(page)

    def _article(self, page: Reply) -> Iterator[Line]:
        title, revision = page["title"], (page.get("revisions") or [{}])[0]
        content = revision.get("slots", {}).get("main", revision)
        usable = page.get("ns") == ARTICLE_NAMESPACE and content.get("contentmodel") == "wikitext"
        if not usable or "content" not in content or page.get("redirect"):
            self.state.skipped += 1
            return
        id = str(page["pageid"])
        try:
            cleaned = clean_page(
                WikiPage(id, title, content["content"], 0, self.category_prefix, self.file_prefix)
            )
        except TooDeeplyNestedError:
            self.state.skipped += 1
            return
        self.state.articles += 1
        encyclopedic = is_encyclopedia(page.get("fullurl", ""))
        if cleaned.prose:
            yield {
                "id": id,
                "title": title,
                "text": cleaned.prose,
                "encyclopedic": encyclopedic and is_about_its_title(title),
                "source": page.get("fullurl"),
                "revision": revision.get("revid"),
            }
        if not encyclopedic:
            return
        # The API's categories include those that templates add, which the wikitext lacks.
        links = [link for link in cleaned.links if link.kind != "category"]
        redirects = [other for other in page.get("redirects", []) if not other.get("fragment")]
        links += [Link("redirect", other["title"], title) for other in redirects]
        yield from self._lines(links + self._category_links(page))

    def _category_links(self, page: Reply) -> list[Link]:
        links = []
        for category in page.get("categories", []):
            name = _without_prefix(category["title"])
            if page["ns"] == CATEGORY_NAMESPACE:
                links.append(Link("subcategory", _without_prefix(page["title"]), name))
            else:
                links.append(Link("category", page["title"], name))
            if category.get("hidden"):
                links += self._hidden(category["title"])
        return links

    def _hidden(self, title: str) -> list[Link]:
        if title in self.state.written:
            return []
        self.state.written.add(title)
        return [Link("hidden", _without_prefix(title), "")]

    def _lines(self, links: list[Link]) -> list[Line]:
        self.state.links += len(links)
        return [link._asdict() for link in links]


def _without_prefix(title: str) -> str:
    return title.partition(":")[2]


def _title_of_seed(seed: str) -> str:
    """A seed may be pasted from a browser's address bar."""
    is_address = seed.startswith(("http://", "https://")) and "/wiki/" in seed
    title = unquote(seed.partition("/wiki/")[2]) if is_address else seed
    if "|" in title or not title.partition("#")[0].strip() or not title.isprintable():
        raise InputError(f"{seed!r} is not the title of an article or a category.")
    return title


def _take_batch(titles: list[str], most: int) -> str:
    """Remove as many titles as one request can carry, and join them as the API wants."""
    batch = [titles.pop(0)]
    while titles and len(batch) < most and len(quote("|".join(batch))) < _MAX_TITLE_BYTES:
        batch.append(titles.pop(0))
    return "|".join(batch)
