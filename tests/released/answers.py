"""What the stored files answer, through public names and the command line alone."""

import dataclasses
import json
import math

import corefkb
from tests.support import run_cli

TERMS = [
    *["boat", "ketch", "gulls", "tern", "mallet", "keel", "crew", "sail", "herring", "café"],
    *["figurehead", "Mara Quill", "Ada Finch", "Skerry Light", "Ellory Harbour", "HRS"],
    *["it", "Scotland", "Category:Sailors"],
]
PAIRS = [
    ("Mara Quill", "the sailor"),
    ("Tom Avery", "he"),
    ("a ketch", "the vessel"),
    ("a ketch", "the dinghy"),
    ("the boat", "the hull"),
    ("Harbour Rescue Service", "HRS"),
    ("Port Ellory", "Ellory Harbour"),
    ("Scottish", "Scotland"),
    (corefkb.Mention("repaired", kind="verb"), "the repair"),
    ("the boat", corefkb.Mention("it", verb="repair", role="object")),
    ("the town", corefkb.Mention("It", after="is clear that the town")),
]
TEXTS = [
    "Mara Quill showed a ketch to Tom Avery. The carpenter said that he wanted the boat. "
    "It was clear that she needed it. The neighbours watched, and they laughed at the sailor.",
    "Peter found a gull near the pier. He fed the bird, and it followed him. Helen asked "
    "whether the fisherman would keep it. Her father thought that she was joking.",
]
ALGORITHMS = ["mention-pair", "soon", "tournament", "cluster-ranking"]


def differences(released, now, place=""):
    """Where an answer is not the release's. Added fields do not count."""
    if isinstance(released, dict) and isinstance(now, dict):
        gone = [f"{place}/{key} is gone" for key in released if key not in now]
        inner = [(f"{place}/{key}", released[key], now[key]) for key in released if key in now]
        return gone + [each for at, a, b in inner for each in differences(a, b, at)]
    if isinstance(released, list) and isinstance(now, list) and len(released) == len(now):
        pairs = enumerate(zip(released, now, strict=True))
        return [each for n, (a, b) in pairs for each in differences(a, b, f"{place}/{n}")]
    if isinstance(released, float) and isinstance(now, float):
        same = math.isclose(released, now, abs_tol=1e-5)
    else:
        same = released == now
    return [] if same else [f"{place} was {released!r}, and is {now!r}"]


def _plain(value):
    """As it will be after a trip through JSON."""

    def fields(record):
        return {f.name: getattr(record, f.name) for f in dataclasses.fields(record)}

    return json.loads(json.dumps(value, default=fields))


def _known(matrix):
    """A feature that the release left unknown may become known."""
    rows = (zip(matrix.names, row, strict=True) for row in matrix.rows())
    return [{name: value for name, value in row if value is not None} for row in rows]


def knowledge(target):
    with corefkb.KnowledgeBase(target) as kb, corefkb.FeatureService(kb) as service:
        found = {
            "stats": kb.stats(),
            "entries": {term: kb.entry(term, limit=5) for term in TERMS},
            "profiles": {term: kb.profile(term).to_dict() for term in TERMS},
            "search": [term.spelling for term in kb.search("sail")],
            "hypernym": kb.score("hypernym", [("gull", "bird"), ("tern", "bird"), ("cod", "boat")]),
            "similar": kb.score("similar", [("ketch", "dinghy"), ("ketch", "tern")]),
            "isa": kb.score("isa", [("Mara Quill", "Category:Sailors")]),
            "pairs": _known(service.features(PAIRS)),
            "mentions": _known(service.mention_features([m for pair in PAIRS for m in pair])),
        }
    return _plain(found)


def chains(target, model, nlp, algorithm):
    found = {}
    for label, informed in (("without knowledge", False), ("with knowledge", True)):
        options = {"knowledge": informed, "algorithm": algorithm, "spacy_model": nlp}
        with corefkb.Resolver(target, model=model, **options) as resolver:
            found[label] = [
                {
                    "texts": each.texts,
                    "offsets": each.offsets,
                    "links": [(link.anaphor, link.antecedent, link.score) for link in each.links],
                }
                for each in map(resolver.resolve, TEXTS)
            ]
    return _plain(found)


def cli(*arguments, **options):
    done = run_cli(*arguments, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def configured(target):
    """What a build takes from its configuration and corrections, whatever it mines."""
    with corefkb.KnowledgeBase(target) as kb:
        stats = kb.stats()
        corrected = {
            term: sorted(
                (fact.relation, fact.other, fact.confidence)
                for fact in kb.hypernyms(term, sources=["corrections"])
                + kb.wholes(term, sources=["corrections"])
            )
            for term in ("keel", "Ada Finch", "Skerry Light", "cook", "canvas", "mallet")
        }
        profiles = [kb.profile(t) for t in ("Ada Finch", "figurehead", "Harbour Rescue Service")]
        found = {
            "settings": stats["settings"],
            "sources": stats["sources"],
            "corrected": corrected,
            "a tern is a bird": "bird" in [fact.other for fact in kb.hypernyms("tern")],
            "a mallet is": [fact.other for fact in kb.hypernyms("mallet")],
            "feminine": profiles[0].feminine > 0.9,
            "animate": profiles[1].animate > 0.1,
            "class": profiles[2].semantic_class,
            "read as mac-roman": "café" in kb,
        }
    return _plain(found)
