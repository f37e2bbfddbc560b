"""A term's entry, laid out for a terminal."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from rich.text import Text

from corefkb.cli.fact_view import fact_lines, quotation
from corefkb.cli.output import bar, hanging, styled
from extractors.english.mention_words import PRONOUN_OF_GENDER
from kb.inspection.entities import EntityValue, TermEntity
from kb.inspection.entry import Entry, Page, Section
from kb.read.records import Term
from kb.read.terms import is_typo
from kb.schema.relations import ROLE_PAIRS

# By relation, and whether the term is the fact's `other`. These get a line a fact.
_HEADINGS = {
    ("instance", False): "Is a",
    ("hypernym", False): "Is a kind of",
    ("referred", False): "Referred to as",
    ("referred", True): "Refers to",
    ("hypernym", True): "Kinds",
    ("instance", True): "Instances",
    ("part", True): "Parts",
    ("member", True): "Members",
    ("material", True): "Made of",
    ("part", False): "Part of",
    ("member", False): "Member of",
    ("material", False): "Material of",
}
# These get a line a relation.
_USES = {
    ("subject", False): "subject of",
    ("object", False): "object of",
    ("possessor", False): "has",
    ("possessor", True): "belongs to",
    ("subject", True): "its subjects",
    ("object", True): "its objects",
    ("associated", False): "seen with",
    ("associated", True): "typical near",
    ("follows", False): "comes after",
    ("follows", True): "followed by",
    ("contrast", False): "as against",
    ("subject_subject", False): "subj → subj",
    ("subject_object", False): "subj → obj",
    ("object_subject", False): "obj → subj",
    ("object_object", False): "obj → obj",
    ("subject_subject", True): "subj ← subj",
    ("object_subject", True): "subj ← obj",
    ("subject_object", True): "obj ← subj",
    ("object_object", True): "obj ← obj",
}
_ROLE_PAIRS = {relation.name.lower() for relation in ROLE_PAIRS}
_OF_ROLES = "in that role of these verbs later (→) or earlier (←)"
_ATTRIBUTES = {"type": "is a", "country": "country", "place": "place", "field": "field"}
_LIKELY = 0.5
_MARGIN = 16
_EXAMPLES = 2
_WORTH_SHOWING = 0.1


@dataclass
class EntryView:
    entry: Entry
    width: int
    limit: int
    in_full: bool

    def lines(self) -> Iterator[Text]:
        entry = self.entry
        sections = {(each.relation, each.reverse): each for each in entry.sections}
        yield Text.assemble(styled(entry.term.spelling, "bold"), "  ", _about(entry.term))
        if others := [t for t in entry.other_readings if not is_typo(t, entry.term.count)][:3]:
            yield styled("also " + "; ".join(f"{t} ({_about(t)})" for t in others), "dim")
        yield from _block("Your corrections", self._corrections())
        yield from _block('Empty "it"', self._it_contexts(), "where the pronoun refers to nothing")
        yield from _block("Senses", self._entities(), "and how often each is meant")
        yield from _block("Profile", self._profile(), self._basis())
        yield from _block("WordNet", self._senses(), _share_shown(self.limit, len(entry.senses)))
        yield from _block("Wikipedia", self._pages())
        for key, heading in _HEADINGS.items():
            if section := sections.pop(key, None):
                shown = _share_shown(len(section.facts), section.total)
                yield from _block(heading, self._facts(section), shown)
        yield from _block("Similar", self._neighbours(), "and the contexts that they share")
        roles = {key: sections.pop(key) for key in list(sections) if key[0] in _ROLE_PAIRS}
        yield from _block("Used with", self._uses(sections))
        yield from _block("Its subject or object", self._uses(roles), _OF_ROLES)

    def _labelled(self, label: str, text: Text) -> list[Text]:
        return hanging(text, _MARGIN, self.width, styled(f"  {label}", "dim"))

    def _corrections(self) -> Iterator[Text]:
        for given in self.entry.corrections:
            what = styled(f"{given.relation}: {given.term} → {given.other or given.value}")
            what += styled(f"  {given.note}", "italic") + _in_layer(given.layer)
            yield from self._labelled(given.action, what)

    def _entities(self) -> Iterator[Text]:
        for entity in self.entry.entities:
            pronoun = PRONOUN_OF_GENDER.get(entity.gender or "")
            traits = ", ".join(filter(None, (entity.semantic_class, pronoun)))
            others = (id for id in (entity.item, entity.synset) if id and id not in entity.id)
            ids = ", ".join((entity.id, *others))
            title = styled(entity.name, "bold") + styled(f"  {traits}" if traits else "")
            title += styled(f"  {ids}", "dim") + _in_layer(entity.layer)
            prior = Text.assemble(f"  {entity.prior:.2f} ", (bar(entity.prior, 6), "cyan"))
            yield from hanging(title, _MARGIN, self.width, prior)
            yield from self._entity_facts(entity)
            if entity.aliases:
                aliases = _listed([(alias, "") for alias in entity.aliases], separator="; ")
                yield from self._labelled("  known as", aliases)

    def _entity_facts(self, entity: TermEntity) -> Iterator[Text]:
        def remark(fact: EntityValue) -> str:
            layer = fact.layer if self.in_full or fact.layer != entity.layer else ""
            how = [f"{fact.confidence:.2f}", *fact.sources] if self.in_full else []
            said = ", ".join(filter(None, (*how, layer)))
            return said and f"({said})"

        for attribute, label in _ATTRIBUTES.items():
            facts = [
                (fact.value, remark(fact))
                for fact in entity.facts
                if fact.attribute == attribute and (self.in_full or fact.confidence >= _LIKELY)
            ]
            if facts:
                yield from self._labelled(f"  {label}", _listed(facts[: self.limit], len(facts)))

    def _it_contexts(self) -> Iterator[Text]:
        for context, empty, times in self.entry.it_contexts:
            remark = styled(f"  {times:,}×", "dim")
            yield Text.assemble(
                f"  {empty:.2f} ", (bar(empty, 6), "cyan"), styled(f" it {context}"), remark
            )

    def _basis(self) -> str:
        profile = self.entry.profile
        borrowed = profile.basis not in (None, "phrase")
        basis = f"by its {profile.basis}, {profile.matched}" if borrowed else ""
        reasons = f"from {', '.join(profile.reasons)}" if profile.reasons else ""
        return "; ".join(filter(None, (basis, reasons)))

    def _profile(self) -> Iterator[Text]:
        profile = self.entry.profile
        rows = [
            (word, getattr(profile, name), f"{n:,}×" if (n := profile.counts[name]) else "")
            for name, word in PRONOUN_OF_GENDER.items()
        ]
        classes = sorted(profile.classes.items(), key=lambda pair: -pair[1])
        rows += [("animate", profile.animate, "")]
        rows += [(name, share, "") for name, share in classes[:3] if share >= _WORTH_SHOWING]
        if profile.definite_first is not None:
            rows += [("definite", profile.definite, f"{profile.definite_first:.2f} when first met")]
        for label, share, remark in rows:
            if share is not None:
                drawn = Text.assemble(
                    f"{share:.2f} ", (bar(share, 16), "cyan"), (f" {remark}", "dim")
                )
                yield from self._labelled(label, drawn)
        yield from self._cues()

    def _cues(self) -> Iterator[Text]:
        cues = self.entry.cues
        if not self.in_full:
            times: Counter[str] = Counter()
            for cue in cues:
                times[f"{cue.value} ({cue.pattern.replace('_', ' ')})"] += cue.times
            commonest = [(name, f"{count:,}×") for name, count in times.most_common(3)]
            yield from self._labelled("evidence", _listed(commonest)) if cues else ()
            return
        for cue in cues:
            found = f"{cue.times:,}× {cue.pattern.replace('_', ' ')} in {cue.source}"
            yield from self._labelled(cue.value, styled(found, "dim"))
            if cue.sentence:
                yield from self._labelled("", quotation(cue.sentence, [self.entry.term.spelling]))

    def _senses(self) -> Iterator[Text]:
        for number, sense in enumerate(self.entry.senses[: self.limit], 1):
            gloss = styled(f": {sense.gloss}" if sense.gloss else "")
            text = Text.assemble(styled(", ".join(sense.synonyms), "bold"), gloss)
            yield from hanging(text, 5, self.width, styled(f"{number:3}", "dim"))
            above = " → ".join([sense.synset, *sense.hypernyms])
            yield from hanging(styled(above, "dim"), 5, self.width)

    def _pages(self) -> Iterator[Text]:
        for number, page in enumerate(self.entry.pages):
            prior = "" if page.prior is None else f"{page.prior:.2f} "
            how = styled(f"  {prior}{', '.join(page.found_as).replace('_', ' ')}", "dim")
            yield Text.assemble("  ", styled(page.title, "bold"), how)
            if number == 0 or self.in_full:
                yield from self._page_details(page)

    def _page_details(self, page: Page) -> Iterator[Text]:
        def categories(is_a: bool) -> list[tuple[str, str]]:
            return [
                (each.title, f"({each.rule.replace('_', ' ')})" if self.in_full else "")
                for each in page.categories
                if each.is_a == is_a
            ]

        for label, items in (
            ("  is in", categories(True)),
            ("  related to", categories(False)),
            ("  known as", [(alias, "") for alias in page.aliases]),
            ("  holds", [(member, "") for member in page.members]),
        ):
            if items:
                yield from self._labelled(label, _listed(items[: self.limit], len(items), "; "))

    def _facts(self, section: Section) -> Iterator[Text]:
        labels = [styled(fact.term if section.reverse else fact.other) for fact in section.facts]
        return fact_lines(section.facts, labels, self.width, _EXAMPLES, in_full=self.in_full)

    def _neighbours(self) -> Iterator[Text]:
        names = [styled(near.other) for near in self.entry.neighbours]
        for near, name in zip(self.entry.neighbours, names, strict=True):
            gap = " " * (max(each.cell_len for each in names) - name.cell_len)
            line = Text.assemble("  ", name, gap, f"  {near.similarity:.2f} ")
            line.append(bar(near.similarity, 6), "cyan").append(" ")
            line.append(styled("; ".join(near.contexts), "dim"))
            if not self.in_full:
                line.truncate(self.width, overflow="ellipsis")
            yield line

    def _uses(self, sections: dict[tuple[str, bool], Section]) -> Iterator[Text]:
        for key in [*(key for key in _USES if key in sections), *(sections.keys() - _USES.keys())]:
            section, label = sections[key], _USES.get(key, key[0])
            if self.in_full:
                yield styled(f"  {label}", "bold")
                yield from self._facts(section)
            else:
                words = [(f.term if section.reverse else f.other, "") for f in section.facts]
                yield from self._labelled(label, _listed(words, section.total))


def _about(term: Term) -> str:
    kind = "name" if term.is_name else "common word"
    if term.spelling.startswith("Category:"):
        return "category"
    return f"{kind}, {term.count:,} use{'s' * (term.count != 1)}" if term.count else kind


def _in_layer(layer: str) -> Text:
    return styled(f"  [{layer}]" if layer else "", "dim")


def _block(heading: str, body: Iterable[Text], remark: str = "") -> list[Text]:
    lines = list(body)
    title = Text.assemble((heading, "bold cyan"), styled(f"  {remark}", "dim"))
    return [Text(), title, *lines] if lines else []


def _share_shown(shown: int, total: int) -> str:
    return f"{shown} of {total:,}" if shown < total else ""


def _listed(items: Sequence[tuple[str, str]], total: int = 0, separator: str = ", ") -> Text:
    """Each item with its dim remark, and how many more there are."""
    listed = Text(separator).join(
        Text.assemble(styled(item), styled(f" {remark}".rstrip(), "dim")) for item, remark in items
    )
    return listed.append(f" +{total - len(items):,}" if total > len(items) else "", "dim")
