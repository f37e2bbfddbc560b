import numpy as np

from coref_features.resolver.document import Gender, Kind, Mention, Role, Span, Token
from coref_features.resolver.linking.clustering import LinkThresholds, best_first


def mention(text, kind=Kind.NAME, gender=Gender.UNKNOWN):
    head = Token(0, text, text.lower(), text, "NNP", "nsubj", 0)
    return Mention(Span(0, 1), head, text, kind, Role.SUBJECT, gender=gender)


def person(given, surname):
    found = mention(surname)
    found.head.children = [Token(0, given, given.lower(), given, "NNP", "compound", 0, "PERSON")]
    found.head.entity = "PERSON"
    return found


def links(mentions, odds, thresholds=(0.3, 0.3)):
    """`odds` are each (antecedent, anaphor)'s, against the anaphor's having no antecedent."""
    pairs = np.array(list(odds))
    choices = best_first(mentions, pairs, np.log(list(odds.values())), LinkThresholds(*thresholds))
    return [tuple(pairs[choice.row]) for choice in choices]


def test_a_chain_never_holds_both_a_mister_and_a_she():
    mentions = [
        mention("Helen"),
        mention("Mr. Clinton", gender=Gender.MASCULINE),
        mention("Clinton"),
        mention("she", Kind.PRONOUN, Gender.FEMININE),
    ]
    assert links(mentions, {(1, 2): 50, (2, 3): 8, (0, 3): 2}) == [(1, 2), (0, 3)]


def test_the_members_of_a_chain_count_together():
    mentions = [mention("Bach"), mention("Bach"), mention("Handel"), mention("he", Kind.PRONOUN)]
    assert links(mentions, {(0, 1): 50, (2, 3): 5, (1, 3): 4, (0, 3): 3}) == [(0, 1), (1, 3)]


def test_pronouns_and_nouns_have_their_own_thresholds():
    mentions = [mention("Bach"), mention("the man", Kind.NOMINAL), mention("I", Kind.PRONOUN)]
    mentions[2].person = 1  # a third person would get a second vote
    odds = {(0, 1): 0.5, (0, 2): 0.5}
    assert links(mentions, odds, (0.2, 0.5)) == [(0, 2)]
    assert links(mentions, odds, (0.5, 0.2)) == [(0, 1)]


def test_a_chain_never_holds_both_a_he_and_an_it():
    he, it = (
        mention("he", Kind.PRONOUN, Gender.MASCULINE),
        mention("it", Kind.PRONOUN, Gender.NEUTER),
    )
    assert links([mention("Rex"), he, it], {(0, 1): 9, (0, 2): 9}) == [(0, 1)]


def test_relatives_stay_apart_and_short_forms_do_not():
    mentions = [person("Thomas", "Mann"), mention("Mann"), person("Erika", "Mann")]
    assert links(mentions, {(0, 1): 50, (1, 2): 50}) == [(0, 1)]
    mentions[2] = person("Tom", "Mann")
    assert links(mentions, {(0, 1): 50, (1, 2): 50}) == [(0, 1), (1, 2)]


def test_pronouns_that_follow_each_other_still_find_a_name():
    he = mention("he", Kind.PRONOUN, Gender.MASCULINE)
    odds = {(1, 2): 3, (0, 2): 40}
    assert links([he, mention("Bach"), he], odds) == [(1, 2), (0, 2)]
    assert links([he, mention("Ms. Bach", gender=Gender.FEMININE), he], odds) == [(0, 2)]
    assert links([mention("Handel"), mention("Bach"), he], odds) == [(0, 2)]


def test_a_pronoun_does_not_bring_a_second_name_into_a_chain():
    he = mention("he", Kind.PRONOUN, Gender.MASCULINE)
    odds = {(0, 1): 9, (1, 2): 9}
    assert links([mention("Bach"), he, mention("Handel")], odds) == [(0, 1)]
    assert links([mention("Christopher"), he, mention("Chris")], odds) == [(0, 1), (1, 2)]
    assert links([mention("the man", Kind.NOMINAL), he, mention("Bach")], odds) == [(0, 1), (1, 2)]


def test_one_name_may_still_be_another_name_for_it():
    assert links([mention("Bombay"), mention("Mumbai")], {(0, 1): 9}) == [(0, 1)]
