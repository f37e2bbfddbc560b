import gzip
import json
import tracemalloc

import pytest

from extractors.base.documents import Document, WikidataItem
from extractors.base.errors import InputError
from pipelines.readers import ReadOptions, Tally, find_inputs, read_records
from tests.support import shared
from tests.wikis import read, statement, wikidata_dump, wikidata_item

MARA = wikidata_item(
    "Q7", "Mara Quill", "Mara Quill (sailor)", ["M. Quill"], P31=["Q5"], P21=["Q6581072"]
)
BOAT = wikidata_item("Q8", "ketch", P279=["Q9"])


@pytest.fixture
def read_dump(tmp_path):
    def read_dump(content, **options):
        (tmp_path / "dump").write_text(content, "utf-8")
        return read(tmp_path / "dump", **options)

    return read_dump


@pytest.mark.parametrize(
    "content",
    [
        wikidata_dump(MARA, BOAT),
        "\ufeff" + wikidata_dump(MARA, BOAT).replace("\n", "\r\n"),
        wikidata_dump(MARA) + wikidata_dump(BOAT),
        f"{json.dumps(MARA)}\n{json.dumps(BOAT)}",
        wikidata_dump(MARA, BOAT)[2:],
        json.dumps([MARA, BOAT]),
        json.dumps([MARA, BOAT], indent=2, sort_keys=True),
        json.dumps({"entities": {"Q7": MARA, "Q8": BOAT}, "success": 1}),
    ],
    ids=[
        "dump",
        "from Windows",
        "joined",
        "lines",
        "last part",
        "one line",
        "indented",
        "the API's",
    ],
)
def test_every_layout_gives_the_same_items(read_dump, content):
    items, tally = read_dump(content)
    assert items == [
        WikidataItem(
            "Q7",
            "Mara Quill",
            ["M. Quill"],
            "Mara Quill (sailor)",
            1,
            ["Q5"],
            [],
            [],
            "feminine",
            [],
        ),
        WikidataItem("Q8", "ketch", [], "", 0, [], ["Q9"], [], "", []),
    ]
    assert not tally.dropped


def test_ranks_and_ends_decide_what_holds(read_dump):
    entity = wikidata_item(
        "Q1",
        "Ann",
        P31=[statement("Q2", "deprecated"), "Q5"],
        P21=["Q6581097", statement("Q1052281", "preferred")],
        P106=["Q3", statement("Q4", "preferred"), statement("Q6", "deprecated"), "somevalue"],
        P27=[statement("Q10", ended=True), "Q11", "novalue"],
        P17=[statement("Q12", ended=True)],
    )
    [item], _ = read_dump(wikidata_dump(entity))
    assert (item.instance_of, item.gender) == (["Q5"], "feminine")
    assert (item.occupations, item.countries) == (["Q4", "Q3"], ["Q11", "Q12"])


@pytest.mark.parametrize(
    ("values", "gender"),
    [
        (["Q6581097", "Q6581072"], ""),
        (["Q6581097", statement("somevalue", "preferred")], ""),
        (["Q48270"], "other"),
    ],
)
def test_no_gender_is_guessed(read_dump, values, gender):
    assert read_dump(wikidata_dump(wikidata_item("Q1", "Ann", P21=values)))[0][0].gender == gender


def test_labels_for_all_languages_empty_maps_and_links_to_redirects(read_dump):
    entity = wikidata_item("Q1", "Ann", "Ann", language="mul") | {"aliases": [], "claims": []}
    entity["sitelinks"]["enwiki"]["badges"] = ["Q70893996"]
    unlabelled = wikidata_item("Q2", "Hund", "Dog (zodiac)", language="de")
    items, _ = read_dump(wikidata_dump(entity, unlabelled))
    assert [(item.label, item.article) for item in items] == [("Ann", ""), ("Dog", "Dog (zodiac)")]


def test_what_no_text_refers_to_is_skipped_and_a_broken_entity_costs_only_itself(read_dump):
    skipped = [
        wikidata_item("Q1", "Hund", language="de"),
        wikidata_item("Q2", "Mercury", "Mercury", P31=["Q4167410"]),
        wikidata_item("Q3", "Category:Boats", "Category:Boats"),
        wikidata_item("Q4", "Campbell", P31=["Q101352"]),
        wikidata_item("Q6", "On ketches", P31=["Q13442814"]),
        wikidata_item("P31", "instance of") | {"type": "property"},
        {"type": "lexeme", "id": "L1", "lemmas": {}},
    ]
    broken = [BOAT | {"claims": {"P31": [7]}}, BOAT | {"id": 8}, {"labels": {}}]
    dump = wikidata_dump(*skipped, *broken, MARA).replace("\n", "\n{oops},\n", 2)
    items, tally = read_dump(dump)
    assert [item.id for item in items] == ["Q7"]
    assert (tally.dropped.total(), tally.malformed) == (len(skipped) + 5, 5)


@pytest.mark.parametrize("cut", [2, 3, 30])
def test_a_truncated_dump_is_refused(read_dump, cut):
    with pytest.raises(InputError, match="truncated"):
        read_dump(wikidata_dump(MARA, BOAT)[:-cut])


@pytest.mark.parametrize("more", [{"type": "item", "labels": ["a"]}, {"labels": {"topic": "a"}}])
def test_documents_that_look_like_items_are_still_documents(read_dump, more):
    rows = [{"id": "Q1", **more, "text": json.dumps(MARA)}]
    assert isinstance(read_dump(json.dumps(rows))[0][0], Document)


def test_memory_does_not_grow_with_the_dump(tmp_path):
    padded = MARA | {"descriptions": {"de": {"value": "x" * 5000}}}
    (tmp_path / "dump.gz").write_bytes(gzip.compress(wikidata_dump(*[padded] * 3000).encode(), 1))
    tracemalloc.start()
    count = sum(1 for _ in read_records(find_inputs([tmp_path])[0], ReadOptions(), Tally()))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 3000
    assert peak < 4_000_000  # of 16 MB


def test_real_entities_of_old_and_new_layouts():
    items, tally = read(shared("data/wikidata"))
    by_label = {item.label: item for item in items}
    assert by_label["Douglas Adams"].countries == ["Q145"]
    assert by_label["Vilnius"].instance_of[0] == "Q515"
    assert not tally.malformed
