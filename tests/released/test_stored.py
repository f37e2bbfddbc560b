"""What release 0.1.0 stored opens whole, and answers as it did then."""

import json

import pytest

import corefkb
from tests.released import answers, surface
from tests.released.answers import cli, differences


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.slow)])
def database(request):
    return request.param


@pytest.fixture
def released_kb(request, database):
    return request.getfixturevalue(f"released_{database}")


def test_a_knowledge_base_answers_as_it_did(released_kb, database, released_answers):
    assert differences(released_answers[database], answers.knowledge(released_kb)) == []


@pytest.mark.slow
def test_every_row_of_every_table_is_read(released_kb, database, released_answers, tmp_path):
    """`check` computes the digest of all the rows again, here from a copy."""
    stats, copy = released_answers[database]["stats"], tmp_path / "copy.sqlite"
    assert len(stats["tables"]) == 20 and all(stats["tables"].values())
    cli("check", "--kb", released_kb)
    cli("copy", released_kb, copy)
    cli("check", "--kb", copy)
    copied = json.loads(cli("stats", "--json", "--kb", copy))
    assert differences({key: stats[key] for key in ("digest", "tables")}, copied) == []


@pytest.mark.parametrize("algorithm", answers.ALGORITHMS)
def test_a_trained_model_gives_the_same_chains_and_scores(
    algorithm, released_model, released_sqlite, released_answers, nlp
):
    released = released_answers[algorithm]
    assert all(text["links"] for texts in released.values() for text in texts)
    now = answers.chains(released_sqlite, released_model, nlp, algorithm)
    assert differences(released, now) == []


@pytest.mark.slow
def test_a_configuration_and_its_corrections_build(
    released_config, released_answers, released_surface
):
    report = corefkb.build(config=released_config)
    built = released_config.with_name("harbour.sqlite")
    assert differences(released_answers["configured"], answers.configured(built)) == []
    assert json.loads(released_config.with_name("report.json").read_text())["status"] == "published"
    assert released_config.with_name("cache").is_dir()
    assert surface.breaches(released_surface["build"], surface.shape("build()", report)) == []


@pytest.mark.slow
def test_a_knowledge_base_can_be_built_over_and_brought_back(
    released_kb, database, released_config, released_answers
):
    report = corefkb.build(kb=released_kb, config=released_config, force=True)
    assert report.build != released_answers[database]["stats"]["build"]
    cli("rollback", "--kb", released_kb)
    assert differences(released_answers[database], answers.knowledge(released_kb)) == []


@pytest.mark.parametrize(
    ("now", "differs"),
    [
        ({"links": [["she", 0.5]], "added": 1}, False),
        ({"links": [["she", 0.501]]}, True),
        ({"links": [["she", None]]}, True),
        ({"links": [["he", 0.5]]}, True),
        ({"links": []}, True),
        ({}, True),
    ],
)
def test_only_added_fields_are_passed_over(now, differs):
    assert bool(differences({"links": [["she", 0.5]]}, now)) == differs
