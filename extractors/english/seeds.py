"""The few words from which scoring learns what sort of thing every other noun names."""

from extractors.english.wordlists import FEMININE_WORDS, MASCULINE_WORDS, MONTHS, WEEKDAYS

# The nouns that name each class, or one of its main branches.
CLASS_SEEDS = {
    "person": "person individual man woman worker professional leader artist official relative",
    "organisation": """organisation organization company institution agency team band party
        government committee association army corporation club group""",
    "animal": "animal mammal bird fish insect reptile amphibian invertebrate vertebrate breed",
    "place": """place location area region country city town village settlement municipality island
        river mountain building room facility road venue""",
    "time": "time period year month week day hour century season era date holiday",
    "event": """event war battle competition tournament festival ceremony meeting attack election
        disaster incident journey celebration accident operation""",
    "thing": """object device tool machine vehicle weapon container furniture clothing substance
        material chemical food drink equipment mineral instrument liquid metal fabric product
        plant tree flower shrub herb fungus crop fruit vegetable organ bone tissue limb""",
    "abstraction": """idea concept theory belief knowledge thought principle ideology
        feeling emotion attitude quality property ability characteristic trait value
        method technique strategy system rule law policy language word term statement message
        discipline science genre style information story song text problem reason factor purpose
        condition status disease disorder relationship difference amount number measure rate
        money payment behaviour behavior effect""",
}
NAMES_OF_TIMES = (MONTHS | WEEKDAYS) - {"april", "may", "june"}  # which are first names too
GENDERED_NOUNS = (MASCULINE_WORDS | {"man", "boy"}, FEMININE_WORDS | {"woman", "girl"})

# For each trait of a noun, a grammatical slot and the words that take such nouns in it.
TRAIT_CONTEXTS = {
    "physical": ("to {} _", "attach mount fit remove replace damage break cover cut paint"),
    "positioned": ("{} _", "front rear upper lower left outer inner hind"),
    "personal": ("{} _", "young elderly wealthy talented fellow prominent respected experienced"),
    "measurable": ("to {} _", "increase reduce measure improve decrease determine"),
}
