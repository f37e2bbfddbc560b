"""Nouns that are male or female by definition, and not merely by custom."""

from extractors.english.anaphora import GENDERED_NOUNS
from extractors.english.wordlists import FEMININE_WORDS, MASCULINE_WORDS, words

_NOUNS = (
    MASCULINE_WORDS
    | FEMININE_WORDS
    | GENDERED_NOUNS
    | words(
        """male female guy lad lass gal chap bloke dude fellow mommy mummy mama mamma daddy papa
        granny grandma grandpa granddad auntie godfather godmother fiancé fiance fiancee widower
        bachelor spinster maid maiden matron matriarch patriarch friar abbot bridegroom bridesmaid
        ballerina diva tsarina marquis abbess adventuress authoress benefactress deaconess
        enchantress goddess governess headmistress heiress hostess huntress lioness manageress
        marchioness murderess poetess priestess prioress prophetess seamstress shepherdess
        sorceress stewardess tigress viscountess waitress archduchess"""
    )
)
_ENDINGS = ("man", "boy", "girl", "wife")
# These only look like compounds of "man", or are said of women too.
_OF_EITHER = words(
    """human superhuman nonhuman german roman norman ottoman turkoman burman brahman shaman
    talisman caiman cayman doberman freshman chairman ombudsman midwife"""
)
# The same person's pronouns, had they the other gender. "Her" before a noun is "his".
OTHER_GENDER = {"he": "she", "him": "her", "his": "her", "himself": "herself"}
OTHER_GENDER |= {"she": "he", "her": "him", "hers": "his", "herself": "himself"}


def is_gendered(lemma: str) -> bool:
    return lemma in _NOUNS or (lemma.endswith(_ENDINGS) and lemma not in _OF_EITHER)
