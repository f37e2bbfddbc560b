import csv
import io
import json

from corefkb import KnowledgeBase


def values(entity, attribute):
    return [fact["value"] for fact in entity["facts"] if fact["attribute"] == attribute]


def test_each_sense_has_its_own_types_gender_and_aliases(cli, namesakes_kb):
    shown = json.loads(cli("show", "Quill", "--json", "--kb", namesakes_kb).stdout)
    firm, sailor = shown["entities"]
    assert (firm["id"], firm["item"], firm["layer"]) == ("wikipedia:Quill (company)", "Q1", "")
    assert (values(firm, "type"), values(firm, "country")) == (["company"], ["Japan"])
    assert firm["aliases"] == ["Quill Motors"]
    assert (sailor["name"], sailor["gender"]) == ("Mara Quill", "feminine")
    assert "sailor" in values(sailor, "type") and "company" not in values(sailor, "type")
    assert firm["prior"] > sailor["prior"] > 0


def test_the_table_lists_them_apart(cli, namesakes_kb):
    senses = cli("show", "Quill", "--kb", namesakes_kb).stdout.split("\n\n")[1]
    firm, sailor = senses.split("Mara Quill", 1)
    assert "Japan" in firm and "sailor" not in firm
    assert "sailor" in sailor and "Japan" not in sailor
    assert "[" not in senses  # no layer is named where there is only one


def test_an_alias_that_no_text_uses_can_be_shown(namesakes_kb):
    with KnowledgeBase(namesakes_kb) as kb:
        assert [entity.item for entity in kb.entry("quill motors").entities] == ["Q1"]


def test_a_stack_says_which_layer_each_sense_and_fact_is_from(cli, namesakes_stack):
    def show(*options):
        return cli("show", "Quill", "--kb", namesakes_stack, *options).stdout

    entities = json.loads(show("--json"))["entities"]
    assert [entity["layer"] for entity in entities] == ["mine", "world", "world"]
    assert values(entities[0], "type") == ["cache"]
    assert show().index("[mine]") < show().index("[world]")
    rows = csv.DictReader(io.StringIO(show("--format", "csv")))
    layers = {(row["relation"], row["other"]): row["layers"] for row in rows}
    assert (layers["type", "cache"], layers["country", "Japan"]) == ("mine", "world")
    sections = json.loads(show("--json", "--layer", "mine"))["sections"]
    assert {layer for each in sections for fact in each["facts"] for layer in fact["layers"]} == {
        "mine"
    }
