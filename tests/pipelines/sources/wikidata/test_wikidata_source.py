import pytest

from corefkb import KnowledgeBase
from pipelines.build import build
from pipelines.sources.wikidata.claims import nouns_of
from tests.wikis import wikidata_dump, wikidata_item

# Classes come after their members, as they often do in the dump.
ITEMS = [
    wikidata_item(
        "Q1", "Mara Quill", "Mara Quill", ["Captain Q"], P31=["Q5"], P21=["Q6581072"],
        P106=["Q10"], P27=["Q14"],
    ),
    wikidata_item("Q2", "Ellory", "Ellory", wikis=40, P31=["Q12"], P17=["Q14"]),
    wikidata_item("Q3", "Ellory", "Ellory (film)", P31=["Q13"]),
    wikidata_item("Q4", "Zorbex", P31=["Q13"]),
    wikidata_item("Q10", "sailor", P31=["Q11"], P279=["Q15"]),
    wikidata_item("Q11", "profession"),
    wikidata_item("Q12", "port town in Scotland"),
    wikidata_item("Q13", "film"),
    wikidata_item("Q14", "Scotland", "Scotland"),
    wikidata_item("Q15", "worker"),
]  # fmt: skip


@pytest.fixture(scope="module")
def dump(tmp_path_factory):
    path = tmp_path_factory.mktemp("wikidata") / "all.json"
    path.write_text(wikidata_dump(*ITEMS))
    return path


@pytest.fixture(scope="module")
def items_kb(dump, build_kb):
    return build_kb(files=[dump])


def types(path, term):
    with KnowledgeBase(path) as kb:
        return {fact.other: fact.confidence for fact in kb.hypernyms(term)}


def test_a_dump_alone_makes_a_knowledge_base(items_kb):
    assert types(items_kb, "Mara Quill").keys() == {"person", "sailor"}
    assert types(items_kb, "Zorbex").keys() == {"film"}


def test_a_class_is_a_kind_of_its_parent_and_not_of_its_metaclass(items_kb):
    assert types(items_kb, "sailor").keys() == {"worker"}


def test_a_name_has_the_types_of_its_best_known_item(items_kb):
    assert types(items_kb, "Ellory").keys() == {"port town in Scotland", "port town", "town"}


def test_thresholds_drop_items_but_not_the_classes_that_others_name(dump, build_kb):
    linked = build_kb(files=[dump], thresholds={"min_sitelinks": 1})
    assert "sailor" in types(linked, "Mara Quill")
    assert not types(linked, "Zorbex")
    text = "We saw Zorbex. They liked Zorbex."
    frequent = build_kb(text, files=[dump], thresholds={"min_name_count": 2})
    assert "film" in types(frequent, "Zorbex")
    assert not types(frequent, "Mara Quill")


def test_new_text_does_not_read_the_dump_again(dump, project):
    (project.corpus / "all.json").write_bytes(dump.read_bytes() + b" " * 4000)
    project.build()
    project.add("notes.jsonl", [{"text": "Ketches are boats."}])
    assert project.build().files_read == 1


def test_shards_and_order_do_not_change_the_result(tmp_path):
    digests = set()
    for name, items, shard_words in (("a", ITEMS, 1_000_000), ("b", ITEMS[::-1], 100)):
        films = [wikidata_item(f"Q{n}", f"Film {n}", P31=["Q13"]) for n in range(100, 220)]
        (tmp_path / name).write_text(wikidata_dump(*items, *films))
        config = {"shard_words": shard_words}
        kb = tmp_path / f"{name}.sqlite"
        digests.add(build(tmp_path / name, kb, config=config, workers=1, wordnet=False).digest)
    assert len(digests) == 1


def test_a_part_of_the_dump_without_its_classes_is_noted(tmp_path):
    (tmp_path / "part.json").write_text(wikidata_dump(*ITEMS[:4]))
    report = build(tmp_path / "part.json", tmp_path / "kb.sqlite", workers=1, wordnet=False)
    assert [(s["name"], s["items"], s["licence"]) for s in report.sources] == [
        ("wikidata", 4, "CC0 1.0")
    ]
    assert any("4 of those are not among the items read" in line for line in report.warnings)


@pytest.mark.parametrize(
    ("label", "nouns"),
    [
        ("city with millions of inhabitants", ["city"]),
        ("member of parliament", ["member of parliament"]),
        ("boat powered by steam", ["boat powered by steam", "boat"]),
        ("Christian Church", ["Christian Church"]),
    ],
)
def test_a_class_is_also_called_by_its_head(label, nouns):
    assert [noun for noun, _ in nouns_of(label)] == nouns
