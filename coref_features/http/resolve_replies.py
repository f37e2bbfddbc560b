"""What `/v1/resolve` gives, for OpenAPI's description."""

from pydantic import BaseModel, Field

from coref_features.http.models import EntityDescription


class TextSpan(BaseModel):
    start: int = Field(description="In code points of the request's text.")
    end: int
    text: str


class LinkReason(BaseModel):
    statement: str
    weight: float | None = Field(description="In log odds.")
    evidence: list[str]


class ScoredLink(BaseModel):
    anaphor: TextSpan
    antecedent: TextSpan
    relation: str
    score: float
    reasons: list[LinkReason]


class SplitAntecedents(BaseModel):
    anaphor: TextSpan
    antecedents: list[TextSpan]


class MadeReplacement(TextSpan):
    original: str
    new_start: int = Field(description="In the rewritten text, or in the chunk's.")
    new_end: int
    chain: int
    score: float = Field(description="The chance that it names the right thing.")


class TextChunk(TextSpan):
    id: str
    document: str
    entities: list[EntityDescription]
    replacements: list[MadeReplacement]


class ResolveReply(BaseModel):
    build: str
    id: str
    text: str
    chains: list[list[TextSpan]]
    entities: list[EntityDescription] = Field(description="One for each chain.")
    links: list[ScoredLink]
    split_antecedents: list[SplitAntecedents] | None = None
    rewritten: str | None = None
    replacements: list[MadeReplacement] | None = None
    chunks: list[TextChunk] | None = None
