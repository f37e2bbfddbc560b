"""The step that restates each article's opening as claims about its entity."""

from collections.abc import Iterator

from extractors.english.type_words import BUSINESS_NOUNS, EMPTY_TYPES
from extractors.english.wordlists import EVENT_DESIGNATORS, GROUP_DESIGNATORS
from extractors.miners.topics import Topic
from kb.read.entities import ARTICLE, Attribute, EntitySource, name_in_title
from kb.read.entity_classes import is_trader
from kb.schema.profiles import CLASSES
from pipelines.scoring.entities.nouns import WordClasses
from pipelines.steps.entity_claims import ClaimedFact, EntityClaim, claim_entities
from pipelines.steps.task import Task

_DEFINED, _LISTED, _LATER = 0.95, 0.9, 0.75
_CHARACTERS_A_MENTION = 1000  # a longer article is on a topic that is more spoken of
_PLACE = CLASSES.index("place")
_NOT_PLACES = GROUP_DESIGNATORS | EVENT_DESIGNATORS


def claim_topics(tasks: int, task: Task) -> None:
    classes, moved = task.shared(WordClasses), task.shared(moved_titles)

    def claims() -> Iterator[EntityClaim]:
        for table in task.corpus.topics(slice(task.number, None, tasks)):
            for row in table.to_pylist():
                topic = Topic(**row)
                topic.title = moved.get(topic.title, topic.title)
                yield _claim(topic, classes)

    claim_entities(task, EntitySource.DEFINITION, claims())


def moved_titles(task: Task) -> dict[str, str]:
    """Articles that were read under one title, and are known by another."""
    return {
        old: new
        for table in task.earlier.parts("moved titles")
        for old, new in zip(*table.to_pydict().values(), strict=True)
    }


def _claim(topic: Topic, classes: WordClasses) -> EntityClaim:
    facts = [ClaimedFact(Attribute.TYPE, noun, _DEFINED) for noun in topic.types]
    for noun in topic.listed:
        if topic.types and _are_alike(noun, topic.types[0], classes):
            facts.append(ClaimedFact(Attribute.TYPE, noun, _LISTED))
        elif " " not in noun:
            facts.append(ClaimedFact(Attribute.FIELD, noun, _LATER))
    facts += [ClaimedFact(Attribute.TYPE, noun, _LATER) for noun in topic.later_types]
    facts += [ClaimedFact(Attribute.COUNTRY, country, _DEFINED) for country in topic.countries]
    facts += [ClaimedFact(Attribute.FIELD, word, _LISTED) for word in topic.fields]
    places = (place for place in topic.places if _may_be_place(place, classes))
    facts += [ClaimedFact(Attribute.PLACE, place, _LISTED) for place in places]
    return EntityClaim(
        ARTICLE + topic.title,
        name_in_title(topic.title),
        is_name=topic.is_name,
        gender=topic.pronoun,
        prominence=topic.length / _CHARACTERS_A_MENTION,
        facts=facts,
    )


def qualifier_of(title: str, classes: WordClasses) -> str | None:
    """The noun that sets a title apart from its namesakes: "Laura (1944 film)"."""
    noun = title[len(name_in_title(title)) + 2 : -1].rpartition(" ")[2]
    is_noun = noun.islower() and noun not in EMPTY_TYPES and classes.of_noun(noun) is not None
    return noun if is_noun else None


def _are_alike(noun: str, last: str, classes: WordClasses) -> bool:
    """So are "singer and actor", but not "film and television actor"."""
    first, second = classes.of_noun(noun), classes.of_noun(last)
    if first is None or second is None:
        return last not in BUSINESS_NOUNS and not is_trader(last)
    return bool(first.argmax() == second.argmax()) or is_trader(noun)


def _may_be_place(name: str, classes: WordClasses) -> bool:
    shares = classes.of_name(name)
    if shares is None:
        return name.rpartition(" ")[2].lower() not in _NOT_PLACES
    return bool(shares[_PLACE] >= 0.3)
