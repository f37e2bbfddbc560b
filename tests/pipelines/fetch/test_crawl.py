"""Against a real MediaWiki."""

from collections import Counter
from contextlib import closing

import httpx
import pytest

from extractors.base.documents import Document, Link
from extractors.base.errors import InputError, UnavailableError
from pipelines.fetch.crawl import crawl
from pipelines.fetch.wiki_api import WikiApi
from tests.support import run_cli
from tests.wikis import read

pytestmark = pytest.mark.slow
CONTACT = "operator@example.org"


def run(url, seeds, output, depth=5, limit=1000, **options):
    with closing(WikiApi(url, CONTACT, 1e6, retry_wait=0)) as api:
        return crawl(api, seeds, output, depth=depth, limit=limit, **options)


def titles(path):
    return sorted(item.title for item in read(path)[0] if isinstance(item, Document))


def test_the_command_crawls_a_cycle_once_into_a_file_that_builds(mediawiki, tmp_path, build_kb):
    output = tmp_path / "composers.jsonl"
    done = run_cli(
        *("crawl", "category:composers", "-o", output, "--contact", CONTACT),
        *("--api-url", mediawiki.api_url, "--depth", 9, "--rate", 60000),
    )
    assert done.returncode == 0, done.stderr
    assert "3 articles, 3 categories" in done.stderr
    assert titles(output) == ["Clara Schumann", "Dieterich Buxtehude", "Johann Sebastian Bach"]
    items, tally = read(output)
    assert not tally.dropped
    assert max(Counter(items).values()) == 1
    assert {
        Link("category", "Clara Schumann", "Composers"),  # Added by a template.
        Link("hidden", "Tracking", ""),
        Link("subcategory", "Composers", "Baroque composers"),
        Link("subcategory", "Baroque composers", "Composers"),
        Link("redirect", "J. S. Bach", "Johann Sebastian Bach"),
        Link("bold", "Bach", "Johann Sebastian Bach"),
        Link("anchor", "pianist", "Piano"),
    } <= set(items)
    assert Link("redirect", "Bach's sons", "Johann Sebastian Bach") not in items  # to a section
    shown = run_cli("show", "Clara Schumann", "--kb", build_kb([], files=[output]))
    assert "pianist" in shown.stdout


@pytest.mark.parametrize(("depth", "articles"), [(0, 1), (1, 2), (2, 3)])
def test_depth(mediawiki, tmp_path, depth, articles):
    state = run(mediawiki.api_url, ["Category:Composers"], tmp_path / "out", depth=depth)
    assert state.articles == len(titles(tmp_path / "out")) == articles


def test_a_higher_limit_goes_on_and_a_torn_line_is_mended(mediawiki, tmp_path):
    output = tmp_path / "out.jsonl"
    run(mediawiki.api_url, ["Category:Sonatas"], output, limit=7)
    assert len(titles(output)) == 7
    with output.open("a") as file:
        file.write('{"id": "9", "tit')
    run(mediawiki.api_url, ["Category:Sonatas"], output)
    assert titles(output) == sorted(f"Sonata {n}" for n in range(60))


def test_an_outage_loses_and_repeats_nothing(mediawiki, stub_server, tmp_path):
    allowed, asked = [5], []

    def relay(request):
        allowed[0] -= 1
        if allowed[0] < 0:
            return 500, {}, b""
        asked.append(request.path)
        # Short lists make the crawl page through the members.
        query = request.path.partition("?")[2].replace("cmlimit=max", "cmlimit=50")
        return 200, {}, httpx.get(f"{mediawiki.api_url}?{query}").content

    url, output = stub_server(relay), tmp_path / "out.jsonl"
    with pytest.raises(UnavailableError, match="resume"):
        run(url, ["Category:Sonatas"], output)
    assert len(titles(output)) == 50
    allowed[0] = 100
    run(url, ["Category:Sonatas"], output)
    assert titles(output) == sorted(f"Sonata {n}" for n in range(60))
    assert sum("revisions" in path for path in asked) == 2


def test_missing_empty_and_pageless_categories_differ(mediawiki, tmp_path):
    with pytest.raises(InputError, match="'Category:Compozers' does not exist"):
        run(mediawiki.api_url, ["Category:Compozers"], tmp_path / "missing")
    assert not list(tmp_path.iterdir())
    notes = []
    run(mediawiki.api_url, ["Category:Empty"], tmp_path / "empty", on_note=notes.append)
    assert "exists but is empty" in notes[0]
    run(mediawiki.api_url, ["Category:No page"], tmp_path / "pageless")
    assert titles(tmp_path / "pageless") == ["Dieterich Buxtehude"]


@pytest.mark.parametrize(
    ("seed", "message"),
    [
        ("Composers", "write 'Category:Composers'"),
        ("Talk:Clara Schumann", "not the title"),
        ("a[b", "not the title"),
    ],
)
def test_bad_seeds(mediawiki, tmp_path, seed, message):
    with pytest.raises(InputError, match=message):
        run(mediawiki.api_url, [seed], tmp_path / "out")


def test_titles_as_seeds_with_more_than_500_categories(mediawiki, tmp_path):
    seeds = ["hoarder", "J._S._Bach", "https://example.org/wiki/Johann_Sebastian_Bach"]
    run(mediawiki.api_url, seeds, tmp_path / "out")
    assert titles(tmp_path / "out") == ["Hoarder", "Johann Sebastian Bach"]
    links = [item for item in read(tmp_path / "out")[0] if isinstance(item, Link)]
    assert sum(link[:2] == ("category", "Hoarder") for link in links) == 520


def test_another_crawl_is_replaced_only_on_request(mediawiki, tmp_path):
    output = tmp_path / "out"
    run(mediawiki.api_url, ["Clara Schumann"], output)
    with pytest.raises(InputError, match="--restart"):
        run(mediawiki.api_url, ["Sonata 1"], output)
    run(mediawiki.api_url, ["Sonata 1"], output, restart=True)
    assert titles(output) == ["Sonata 1"]


def test_mediawikis_own_export_is_read(mediawiki, tmp_path):
    (tmp_path / "dump").write_bytes(mediawiki.export())
    items, tally = read(tmp_path / "dump")
    assert not tally.malformed
    assert Link("hidden", "Tracking", "") in items
    assert Link("redirect", "J. S. Bach", "Johann Sebastian Bach") in items
    assert "Clara Schumann" in titles(tmp_path / "dump")
