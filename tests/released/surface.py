"""What a program can rely on, as flat dictionaries from a place to what is found there.

A place is how a caller gets there, such as `Resolver.resolve().links[].score`, so classes and
modules are free to move and to be renamed. `make.py` runs these functions on the release, and
the tests run them on today's code.
"""

import enum
import inspect
import json
import numbers
import re
import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import httpx
import numpy as np

import corefkb

PACKAGES = ("corefkb", "coref_features", "extractors", "kb", "pipelines")
PROTOCOLS = ("__call__", "__contains__", "__enter__", "__exit__", "__getitem__", "__len__")
TEXT = (
    "Mara Quill bought a ketch. The mast was rotten, so she repaired it. "
    '"I like the boat," the sailor said. Tom Avery thanked her.'
)
TERMS = ["boat", "ketch", "hull", "gull", "Mara Quill", "HRS", "Ellory Harbour", "Category:Sailors"]
PAIRS = [("Mara Quill", "the sailor"), ("a ketch", "the boat"), ("gulls", "the birds")]

# By the last word of a place. Anything else must stay equal.
_RULES = {
    "requires": lambda released, now: set(now) <= set(released),
    "accepts": lambda released, now: set(now) >= set(released),
    "positions": lambda released, now: now[: len(released)] == released,
}


def breaches(released, now):
    """What was removed or changed so that a caller could notice. Additions are none."""
    found = []
    for place, was in released.items():
        holds = _RULES.get(place.rpartition(" ")[2], lambda a, b: a == b)
        if place not in now:
            found.append(f"{place} is gone")
        elif not holds(was, now[place]):
            found.append(f"{place} was {was!r}, and is {now[place]!r}")
    return found


def _is_ours(kind):
    return kind.__module__.partition(".")[0] in PACKAGES


def _members(value):
    """Public names, without those that only come from another library's base class."""
    kind = value if isinstance(value, type) else type(value)
    own = {name for base in kind.__mro__ if _is_ours(base) for name in vars(base)}
    foreign = {name for base in kind.__mro__ if not _is_ours(base) for name in vars(base)} - own
    return [n for n in dir(value) if n not in foreign and (n[0] != "_" or n in PROTOCOLS)]


