"""Wikidata's JSON dump, an entity a line. Indented entities and the API's replies are read too.

Only what a knowledge base uses is kept.
"""

import re
from collections.abc import Iterator
from typing import Any

import orjson

from extractors.base.documents import WikidataItem
from extractors.base.errors import InputError
from extractors.text.prose import one_line
from extractors.text.wikitext.inline import article_title
from extractors.text.wikitext.page import MAX_TITLE_LENGTH
from pipelines.readers.input_file import InputFile
from pipelines.readers.json_lines import objects_over_lines
from pipelines.readers.options import ReadOptions
from pipelines.readers.tally import Tally

_OPENING = re.compile(r"\s*(?:\[\s*)?\{")
# Any one of these may be in a user's own records, such as questions numbered from Q1.
_SIGNS = (
    re.compile(r'"id"\s*:\s*"[QPL]\d+"'),
    re.compile(r'"type"\s*:\s*"(?:item|property|lexeme)"'),
    re.compile(r'"(?:labels|lemmas|claims|sitelinks)"\s*:\s*\{'),
)
# Where the keys are sorted, a large item's id comes after the part of the file that is in view.
_LANGUAGE_MAP = re.compile(r'"(?:aliases|labels)"\s*:\s*\{\s*"[\w-]+"\s*:[\s\[]*\{\s*"language"')
_NOT_ONE_A_LINE = re.compile(r"\s*(?:\[[ \t]*\{|(?:\[\s*)?\{[ \t]*\n)")
_ITEM_ID = re.compile(r"Q[1-9][0-9]{0,14}")

# "mul" is the label for all languages, which since 2024 replaces those that would repeat it.
_LANGUAGES = ("en", "mul", "en-gb", "en-us", "en-ca")
_INSTANCE_OF, _SUBCLASS_OF, _OCCUPATION, _GENDER, _END_TIME = "P31", "P279", "P106", "P21", "P582"
_COUNTRIES = ("P27", "P17", "P495")  # of citizenship, of a place or a body, of origin
_GENDERS = {
    # Each is the plain value, then trans, cis, and that of an animal.
    **dict.fromkeys(("Q6581097", "Q2449503", "Q15145778", "Q44148"), "masculine"),
    **dict.fromkeys(("Q6581072", "Q1052281", "Q15145779", "Q43445"), "feminine"),
}
_LINK_TO_A_REDIRECT = frozenset({"Q70893996", "Q70894304"})  # badges
_WIKIMEDIA_PAGES = frozenset(
    {
        "Q4167410",  # disambiguation page
        "Q22808320",  # the same, for a personal name
        "Q4167836",  # category
        "Q11266439",  # template
        "Q13406463",  # list
        "Q15623926",  # set index
        "Q14204246",  # project page
        "Q15184295",  # module
        "Q4663903",  # portal
        "Q17633526",  # Wikinews story
    }
)
# "Campbell is a family name" is true of the word, and of nobody who bears it.
_PERSONAL_NAMES = frozenset({"Q101352", "Q202444", "Q12308941", "Q11879590", "Q3409032"})
_SCHOLARLY_ARTICLE = "Q13442814"  # over a third of all items, each labelled with its title


def recognises(file: InputFile, options: ReadOptions) -> bool:
    head = file.head
    return bool(_OPENING.match(head)) and bool(
        all(sign.search(head) for sign in _SIGNS) or _LANGUAGE_MAP.search(head)
    )


def read(file: InputFile, options: ReadOptions, tally: Tally) -> Iterator[WikidataItem]:
    values = objects_over_lines(file) if _NOT_ONE_A_LINE.match(file.head) else _lines(file, tally)
    for line, value in values:
        place = file.place(line)
        reply = value.get("entities") if isinstance(value, dict) else None
        for entity in reply.values() if isinstance(reply, dict) else [value]:
            try:
                item = _item(entity)
            except (AttributeError, LookupError, TypeError, ValueError):
                tally.reject("not a Wikidata entity", place)
                continue
            if isinstance(item, str):
                tally.skip(item, place)
            else:
                yield item


