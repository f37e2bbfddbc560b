"""The bodies of requests and replies. OpenAPI's description is made from these."""

from itertools import chain
from operator import itemgetter
from typing import Annotated, Literal, Required, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Discriminator,
    Field,
    Tag,
    WithJsonSchema,
    model_validator,
    with_config,
)
from typing_extensions import TypedDict  # pydantic refuses the standard one before Python 3.12

from coref_features import limits
from coref_features.groups import GROUPS, choose_groups
from coref_features.lookup.bags import Indices, number
from coref_features.mentions import DEPENDENCY_ROLES, Kind, Mention, MentionLike, Role
from extractors.base.errors import InputError

Words = Annotated[str, Field(max_length=limits.MENTION_CHARACTERS)]
Index = Annotated[int, Field(ge=0, lt=limits.MENTIONS, strict=True)]


_STRICT = ConfigDict(extra="forbid")  # a mistyped field must not pass for an absent one


class StrictBody(BaseModel):
    model_config = _STRICT


# A request has thousands of this and of `Pair`, and dictionaries are far quicker than models.
@with_config(_STRICT)
class MentionRecord(TypedDict, total=False):
    """A mention with what the caller's parser knows. The service finds the rest."""

    text: Required[Words]
    head: Annotated[Words | None, Field(description="The head word, as written in `text`.")]
    lemma: Annotated[Words | None, Field(description="The head's lemma.")]
    kind: Kind | None
    plural: bool | None
    entity_type: Annotated[Words | None, Field(description="An OntoNotes label, such as PERSON.")]
    verb: Annotated[Words | None, Field(description="The governing verb's or owned noun's lemma.")]
    role: Annotated[
        Role | None,
        BeforeValidator(
            lambda role: DEPENDENCY_ROLES.get(role, role) if type(role) is str else role
        ),
        Field(description="A dependency label such as `nsubj` is taken too."),
    ]
    after: Annotated[Words | None, Field(description='A few words after an "it".')]
    entity: Annotated[Words | None, Field(description="The id of the entity that it names.")]


# Errors name the tag as if it were a field, and the app takes it out again.
MENTION_TAGS = ("str", "dict")
AnyMention = Annotated[
    Annotated[Words, Tag("str")] | Annotated[MentionRecord, Tag("dict")],
    Discriminator(
        lambda value: type(value).__name__,
        custom_error_type="mention_type",
        custom_error_message="a mention is a string, or an object with `text`",
    ),
]


def mention_of(given: str | MentionRecord) -> MentionLike:
    return given if isinstance(given, str) else Mention(**given)


def _known_groups(names: list[str]) -> list[str]:
    try:
        return [group.name for group in choose_groups(names)]
    except InputError as error:
        raise ValueError(str(error)) from None


GroupName = Annotated[Words, WithJsonSchema({"type": "string", "enum": list(GROUPS)})]


class WithGroups(StrictBody):
    groups: Annotated[list[GroupName], AfterValidator(_known_groups)] | None = Field(
        None, description=f"Which of {', '.join(GROUPS)} to compute. By default, all."
    )


class WithText(StrictBody):
    text: str | None = Field(
        None,
        max_length=limits.DOCUMENT_CHARACTERS,
        description="The mentions' document. What it states outranks the knowledge base.",
    )
    title: Words | None = Field(None, description="The document's title.")


class ForMatrix(WithGroups):
    encoding: Literal["json", "base64"] = Field(
        "json", description="`base64` gives the exact values in `data`, instead of `rows`."
    )


@with_config(_STRICT)
class Pair(TypedDict):
    antecedent: AnyMention
    anaphor: AnyMention


def _as_object(pair: object) -> object:
    if isinstance(pair, list) and len(pair) != 2:
        raise ValueError(f"a pair is an antecedent and an anaphor, and this list has {len(pair)}.")
    return {"antecedent": pair[0], "anaphor": pair[1]} if isinstance(pair, list) else pair


AnyPair = Annotated[
    Pair, BeforeValidator(_as_object, json_schema_input_type=Pair | tuple[AnyMention, AnyMention])
]


class PairsRequest(ForMatrix):
    pairs: list[AnyPair] = Field(
        max_length=limits.PAIRS,
        fail_fast=True,
        examples=[[{"antecedent": "Bach", "anaphor": "the composer"}]],
    )

    def indexed(self) -> tuple[list[MentionLike], Indices]:
        """The distinct mentions, since each comes in dozens of pairs, and the pairs among them."""
        given = list(chain.from_iterable(map(itemgetter("antecedent", "anaphor"), self.pairs)))
        keys = [each if isinstance(each, str) else tuple(each.items()) for each in given]
        distinct = dict(zip(keys, given, strict=True))
        return list(map(mention_of, distinct.values())), number(keys)[1].reshape(-1, 2)


