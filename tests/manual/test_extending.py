"""The examples of docs/extending.md, plugged in where the page says."""

import sys
from types import ModuleType

from coref_features.groups import wordnet
from corefkb import FeatureService, KnowledgeBase
from extractors.analyser import analyse
from extractors.base.documents import Document
from extractors.miners import hypernyms
from extractors.patterns.hypernym_patterns import CLASSES
from extractors.patterns.matching import Matcher, Pattern
from extractors.registry import observe
from extractors.statements import find_statements
from pipelines.readers import ReadOptions, Tally, find_inputs, read_records, reading
from pipelines.sources.registry import SOURCES
from tests.manual.pages import DOCS, blocks

EXAMPLES = {block.heading: block.text for block in blocks(DOCS / "extending.md", "python")}


def module_of(heading):
    module = ModuleType("example")
    exec(EXAMPLES[heading], vars(module))
    return module


def test_the_pattern_finds_its_example(monkeypatch):
    pattern = eval(EXAMPLES["A pattern"], {"Pattern": Pattern})
    monkeypatch.setattr(hypernyms, "_matcher", lambda: Matcher([pattern], CLASSES))
    found = find_statements([Document("1", "", pattern.example)])
    assert [(s.term, s.other, s.pattern) for s in found] == [(*pattern.finds, pattern.name)]


def test_the_extractor_finds_a_place_in_another(monkeypatch):
    monkeypatch.setitem(sys.modules, "extractors.miners.places", module_of("An extractor"))
    analysis = analyse([Document("1", "", "She left Rome for Lyon in France.")])
    [seen] = observe(analysis, ["places"])
    spelled = [analysis.lexicon.spellings[term] for term in (*seen.terms, *seen.others)]
    assert (seen.relation, spelled) == ("part", ["Lyon", "France"])


def test_the_reader_gives_a_document_an_entry(monkeypatch, tmp_path):
    monkeypatch.setattr(reading, "FORMATS", {"entries": module_of("A reader")} | reading.FORMATS)
    (tmp_path / "sayings").write_text("%%\nOtters swim.\n%%\nOwls hunt.\n")
    [input] = find_inputs([tmp_path / "sayings"])
    found = [(each.id, each.text) for each in read_records(input, ReadOptions(), Tally())]
    assert found == [("sayings:1", "Otters swim."), ("sayings:2", "Owls hunt.")]


def test_the_feature_becomes_a_column(monkeypatch):
    monkeypatch.setattr(wordnet.group, "pair_features", [])
    exec(EXAMPLES["A feature"], dict(vars(wordnet)))
    with FeatureService(groups=["wordnet"]) as service:
        matrix = service.features([("a violin", "the cello"), ("a violin", "the river")])
    assert matrix["wordnet_close"].tolist() == [1, 0]


def test_the_source_adds_facts_and_its_credit(monkeypatch, tmp_path, project):
    monkeypatch.setitem(SOURCES, "orchestra", module_of("A source").OrchestraSource)
    monkeypatch.setenv("ORCHESTRA", str(listed := tmp_path / "orchestra.txt"))
    project.add("a.jsonl", [{"text": "Otters swim."}])
    listed.write_text("oboe\n")
    project.build()
    listed.write_text("oboe\nviola\n")
    report = project.build()
    assert report.changes == ["the orchestra changed"]
    credit = report.sources[-1]
    assert (credit["name"], credit["licence"], credit["facts"]) == ("orchestra", "CC0", 2)
    with KnowledgeBase(project.kb) as kb:
        assert [fact.other for fact in kb.hypernyms("viola")] == ["instrument"]
