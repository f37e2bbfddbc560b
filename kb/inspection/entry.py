"""Everything that is known of one term."""

from dataclasses import dataclass, field

from extractors.base.terms import fold, term_id
from extractors.english.inflection import possible_singulars
from kb.inspection import facts
from kb.inspection.entities import TermEntity, entities_of
from kb.inspection.facts import Correction, Neighbour
from kb.read import profiles, wikipedia, wordnet
from kb.read.knowledge import Knowledge
from kb.read.records import Cue, Fact, FactSelection, Filter, Term
from kb.read.taxonomy import synsets_with_ancestors
from kb.read.terms import page_titled, readings
from kb.safe_text import is_storable
from kb.schema.relations import IS_A, PART_OF, Relation

_CREDIBLE = 0.7  # above this, nine in ten of an everyday word's best facts are right
_USES_A_MATCH = 30
_LIKELY, _NEVER = 0.5, 2**31 - 1
_PAGES = 5
_CHAIN = 4  # hypernyms shown above a sense


@dataclass(frozen=True)
class Section:
    """A term's strongest facts in one relation. With `reverse` it is their `other`."""

    relation: str
    reverse: bool
    total: int  # with the doubtful ones, which only a filter on confidence brings in
    facts: list[Fact]


@dataclass(frozen=True)
class Sense:
    synset: str  # dog.n.01
    lexname: str  # animal
    synonyms: list[str]
    gloss: str | None
    hypernyms: list[str]  # one path upwards


@dataclass(frozen=True)
class Category:
    title: str
    is_a: bool
    rule: str  # that decided


@dataclass(frozen=True)
class Page:
    """A Wikipedia article or category that the term may stand for."""

    title: str
    prior: float | None
    found_as: list[str]  # title, redirect, acronym and so on
    categories: list[Category]
    aliases: list[str]
    members: list[str]  # if the term is this category: its subcategories, then its articles


@dataclass(frozen=True)
class Entry:
    term: Term
    other_readings: list[Term]
    profile: profiles.Profile
    cues: list[Cue]  # the evidence for the profile
    corrections: list[Correction]
    senses: list[Sense]
    pages: list[Page]
    sections: list[Section]
    neighbours: list[Neighbour]
    it_contexts: list[profiles.ItContext] = field(default_factory=list)  # for "it" alone
    entities: list[TermEntity] = field(default_factory=list)


def entry(
    knowledge: Knowledge,
    asked: str | Term,
    keep: Filter,
    limit: int | None,
    *,
    exact: bool = False,
) -> Entry | None:
    text = str(asked)
    found = [asked] if isinstance(asked, Term) else readings(knowledge, text, exact=exact)
    found = found or _outside_the_corpus(knowledge, text)
    it_contexts = profiles.emptiest_contexts(knowledge, limit) if text.strip() == "it" else []
    if it_contexts and not found:
        found = [Term("it", False, 0, term_id("it", False))]
    if not found:
        return None
    term = found[0]
    sections = _sections(knowledge, term, keep, limit)
    profile = profile_of(knowledge, term)
    return Entry(
        term=term,
        other_readings=found[1:],
        profile=profile,
        cues=profiles.cues(knowledge, profile.term_id) if profile.term_id else [],
        corrections=facts.corrections_of(knowledge, term),
        senses=_senses(knowledge, term),
        pages=_pages(knowledge, term),
        sections=sections,
        neighbours=facts.neighbours_of(knowledge, term, limit),
        it_contexts=it_contexts,
        entities=entities_of(knowledge, term, limit),
    )