class MentionsRequest(ForMatrix, WithText):
    mentions: list[AnyMention] = Field(
        max_length=limits.MENTIONS, fail_fast=True, examples=[["Bach", "the composer", "he"]]
    )


class DocumentRequest(MentionsRequest):
    pairs: (
        Annotated[list[tuple[Index, Index]], Field(max_length=limits.INDEX_PAIRS, fail_fast=True)]
        | None
    ) = Field(None, description="Antecedent and anaphor, from 0. By default, every i < j.")

    @model_validator(mode="after")
    def _within_the_mentions(self) -> Self:
        count = len(self.mentions)
        if self.pairs is None and (total := count * (count - 1) // 2) > limits.INDEX_PAIRS:
            raise ValueError(
                f"{count} mentions make {total} pairs, and the limit is {limits.INDEX_PAIRS}. "
                "Name the pairs that you need in `pairs`."
            )
        if self.pairs and (last := max(map(max, self.pairs))) >= count:
            raise ValueError(f"a pair names mention {last}, but there are {count}, counted from 0.")
        return self


class ExplainRequest(WithGroups, WithText):
    antecedent: AnyMention
    anaphor: AnyMention


class EntitiesRequest(WithText):
    groups: list[Words] | None = Field(None, description="Has no effect here.")
    chains: list[Annotated[list[AnyMention], Field(min_length=1, fail_fast=True)]] = Field(
        max_length=limits.MENTIONS,
        fail_fast=True,
        description="One document's chains, which are each other's context.",
        examples=[[["Tesla", "the carmaker"], ["Elon Musk", "he"]]],
    )

    @model_validator(mode="after")
    def _within_the_limit(self) -> Self:
        if (count := sum(map(len, self.chains))) > limits.MENTIONS:
            raise ValueError(
                f"the chains have {count} mentions, and the limit is {limits.MENTIONS}."
            )
        return self


class ResolveRequest(StrictBody):
    text: str = Field(min_length=0, description="At most the catalogue's `text_characters`.")
    model: str | None = Field(None, max_length=200, description="One of the catalogue's `models`.")
    explain: bool | Annotated[list[tuple[int, int]], Field(max_length=1000)] = Field(
        True,
        description="Whether links carry their reasons, which take several times as long. "
        "Or the start and end of each anaphor whose link should.",
    )
    replace: Literal["pronouns", "all"] | None = Field(
        None, description="Adds `rewritten` and `replacements`."
    )
    min_score: float = Field(0, ge=0, le=1, description="The least score of a replacement.")
    chunk_size: int | None = Field(
        None, ge=limits.SMALLEST_CHUNK, description="Adds `chunks` of at most so many characters."
    )


class MatrixReply(BaseModel):
    build: str = Field(description="The one build that every value came from.")
    version: int = Field(description="Of the list of features.")
    names: list[str]
    rows: list[list[float | None]] | None = Field(None, description="Unknown is null.")
    data: str | None = Field(None, description="Little-endian float32, row by row. Unknown is NaN.")
    pairs: list[tuple[int, int]] | None = Field(None, description="When the request gave none.")


class EntityDescription(BaseModel):
    """What is unknown is left out."""

    name: str
    id: str | None = Field(None, description="The same in every knowledge base.")
    types: list[str] | None = None
    confidence: float | None = Field(None, description="That `id` is right.")
    item: str | None = Field(None, description="On Wikidata.")
    countries: list[str] | None = None
    places: list[str] | None = None
    fields: list[str] | None = None


class EntitiesReply(BaseModel):
    build: str
    entities: list[EntityDescription] = Field(description="One for each chain, in their order.")


class FeatureDescription(BaseModel):
    name: str
    group: GroupName
    range: str
    meaning: str


class CatalogueReply(BaseModel):
    build: str
    version: int
    pair_features: list[FeatureDescription]
    mention_features: list[FeatureDescription]
    limits: dict[str, int]
    models: list[str] = Field(description="That /v1/resolve offers, its default first.")


class FoundTerm(BaseModel):
    spelling: str
    is_name: bool
    count: int = Field(description="Uses in the corpus.")
    match: Literal["term", "prefix", "spelling"]


class SearchReply(BaseModel):
    build: str
    terms: list[FoundTerm]


class StatusReply(BaseModel):
    status: str
    build: str


class ErrorReply(BaseModel):
    error: str = Field(description="The cause, and the limit if one was passed.")
    build: str = Field(description="The build that was last served.")
