"""Small wikis for tests, written as MediaWiki writes them."""

import json
from xml.sax.saxutils import escape

from pipelines.readers import ReadOptions, Tally, clean, find_inputs, read_records


def read(*paths, **options):
    """Everything in the inputs, cleaned, and the tally."""
    tally = Tally()
    items = [
        item
        for input in find_inputs(paths)
        for record in read_records(input, ReadOptions(**options), tally)
        for item in clean(record, tally)
    ]
    return items, tally


def texts(*paths, **options):
    return [item.text for item in read(*paths, **options)[0] if hasattr(item, "text")]


def xml_revision(wikitext, timestamp="2020-01-01T00:00:00Z"):
    return (
        f"<revision><timestamp>{timestamp}</timestamp>"
        "<contributor><username>Editor</username></contributor><model>wikitext</model>"
        f"<format>text/x-wiki</format>"
        f'<text xml:space="preserve">{escape(wikitext)}</text></revision>'
    )


def xml_page(title, wikitext, namespace=None):
    if namespace is None:
        namespace = {"Category": 14, "Template": 10, "Talk": 1}.get(title.partition(":")[0], 0)
    return (
        f"<page><title>{escape(title)}</title><ns>{namespace}</ns>{xml_revision(wikitext)}</page>\n"
    )


def xml_dump(*pages, language="en", version="0.11", category="Category"):
    return (
        f'<mediawiki xmlns="http://www.mediawiki.org/xml/export-{version}/" version="{version}" '
        f'xml:lang="{language}">\n<siteinfo><namespaces><namespace key="0"/>'
        '<namespace key="1">Talk</namespace><namespace key="10">Template</namespace>'
        f'<namespace key="14">{category}</namespace></namespaces></siteinfo>\n'
        f"{''.join(pages)}</mediawiki>\n"
    )


def statement(value, rank="normal", ended=False):
    """`value` is an item's id, "somevalue" or "novalue"."""
    snak = {"snaktype": value}
    if value.startswith("Q"):
        named = {"entity-type": "item", "numeric-id": int(value[1:]), "id": value}
        snak = {"snaktype": "value", "datavalue": {"value": named, "type": "wikibase-entityid"}}
    qualifiers = {"qualifiers": {"P582": [{"snaktype": "value"}]}} if ended else {}
    return {"mainsnak": snak, "type": "statement", "rank": rank, **qualifiers}


def wikidata_item(id, label, article=None, aliases=(), wikis=0, language="en", **claims):
    """Each claim is a property with a list of statements or of ids."""
    sitelinks = {f"x{n}wiki": {"title": label} for n in range(wikis)}
    if article:
        sitelinks["enwiki"] = {"site": "enwiki", "title": article, "badges": []}
    return {
        "type": "item",
        "id": id,
        "labels": {language: {"language": language, "value": label}},
        "aliases": {language: [{"language": language, "value": alias} for alias in aliases]},
        "claims": {
            key: [statement(each) if isinstance(each, str) else each for each in values]
            for key, values in claims.items()
        },
        "sitelinks": sitelinks,
    }


def wikidata_dump(*entities):
    return "[\n" + ",\n".join(map(json.dumps, entities)) + "\n]\n"


def to_resolve(path, given_mentions=False, **options):
    """The texts that `corefkb resolve` takes from a file."""
    from corefkb.texts import read_texts
    from pipelines.readers.options import VerbatimOptions

    verbatim = VerbatimOptions(**{"max_bad_share": 0} | options)
    return list(read_texts(str(path), verbatim, Tally(), given_mentions))
