import pytest

from extractors.analyser import analyse
from extractors.base.documents import Document
from extractors.miners import roles
from extractors.registry import observe
from kb.schema.relations import ROLE_PAIRS


def seen(*texts):
    analysis = analyse([Document(str(n), "", text) for n, text in enumerate(texts)])
    spellings = analysis.lexicon.spellings
    return sorted(
        f"{spellings[term]} {spellings[other]} {found.relation}"
        for found in observe(analysis, ["roles"])
        for term, other in zip(found.terms, found.others, strict=True)
    )


@pytest.mark.parametrize(
    "text",
    [
        "The reporter was kidnapped and later released.",
        "The reporter was kidnapped in May, but was released in June.",
        "Rebels kidnapped Ann Lee. Lee was released in June.",
        "Rebels kidnapped a reporter. The army has not released the reporter.",
        "A reporter from Leeds was kidnapped. She was released in June.",
        "Ann Lee, 34, was kidnapped. The army released her.",
        "He was kidnapped in May. The army released him in June.",
        "Two reporters were kidnapped in May. They have been released.",
    ],
)
def test_one_who_is_kidnapped_is_released(text):
    assert seen(text) == ["kidnap release object_object"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("She has written and directed.", ["write direct subject_subject"]),
        ("Lee resigned and moved to Leeds.", ["resign move subject_subject"]),
        ('"It is over," said Lee. He resigned.', ["say resign subject_subject"]),
        ("Lee confessed. He was sentenced.", ["confess sentence subject_object"]),
        ("The bank was robbed by Lee. Lee escaped.", ["rob escape subject_subject"]),
        ("Lee was injured and missed the final.", ["injure miss object_subject"]),
        (
            "Lee was arrested, convicted and hanged.",
            ["arrest convict object_object", "convict hang object_object"],
        ),
    ],
)
def test_roles_follow_the_voice_of_each_verb(text, expected):
    assert seen(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Tom Lee met Bob Hill. He resigned.",
        "Tom Lee resigned. Ann Lee stayed.",
        "A reporter resigned. A reporter stayed.",
        "Lee resigned and Hill stayed.",
        "He resigned. She stayed.",
        "He resigned. Prices rose. Wages fell. He returned.",
        "It rained. It failed.",
        "Lee was a baker. He retired.",
        "Lee resigned. Lee resigned.",
        "",
        "Bread.",
        "The baker and",
        "and left the baker",
    ],
)
def test_what_is_unclear_gives_nothing(text):
    assert seen(text) == []


def test_a_document_gives_the_same_in_any_batch(articles):
    texts = ["Lee was kidnapped.", "He was released.", "And left.", "Lee resigned."]
    texts += [article["text"] for article in articles[:12]]
    together = seen(*texts)
    assert len(together) > 50
    assert together == sorted(pair for text in texts for pair in seen(text))


def test_the_relations_are_in_the_schemas_order():
    assert list(roles.RELATIONS) == [relation.name.lower() for relation in ROLE_PAIRS]
