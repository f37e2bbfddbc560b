"""The routes behind the web page: search, a term's entry and facts, and the build's sizes."""

from dataclasses import asdict
from typing import Annotated

from fastapi import APIRouter, Query, Response

from coref_features import limits
from coref_features.http import models
from coref_features.http.workers import Body, Workers
from kb.inspection import tree
from kb.inspection.entry import entry
from kb.read import terms
from kb.read.knowledge import Knowledge
from kb.read.records import FactSelection, Filter, Term
from kb.schema.relations import Relation
from kb.store import Store

Typed = Annotated[str, Query(max_length=limits.MENTION_CHARACTERS)]
Limit = Annotated[int, Query(ge=1, le=limits.RESULTS)]
_RELATIONS = "|".join(relation.name.lower() for relation in Relation)
RelationName = Annotated[str, Query(pattern=f"^({_RELATIONS})$")]

_EXAMPLES = ("composer", "Bach", "violin", "river", "Paris", "company", "dog", "car", "nurse")


class UnknownTermError(LookupError):
    def __init__(self, text: str, build: str, suggestions: list[Body]) -> None:
        super().__init__(f"nothing is known of {text!r}.")
        self.build, self.suggestions = build, suggestions


def lookup_routes(store: Store, workers: Workers) -> APIRouter:
    router = APIRouter(tags=["Look-ups"])

    @router.get("/v1/search", response_model=models.SearchReply)
    async def search(q: Typed, limit: Limit = 20) -> Response:
        """The term itself, then terms that start with it, then terms spelled nearly like it."""

        def work() -> Body:
            with store.read() as knowledge:
                found = terms.search(knowledge, q, limit)
            return {
                "build": knowledge.build,
                "terms": [_term(t) | {"match": m} for t, m in found],
            }

        return await workers.reply(work)

    @router.get("/v1/term", responses={404: {"model": models.ErrorReply}})
    async def term(term: Typed, exact: bool = False, limit: Limit = 8) -> Response:
        """All that is known of a term, as `corefkb show` prints it, and the taxonomy around it.

        `exact` takes the spelling as it is, with no search for other capitals or a singular.
        """

        def work() -> Body:
            with store.read() as knowledge:
                found = entry(knowledge, term, Filter(), limit, exact=exact)
                if found is None:
                    near = [_term(each) for each in terms.suggestions(knowledge, term)]
                    raise UnknownTermError(term, knowledge.build, near)
                around = _taxonomy(knowledge, found.term)
            return asdict(found) | {
                "build": knowledge.build,
                "term": _term(found.term),
                "other_readings": [_term(each) for each in found.other_readings],
                "profile": found.profile.to_dict(),
                "cues": [cue._asdict() for cue in found.cues],
                **around,
            }

        return await workers.reply(work)

    @router.get("/v1/facts", responses={404: {"model": models.ErrorReply}})
    async def facts(
        term: Typed,
        relation: RelationName,
        reverse: bool = False,
        offset: Annotated[int, Query(ge=0, le=10**7)] = 0,
        limit: Limit = 50,
    ) -> Response:
        """A page of one section of `/v1/term`, for a term as that spells it. None is left out."""

        def work() -> Body:
            with store.read() as knowledge:
                if not (found := terms.readings(knowledge, term, exact=True)):
                    raise UnknownTermError(term, knowledge.build, [])
                chosen = FactSelection(found[0].id, [Relation[relation.upper()]], reverse, Filter())
                [rows] = knowledge.strongest_facts([chosen], offset + limit)
            return {"build": knowledge.build, "facts": [asdict(row.fact) for row in rows[offset:]]}

        return await workers.reply(work)

    @router.get("/v1/stats")
    async def stats() -> Response:
        """The build's digest, sources, settings and sizes, and a few terms to try."""

        def work() -> Body:
            with store.read() as knowledge:
                known = [t for t in _EXAMPLES if terms.readings(knowledge, t, exact=True)]
            manifest = knowledge.manifest
            return manifest.stats() | {
                "kinds": manifest.kinds,
                "examples": known,
                "has_sentences": bool(manifest.tables.get("sentences")),
            }

        return await workers.reply(work)

    return router


def _term(term: Term) -> Body:
    return {"spelling": term.spelling, "is_name": term.is_name, "count": term.count}


def _taxonomy(knowledge: Knowledge, term: Term) -> Body:
    page = knowledge.find_pages([term.spelling]).get(term.spelling)

    def grown(down: bool, depth: int, width: int) -> Body:
        if page and page.is_category:
            return _branch(tree.page_tree(knowledge, page, 0, down=down, depth=depth, width=width))
        return _branch(
            tree.term_tree(knowledge, term, Filter(), down=down, depth=depth, width=width)
        )

    return {"above": grown(False, 2, 4), "below": grown(True, 1, 7)}


def _branch(branch: tree.Branch) -> Body:
    fields = {"name": branch.name, "relation": branch.relation, "confidence": branch.confidence}
    return fields | {"layers": branch.layers, "branches": list(map(_branch, branch.branches))}