def _lines(file: InputFile, tally: Tally) -> Iterator[tuple[int, Any]]:
    is_open = False
    for number, line in enumerate(file.lines(tally), 1):
        record = line.strip("\ufeff\x1a \t\n,")
        if record.startswith("["):
            record, is_open = record[1:], True
        if record == "]" or (is_open and record.endswith("]")):
            record, is_open = record[:-1], False
        if not record:
            continue
        try:
            yield number, orjson.loads(record)
        except orjson.JSONDecodeError:
            if not line.endswith("\n"):
                raise InputError(
                    f"{file.name} is truncated: it ends inside the entity at line {number}. "
                    "Download it again, or delete that line."
                ) from None
            tally.reject("not valid JSON", file.place(number))
    if is_open:
        raise InputError(
            f"{file.name} is truncated: it ends without its closing ]. Download it again. "
            "If it is meant to be a sample, delete its first line, the [."
        )


def _item(entity: dict[str, Any]) -> WikidataItem | str:
    """The item, or why there is none."""
    id = entity["id"]
    if "missing" in entity or "redirect" in entity:
        return "a deleted or merged Wikidata item"
    if entity.get("type", "item") != "item" or re.fullmatch(r"[PL]\d+", id):
        return "a Wikidata property or lexeme"
    if not _ITEM_ID.fullmatch(id):
        raise ValueError(id)
    # An empty map is written as [] in many dumps.
    labels, aliases, claims, sitelinks = (
        entity.get(key) or {} for key in ("labels", "aliases", "claims", "sitelinks")
    )
    page = sitelinks.get("enwiki", {})
    is_article = page and _LINK_TO_A_REDIRECT.isdisjoint(page.get("badges", ()))
    article = article_title(page["title"]) if is_article else ""
    classes = _best_values(claims.get(_INSTANCE_OF, ()))
    if not _WIKIMEDIA_PAGES.isdisjoint(classes) or (is_article and not article):
        return "a Wikidata item for a category, list or other page of a wiki"
    if classes and _PERSONAL_NAMES.issuperset(classes):
        return "a Wikidata item for a given name or surname"
    if _SCHOLARLY_ARTICLE in classes and not article:
        return "a Wikidata item for a scholarly article"

    given = [labels[language] for language in _LANGUAGES if language in labels]
    names = _names(given) or _names([{"value": article.partition(" (")[0]}])
    if not names:
        return "a Wikidata item with no English label"
    names += _names([alias for language in _LANGUAGES for alias in aliases.get(language, ())])
    label, *others = dict.fromkeys(names)
    genders = {_GENDERS.get(value, "other") for value in _best_values(claims.get(_GENDER, ()))}
    countries = (value for key in _COUNTRIES for value in _best_values(claims.get(key, ())))
    return WikidataItem(
        id=id,
        label=label,
        aliases=others,
        article=article,
        sitelinks=len(sitelinks),
        instance_of=classes,
        subclass_of=_best_values(claims.get(_SUBCLASS_OF, ())),
        # A president who once acted is still "the actor".
        occupations=_values(_ranked(claims.get(_OCCUPATION, ()), "preferred", "normal")),
        gender=genders.pop() if len(genders) == 1 else "",
        countries=list(dict.fromkeys(countries)),
    )


def _names(terms: list[dict[str, str]]) -> list[str]:
    names = (one_line(term["value"]) for term in terms)
    return [name for name in names if 0 < len(name) <= MAX_TITLE_LENGTH]


def _ranked(statements: list[dict[str, Any]], *ranks: str) -> list[dict[str, Any]]:
    return [each for rank in ranks for each in statements if each.get("rank", "normal") == rank]


def _best_values(statements: list[dict[str, Any]]) -> list[str]:
    """What holds now: the preferred statements, or else the normal ones, and the ended last."""
    best = _ranked(statements, "preferred") or _ranked(statements, "normal")
    return _values([each for each in best if not _has_ended(each)] or best)


def _has_ended(statement: dict[str, Any]) -> bool:
    ends = (statement.get("qualifiers") or {}).get(_END_TIME, ())
    return any(end.get("snaktype") != "novalue" for end in ends)


def _values(statements: list[dict[str, Any]]) -> list[str]:
    """The items that statements name. "Unknown value" and "no value" name none."""
    ids = []
    for statement in statements:
        value = statement["mainsnak"].get("datavalue", {}).get("value")
        if isinstance(value, dict) and value.get("entity-type", "item") == "item":
            # Dumps before 2016 have only the number.
            id = value.get("id") or f"Q{int(value['numeric-id'])}"
            if _ITEM_ID.fullmatch(id):
                ids.append(id)
    return list(dict.fromkeys(ids))
