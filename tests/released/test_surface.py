"""A program written against release 0.1.0 keeps working."""

from collections import namedtuple
from dataclasses import make_dataclass

import pytest

import corefkb
from tests.released import surface
from tests.released.surface import breaches, shape, signature


def test_exported_names_and_signatures(released_surface):
    assert breaches(released_surface["exports"], surface.exports()) == []


def test_what_look_ups_return(released_surface, released_sqlite):
    assert breaches(released_surface["look-ups"], surface.look_ups(released_sqlite)) == []


def test_feature_names_and_what_the_service_returns(released_surface, released_sqlite):
    now = surface.features("FeatureService", corefkb.FeatureService(released_sqlite))
    assert breaches(released_surface["features"], now) == []


def test_resolutions_and_the_spacy_component(
    released_surface, released_sqlite, released_model, nlp
):
    now = surface.resolving(released_sqlite, released_model, nlp)
    assert breaches(released_surface["resolving"], now) == []


def test_commands_and_their_flags(released_surface):
    assert breaches(released_surface["commands"], surface.commands()) == []


@pytest.mark.slow
@pytest.mark.usefixtures("nlp")
def test_routes_and_the_client(released_surface, released_sqlite):
    assert breaches(released_surface["http"], surface.http(released_sqlite)) == []


@pytest.mark.slow
def test_the_beam_transform(released_surface):
    assert breaches(released_surface["mining"], surface.mining()) == []


@pytest.mark.parametrize(
    ("now", "breaks"),
    [
        (lambda term, limit=20, extra=None, *, exact=False, more=0: None, False),
        (lambda term, limit=20, exact=False: None, False),
        (lambda term, limit=20: None, True),
        (lambda word, limit=20, *, exact=False: None, True),
        (lambda term, limit=10, *, exact=False: None, True),
        (lambda term, *, limit=20, exact=False: None, True),
        (lambda term, extra=None, limit=20, *, exact=False: None, True),
        (lambda term, limit=20, *, exact=False, needed: None, True),
    ],
)
def test_a_signature_may_only_grow(now, breaks):
    released = signature("f", lambda term, limit=20, *, exact=False: None)
    assert bool(breaches(released, signature("f", now))) == breaks


def ours(kind):
    kind.__module__ = "kb.anywhere"
    return kind


def record(**fields):
    return ours(make_dataclass("Record", fields))(**fields)


def span(*names):
    return ours(namedtuple("Span", names))(*range(len(names)))


@pytest.mark.parametrize(
    ("link", "breaks"),
    [
        (record(score=0.9, span=span("start", "end"), note=None, added=1), False),
        (record(score=0.9, span=span("start", "end")), True),
        (record(score="high", span=span("start", "end"), note=None), True),
        (record(score=0.9, span=span("start", "end", "head"), note=None), True),
        ({"score": 0.9, "span": span("start", "end"), "note": None}, True),
    ],
)
def test_a_result_may_only_gain_fields(link, breaks):
    released = shape("f()", record(links=[record(score=0.5, span=span("start", "end"), note=None)]))
    assert bool(breaches(released, shape("f()", record(links=[link])))) == breaks


def test_a_removed_method_or_command_is_noticed(released_surface, monkeypatch):
    from corefkb.cli.main import COMMANDS

    monkeypatch.delattr(corefkb.KnowledgeBase, "wholes")
    assert "KnowledgeBase.wholes exists is gone" in breaches(
        released_surface["exports"], surface.exports()
    )
    monkeypatch.delitem(COMMANDS["Features"], "serve")
    assert "corefkb serve --port is gone" in breaches(
        released_surface["commands"], surface.commands()
    )