def _sections(knowledge: Knowledge, term: Term, keep: Filter, limit: int | None) -> list[Section]:
    facts.check_sources(knowledge, keep)
    # Not the doubtful facts that a word picks up by sheer frequency. A rare word keeps all.
    doubtful = dict.fromkeys(IS_A + PART_OF, (_CREDIBLE, term.count // _USES_A_MATCH))
    doubtful[Relation.REFERRED] = (_LIKELY, _NEVER)  # "the population" is frequent, and no town
    hidden = {} if keep.min_confidence else doubtful
    sections = {}
    for reverse in (False, True):
        totals = knowledge.fact_totals(FactSelection(term.id, list(Relation), reverse, keep))
        if reverse:
            totals.pop(Relation.CONTRAST, None)  # contrasts are stored both ways
        selections = [FactSelection(term.id, [r], reverse, keep, hidden.get(r)) for r in totals]
        for r, rows in zip(totals, knowledge.strongest_facts(selections, limit), strict=True):
            sections[r, reverse] = Section(
                r.name.lower(), reverse, totals[r], [row.fact for row in rows]
            )
    return [sections[key] for key in sorted(sections) if sections[key].facts]


def profile_of(knowledge: Knowledge, term: Term) -> profiles.Profile:
    if term.spelling.startswith(wikipedia.CATEGORY_PREFIX):
        return profiles.Profile()
    return profiles.look_up(knowledge, [profiles.Query(term.spelling, is_name=term.is_name)])[0]


def _outside_the_corpus(knowledge: Knowledge, text: str) -> list[Term]:
    """A page, an alias or a word of WordNet's that no fact mentions."""
    text = " ".join(text.split())
    if not is_storable(text):
        return []
    lemmas = [fold(text), *possible_singulars(fold(text))]
    senses = knowledge.senses(lemmas)
    if page := knowledge.find_pages([text]).get(text):
        spelling = page.full_title
    elif lemma := next((lemma for lemma in lemmas if lemma in senses), None):
        spelling = senses[lemma][0].spelling
    elif page := page_titled(knowledge, text):
        spelling = page.full_title
    elif knowledge.meanings([text]):
        spelling = text
    elif named := knowledge.name_senses([text]).get(text):
        spelling = named[0].spelling
    else:
        return []
    is_name = spelling != spelling.lower()
    return [Term(spelling, is_name, 0, term_id(spelling, is_name))]


def _senses(knowledge: Knowledge, term: Term) -> list[Sense]:
    every = knowledge.senses([term.spelling]).get(fold(term.spelling), [])
    alike = [sense for sense in every if sense.is_name == term.is_name]
    # A name of the user's own owes nothing to the common noun: their Heron is no bird.
    others = [] if alike or knowledge.own_names([term.id]) else every
    ids = [sense.synset for sense in alike or others]
    synsets = synsets_with_ancestors(knowledge, ids)
    upwards = (wordnet.Pointer.HYPERNYM, wordnet.Pointer.INSTANCE_OF)
    parents = knowledge.synset_links(synsets, upwards)
    words, glosses = knowledge.synonyms(synsets), knowledge.glosses(ids)

    def chain(synset: int) -> list[str]:
        names: list[str] = []
        while synset in parents and len(names) < _CHAIN:
            synset = max((up for _, up in parents[synset]), key=lambda up: synsets[up].max_depth)
            names.append(synsets[synset].name.rsplit(".", 2)[0].replace("_", " "))
        return names

    return [
        Sense(synsets[i].name, synsets[i].lexname, words.get(i, []), glosses.get(i), chain(i))
        for i in ids
    ]


def _pages(knowledge: Knowledge, term: Term) -> list[Page]:
    name = term.spelling
    meanings = {m.page: m for m in knowledge.meanings([name], _PAGES).get(name, [])}
    ids = list(meanings)
    titled = knowledge.find_pages([name]).get(name)
    if titled and titled.id not in ids:
        ids.insert(0, titled.id)
    if not term.is_name:  # "composer" is the category before it is any article
        ids.sort(key=lambda page: page in meanings and not meanings[page].is_category)
    parents, names = knowledge.parents(ids), knowledge.page_names(ids)
    pages = knowledge.pages([*ids, *(e.page for up in parents.values() for e in up)])
    found = []
    for number in ids:
        page, meaning = pages[number], meanings.get(number)
        categories = [
            Category(pages[edge.page].title, edge.is_a, edge.rule.name.lower())
            for edge in parents.get(number, ())
        ]
        known_as = {wikipedia.name_key(name), wikipedia.name_key(page.title)}
        found.append(
            Page(
                title=page.full_title,
                prior=meaning.prior if meaning and not page.is_category else None,
                found_as=[str(kind.name).lower() for kind in meaning.kinds] if meaning else [],
                categories=sorted(categories, key=lambda each: (not each.is_a, each.title)),
                aliases=[m.name for m in names.get(number, ()) if m.name not in known_as],
                members=_members(knowledge, page) if page.is_category and page == titled else [],
            )
        )
    return found


def _members(knowledge: Knowledge, category: wikipedia.PageRow) -> list[str]:
    edges = knowledge.children([category.id]).get(category.id, ())
    below = knowledge.pages([edge.page for edge in edges]).values()
    return [page.full_title for page in sorted(below, key=lambda p: (not p.is_category, p.title))]
