"""The words of a definition: "a Japanese car maker based in Aichi that sells trucks"."""

from extractors.english.wordlists import words

COPULAS = words("is was are were been")
TOPIC_PRONOUNS = words("he she it they")
SUBJECT_FILLERS = words("the has also")
# Looked through in "one of the largest banks" and "a chain of supermarkets".
TRANSPARENT_NOUNS = words("one kind type sort form variety piece pair")
# What follows their "of" is a type as well.
COLLECTIVE_NOUNS = words("species genus breed brand chain series line family group range")
EMPTY_TYPES = words(
    """home host recipient constituent figure title word abbreviation acronym north south east
    west"""
)
# What these mean in a definition, which is not what they mostly mean.
CLASS_OF_TYPE = {
    **dict.fromkeys(("series", "show", "episode", "single", "unit", "play"), "abstraction"),
    **dict.fromkeys(("label", "chain", "side", "franchise"), "organisation"),
    **dict.fromkeys(("state", "country", "nation", "community", "settlement", "seat"), "place"),
    **dict.fromkeys(("character", "forward", "pitcher"), "person"),
}
# Modifiers that say nothing of what a thing deals in.
EMPTY_MODIFIERS = words(
    """former current retired professional multinational international national global worldwide
    public private privately publicly independent major minor large small big little main leading
    famous popular notable prominent important influential well known well-known best-known
    award-winning new old young early late ancient modern contemporary historic defunct upcoming
    first second third fourth fifth sixth seventh eighth ninth tenth last only other same many few
    several such own official original annual local regional northern southern eastern western
    central north south east west northeastern northwestern southeastern southwestern populous
    unincorporated incorporated limited holding traded listed owned based born great top short long
    active single full high low world century year time part various wide common successful parent
    family giant rival"""
)
LOCATING_WORDS = words(
    """based located headquartered situated formed founded established lying found centered centred
    domiciled incorporated registered headquarters office offices"""
)
LOCATING_PREPOSITIONS = words("in from near on at of within off")
WEAK_PREPOSITIONS = words("of on at")  # these locate only a place
SEAT_NOUNS = words("capital seat department territory")
BASED = "based"
MAKER = "manufacturer"
MAKING_VERBS = words("make produce manufacture build")
DEALING_VERBS = MAKING_VERBS | words(
    "sell design develop provide offer operate specialize specialise focus publish supply market"
)
# Their "of" names a field: "a maker of engines", "a professor of law".
DEALER_NOUNS = words(
    """maker manufacturer producer builder developer designer supplier provider retailer seller
    distributor publisher operator vendor professor writer author historian scholar composer"""
)
RELATIVE_PRONOUNS = words("that which who")

# A "chipmaker" is any of these whose field is chips.
MAKER_ENDINGS = ("maker", "manufacturer", "producer", "builder")
# Each is said of a firm as readily as of a person.
TRADER_NOUNS = words(
    """maker manufacturer producer builder developer supplier provider retailer seller distributor
    publisher operator vendor broadcaster brewer lender insurer carrier contractor wholesaler miner
    refiner grocer broker exporter importer employer"""
)
BUSINESS_NOUNS = words("company corporation firm business enterprise conglomerate group")
# Reporters call any large business so: "the oil giant".
LOOSE_BUSINESS_NOUNS = words("giant multinational major concern")
AGENT_ENDINGS = ("er", "or", "ist")
# What may end an organisation's name and be left out of it.
LEGAL_ENDINGS = words(
    """inc inc. ltd ltd. limited corp corp. corporation company co co. llc plc gmbh ag se sa s.a.
    nv n.v. ab s.p.a. group holdings holding international & and f.c. fc a.f.c."""
)
# With one of these before it, a name still names the same thing or a part of it.
NAME_QUALIFIERS = words(
    """north south east west northern southern eastern western central downtown greater metropolitan
    ancient modern old young late former"""
)
NOUN_OF_GENDER = {"masculine": "man", "feminine": "woman"}
TRADE_ENDINGS = ("ance", "ery", "ing", "ion", "er", "or", "e")
# Industries whose name is no noun for what they make.
GOODS_OF_FIELD = {
    "automotive": "car",
    "aerospace": "aircraft",
    "aeronautical": "aircraft",
    "biopharmaceutical": "drug",
    "pharma": "drug",
    "steelmaking": "steel",
    "shipbuilding": "ship",
    "brewing": "beer",
    "defense": "weapon",
    "defence": "weapon",
}
# What the press calls an organisation of each type or field, and WordNet does not.
ALSO_CALLED = {
    **dict.fromkeys(("bank", "banking", "mortgage"), ("lender",)),
    **dict.fromkeys(("supermarket", "hypermarket", "grocery"), ("retailer", "grocer", "chain")),
    **dict.fromkeys(("store", "e-commerce"), ("retailer",)),
    **dict.fromkeys(("telecommunication", "telecommunications"), ("carrier", "operator")),
    **dict.fromkeys(("television", "radio", "channel"), ("broadcaster",)),
    "airline": ("carrier", "company"),
    "club": ("team", "side"),
    "team": ("club", "side"),
    "band": ("group",),
}
