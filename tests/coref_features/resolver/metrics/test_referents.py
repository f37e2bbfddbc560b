from benchmarks.named_referents import wiki_fair_key
from coref_features.resolver.document import Document, ResolvedDocument, Span
from coref_features.resolver.metrics.referents import Key, Referents, named_referents
from coref_features.resolver.parsing.parser import Row, assemble

# Each word has its tag, its label and the place of its head.
FAMILY = """Tom/NNP/nsubj/1 met/VBD/ROOT/1 his/PRP$/poss/3 wife/NN/dobj/1 ,/,/punct/3
    Dorothy/NNP/appos/3 and/CC/cc/1 she/PRP/nsubj/8 thanked/VBD/conj/1 Ann/NNP/dobj/8
    for/IN/prep/8 it/PRP/pobj/10"""
TOM, HIS, DOROTHY, SHE, ANN, IT = (Span(i, i + 1) for i in (0, 2, 5, 7, 9, 11))
WIFE = Span(2, 6)

BANK = """Acme/NNP/compound/1 Bank/NNP/nsubj/2 says/VBZ/ROOT/2 the/DT/det/4 lender/NN/nsubj/5
    likes/VBZ/ccomp/2 the/DT/det/7 bank/NN/dobj/5 as/IN/prep/5 a/DT/det/10 firm/NN/pobj/8"""
ACME, LENDER, THE_BANK, A_FIRM = Span(0, 2), Span(3, 5), Span(6, 8), Span(9, 11)

PAIR = "Lee/NNP/nsubj/3 and/CC/cc/0 Hill/NNP/conj/0 say/VBP/ROOT/3 he/PRP/nsubj/5 won/VBD/ccomp/3"


def resolved(tree, chains):
    words = [word.split("/") for word in tree.split()]
    document = Document.from_sentences("d", [[word[0] for word in words]])
    rows = [Row("", tag, label, int(head), "", False) for _, tag, label, head in words]
    return ResolvedDocument(assemble(document, rows), tuple(chains))


def counts(tree, gold, predicted, labelled=None):
    return named_referents([resolved(tree, predicted)], [Key(gold, labelled)])


def test_an_apposition_holds_a_name_whatever_its_boundaries():
    for gold, predicted in [(WIFE, DOROTHY), (DOROTHY, WIFE)]:
        found = counts(FAMILY, [(gold, SHE)], [(predicted, SHE)])
        assert found == {"pronouns": Referents(1, 1, 1, 1), "descriptions": Referents()}


def test_only_the_first_name_of_a_predicted_chain_counts():
    found = counts(FAMILY, [(TOM, HIS), (WIFE, SHE)], [(TOM, HIS, DOROTHY, SHE, IT)])["pronouns"]
    assert found == Referents(gold=2, gold_right=1, predicted=3, predicted_right=1)
    assert (found.precision, found.recall) == (1 / 3, 1 / 2)


def test_a_later_name_is_not_enough():
    assert counts(FAMILY, [(SHE, ANN)], [(SHE, ANN)])["pronouns"] == Referents()
    assert counts(FAMILY, [(WIFE, SHE, ANN)], [(SHE, ANN)])["pronouns"] == Referents(gold=1)


def test_mentions_outside_the_labelled_part_do_not_count():
    found = counts(FAMILY, [(DOROTHY, SHE)], [(TOM, DOROTHY, SHE, IT)], labelled=Span(3, 10))
    assert found["pronouns"] == Referents(1, 1, 1, 1)


def test_a_description_is_definite_and_its_noun_is_not_in_the_name():
    chain = (ACME, LENDER, THE_BANK, A_FIRM)
    assert counts(BANK, [chain], [chain])["descriptions"] == Referents(1, 1, 1, 1)
    assert counts(BANK, [chain], [(ACME, THE_BANK)])["descriptions"] == Referents(gold=1)


def test_a_coordination_is_not_its_first_name():
    lee, both, he = Span(0, 1), Span(0, 3), Span(4, 5)
    assert counts(PAIR, [(lee, he)], [(both, he)])["pronouns"] == Referents(gold=1)


def test_documents_add_up():
    found = [resolved(FAMILY, [(TOM, HIS)]), resolved(FAMILY, [])]
    assert named_referents(found, [Key([(TOM, HIS)])] * 2)["pronouns"] == Referents(2, 1, 1, 1)


def test_wiki_fairs_items_become_chains_of_tokens():
    mentions = [(0, 3, "Q1"), (8, 11, "Q1"), (12, 16, "QUANTITY"), (19, 22, "Q2")]
    article = {
        "labelled": [0, 26],
        "mentions": [dict(zip(("start", "end", "entity"), m, strict=True)) for m in mentions],
    }
    key = wiki_fair_key(resolved(FAMILY, []).document, article)
    assert key == Key([(TOM, HIS), (DOROTHY,)], Span(0, 6))