def signature(place, function):
    every = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    named = [p for p in every if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
    return {
        f"{place} positions": [p.name for p in named if p.kind != p.KEYWORD_ONLY],
        f"{place} accepts": [p.name for p in named if p.kind != p.POSITIONAL_ONLY],
        f"{place} requires": [p.name for p in named if p.default is p.empty],
    } | {f"{place}({p.name}=)": repr(p.default) for p in named if p.default is not p.empty}


def shape(place, value, within=()):
    """The kind of the value and of all that it holds. Methods that take only options are called."""
    if value is None:
        return {f"{place} exists": True}
    found = {f"{place} exists": True}
    if isinstance(value, enum.Enum):
        members = [f"{member.name}={member.value}" for member in type(value)]
        return found | {f"{place} accepts": members}
    for name, kind in _SCALARS.items():
        if isinstance(value, kind):
            return found | {place: name}
    if isinstance(value, np.ndarray):
        return found | {place: f"{value.dtype} array of {value.ndim} dimensions"}
    if _is_ours(type(value)):
        return found if type(value) in within else found | _object(place, value, within)
    if isinstance(value, Mapping):
        found[place] = "mapping"
        for key, each in value.items():
            found |= shape(f"{place}[{key if isinstance(key, str) else ''}]", each, within)
        return found
    found[place] = "iterator" if isinstance(value, Iterator) else type(value).__name__
    for each in value:
        found |= shape(f"{place}[]", each, within)
    return found


_SCALARS = {"text": str, "bytes": bytes, "truth": bool | np.bool_, "number": numbers.Number}


def _object(place, value, within):
    found, within = {}, (*within, type(value))
    if isinstance(value, tuple):  # callers unpack it, so it cannot even grow
        found[f"{place} unpacks"] = list(value._fields)
    for name in _members(value):
        member, inner = getattr(value, name), f"{place}.{name}"
        if not callable(member):
            found |= shape(inner, member, within)
            continue
        found |= signature(inner, member)
        parameters = inspect.signature(member).parameters.values()
        if all(p.kind == p.KEYWORD_ONLY and p.default is not p.empty for p in parameters):
            found |= shape(f"{inner}()", member(), within)
    return found


def exports():
    found = {"corefkb.__all__ accepts": list(corefkb.__all__)}
    found |= shape("corefkb.__version__", corefkb.__version__)
    for name in corefkb.__all__:
        value = getattr(corefkb, name)
        if isinstance(value, type) and issubclass(value, Exception):
            found[f"{name}.exit_code"] = value.exit_code
            found[f"{name} is a CorefkbError"] = issubclass(value, corefkb.CorefkbError)
            continue
        found |= signature(name, value)
        for member in _members(value) if isinstance(value, type) else ():
            found[f"{name}.{member} exists"] = True
            if callable(method := getattr(value, member)) and member not in PROTOCOLS:
                found |= signature(f"{name}.{member}", method)
    found |= shape("Mention()", corefkb.Mention("it", verb="sail", role="object"))
    return found | shape("Document()", corefkb.Document(id="1", title="Tern", text="It flies."))


def look_ups(target):
    found = {}
    with corefkb.KnowledgeBase(target) as kb:
        results = {"build": kb.build, "stats()": kb.stats()}
        results["score()"] = kb.score("hypernym", [("gull", "bird")])
        results["facts()"] = kb.facts("boat", "object")
        for place, value in results.items():
            found |= shape(f"KnowledgeBase.{place}", value)
        methods = "find search entry hypernyms hyponyms parts wholes similar profile"
        for method in methods.split():
            for term in TERMS:
                found |= shape(f"KnowledgeBase.{method}()", getattr(kb, method)(term))
    with corefkb.KnowledgeBase() as starter:  # for what takes a larger corpus
        for field, term in (("it_contexts", "it"), ("other_readings", "turkey")):
            found |= shape(f"KnowledgeBase.entry().{field}", getattr(starter.entry(term), field))
    return found


def features(name, service):
    """Of a service or a client. The names of features are among the places."""
    mentions = [mention for pair in PAIRS for mention in pair]
    with service, service.one_build() as build:
        results = {
            "one_build": build,
            "features": service.features(PAIRS),
            "document_features": service.document_features(mentions),
            "mention_features": service.mention_features(mentions),
        }
        found = {f"{name} group of {n}": group for n, group in service.feature_groups().items()}
        for method, value in results.items():
            found |= shape(f"{name}.{method}()", value)
        for pair in PAIRS:
            found |= shape(f"{name}.explain()", service.explain(*pair))
    for method in ("features", "mention_features"):
        found[f"{name}.{method}().names accepts"] = list(results[method].names)
    return found


def resolving(target, model, nlp):
    with corefkb.Resolver(target, model=model, spacy_model=nlp) as resolver:
        found = shape("Resolver.resolve()", resolver.resolve(TEXT, explain=True, bridging=True))
    config = nlp.get_factory_meta("corefkb").default_config
    found |= {f"component({key}=)": repr(value) for key, value in config.items()}
    config = {"kb": str(target), "model": str(model), "knowledge": True, "prefix": "chain"}
    component = nlp.create_pipe("corefkb", config=config)
    with component.resolver:
        found["component spans accepts"] = sorted(component(nlp(TEXT)).spans)
    return found | {"component accepts": _members(component)}


def commands():
    import typer.main

    from corefkb.cli.main import make_app

    program = typer.main.get_command(make_app())
    found = {}
    for name, command in {"": program, **program.commands}.items():
        place = f"corefkb {name}".strip()
        arguments = [p for p in command.params if p.param_type_name == "argument"]
        labels = {p.name: [f"argument {n}"] for n, p in enumerate(arguments, 1)}
        required = []
        for p in command.params:
            for label in labels.get(p.name) or [*p.opts, *p.secondary_opts]:
                required += [label] * p.required
                found[f"{place} {label}"] = {
                    "values": 0 if getattr(p, "is_flag", False) else p.nargs,
                    "repeats": p.multiple,
                    "default": json.loads(json.dumps(p.default, default=str)),
                    "variable": p.envvar,
                }
                if isinstance(choices := p.type_descriptor.annotation, enum.EnumType):
                    found[f"{place} {label} accepts"] = [choice.value for choice in choices]
        found[f"{place} requires"] = required
        found[f"{place} passes on unknown options"] = bool(
            command.context_settings.get("ignore_unknown_options")
        )
    return found


@contextmanager
def server(target):
    """The URL of `corefkb serve`."""
    command = [sys.executable, "-m", "corefkb", "serve", "--port", "0", "--kb", str(target)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            line = process.stderr.readline()
            assert "http://" in line, line
            yield re.search(r"http://\S+", line)[0].rstrip("/")
        finally:
            process.terminate()


def _schema(place, schema, schemas):
    if "$ref" in schema:
        return _schema(place, schemas[schema["$ref"].rpartition("/")[2]], schemas)
    found = {f"{place} may be {schema['type']}": True} if "type" in schema else {}
    if "enum" in schema:
        found[f"{place} accepts"] = schema["enum"]
    if "default" in schema:
        found[f"{place} default"] = schema["default"]
    if "properties" in schema:
        found[f"{place} requires"] = schema.get("required", [])
    for name, each in schema.get("properties", {}).items():
        found |= _schema(f"{place}.{name}", each, schemas)
    for each in schema.get("anyOf", []) + schema.get("oneOf", []):
        found |= _schema(place, each, schemas)
    return found | (_schema(f"{place}[]", schema["items"], schemas) if "items" in schema else {})


def requests(url):
    """Each route's parameters and body, as the server's OpenAPI description has them."""
    description = httpx.get(f"{url}/openapi.json", trust_env=False, timeout=60).json()
    schemas, found = description["components"]["schemas"], {}
    for path, methods in description["paths"].items():
        for method, route in methods.items():
            place, parameters = f"{method.upper()} {path}", route.get("parameters", [])
            found[f"{place} requires"] = [p["name"] for p in parameters if p["required"]]
            for p in parameters:
                found |= _schema(f"{place}?{p['name']}", p["schema"], schemas)
            for content in route.get("requestBody", {}).get("content", {}).values():
                found |= _schema(f"{place} body", content["schema"], schemas)
    return found


def replies(url):
    """From real requests, since OpenAPI describes only some of the replies."""
    pair = dict(zip(("antecedent", "anaphor"), PAIRS[0], strict=True))
    gets = (
        "/ /health /ready /metrics /v1/catalogue /v1/stats /v1/search?q=boa /v1/term?term=boat "
        "/v1/term?term=Mara+Quill /v1/term?term=HRS /v1/term?term=ketch /v1/term?term=boatt"
    )
    posts = [
        ("/v1/features", {"pairs": [pair]}),
        ("/v1/features", {"pairs": [pair], "encoding": "base64"}),
        ("/v1/features", {"pairs": 3}),
        ("/v1/document", {"mentions": PAIRS[0]}),
        ("/v1/mentions", {"mentions": PAIRS[0]}),
        ("/v1/explain", pair),
        ("/v1/resolve", {"text": TEXT}),
    ]
    found = {}
    with httpx.Client(base_url=url, trust_env=False, timeout=120) as client:
        answered = [client.get(path) for path in gets.split()]
        answered += [client.head(path) for path in ("/health", "/ready")]
        answered += [client.post(path, json=body) for path, body in posts]
    for reply in answered:
        place = f"{reply.request.method} {reply.url.path} {reply.status_code}"
        found[f"{place} type"] = kind = reply.headers["content-type"].partition(";")[0]
        found[f"{place} headers accepts"] = sorted(h for h in reply.headers if "corefkb" in h)
        if kind == "application/json" and reply.content:
            found |= shape(f"{place} reply", reply.json())
    return found


def http(target):
    with server(target) as url:
        return requests(url) | replies(url) | features("FeatureClient", corefkb.FeatureClient(url))


def mining():
    import apache_beam as beam

    facts = ["Birds such as gulls follow the boats."] | corefkb.MineKnowledge()
    found = {"MineKnowledge is a PTransform": issubclass(corefkb.MineKnowledge, beam.PTransform)}
    return found | shape("MineKnowledge()", list(facts))
