"""The words by which the resolver's constraints keep mentions apart. No model learns from them."""

from extractors.english.wordlists import MONTHS, WEEKDAYS, words

# A thing has at most one modifier of each line.
ALTERNATIVES = tuple(
    map(
        words,
        """first second third fourth fifth sixth seventh eighth ninth tenth
        north south east west
        northern southern eastern western northeastern northwestern southeastern southwestern
        red blue green yellow white black brown grey orange purple pink
        left right
        upper middle lower
        top middle bottom
        front rear back
        inner outer
        internal external
        high medium intermediate low
        higher lower
        highest lowest
        maximum minimum
        long short
        longer shorter
        large small
        big small
        larger smaller
        bigger smaller
        largest smallest
        major minor
        old new
        older newer
        older younger
        elder younger
        oldest youngest
        eldest youngest
        senior junior
        early late
        earlier later
        former latter
        previous current next
        male female
        positive negative
        public private
        urban rural
        domestic foreign
        hot cold
        wet dry
        fast slow
        strong weak
        heavy light
        good bad
        best worst
        winning losing
        horizontal vertical
        anterior posterior
        dorsal ventral
        proximal distal
        primary secondary tertiary
        control experimental treated
        control placebo treatment intervention
        liberal conservative""".splitlines(),
    )
)
NEGATING_PREFIXES = ("un", "non", "in", "im", "anti")

# The subject of a purpose clause may be what these procure: "They sent troops to protect them".
PROCURING_VERBS = words(
    """hire employ engage appoint elect choose pay send bring get call summon need want require use
    build wear carry have find ask take form create keep rely depend look turn"""
)
OBJECT_CONTROL_VERBS = words(
    """tell urge beg order force compel persuade convince encourage invite allow permit enable help
    teach train instruct advise warn remind expect trust cause lead challenge dare beseech implore
    command direct entreat pressure push lobby petition authorise authorize oblige inspire"""
)
# "Tom promised Ann to call": the object of these is not the subject of what follows.
SUBJECT_CONTROL_VERBS = words("promise vow threaten")
# "She spoke to her" is of two people, where "she took it with her" is of one.
ARGUMENT_PREPOSITIONS = words("to at of for by")

# Only a being with a mind is the subject of these.
MENTAL_VERBS = words(
    """forget remember apologise apologize refuse promise tell ask say reply answer respond think
    believe know want decide agree admit deny insist ignore blame complain argue laugh smile shout
    yell thank greet listen understand realise realize hope try bother care charge overcharge refund
    bill pay sell cancel email phone call lie assure suggest recommend advise"""
)
# Things that are called "she".
PERSONIFIED_NOUNS = words(
    """ship boat vessel yacht liner ferry steamer schooner frigate cruiser destroyer submarine
    battleship warship carrier tanker car engine locomotive plane aircraft country nation land city
    church moon earth nature sea"""
)
# Words for things that often stand for a person or a speaking being.
FIGURATIVE_NOUNS = words(
    """head chair figure face voice soul spirit ghost mind hand lead talent genius model subject
    case source contact date love thing one other body name robot doll puppet monster"""
)
# Buildings that stand for those who work in them.
PREMISES = words(
    """shop store hotel restaurant cafe café bar pub garage pharmacy supermarket factory plant
    office hospital clinic laboratory lab studio museum library theatre theater cinema station
    airport prison warehouse bakery brewery dealership outlet"""
)

# An "it" that is said to be one of these refers to nothing.
TIMES_OF_DAY = (
    words(
        """morning afternoon evening night dawn dusk daybreak nightfall daylight daytime noon midday
        midnight o'clock bedtime lunchtime dinnertime spring summer autumn winter"""
    )
    | WEEKDAYS
    | MONTHS
)
WEATHER_ADJECTIVES = words("sunny rainy windy foggy snowy stormy overcast raining snowing")
# And these too, if it is so "outside" or "today", or is waited for: "until it was dark".
AMBIENT_ADJECTIVES = words("dark light late early cold hot warm chilly freezing cloudy")
AMBIENT_ADVERBS = words("outside outdoors out today tonight yesterday")
EXTENT_NOUNS = words(
    """time while second minute hour day week month year decade century age mile kilometre kilometer
    way distance"""
)

# Beyond those that the models were trained with.
MORE_SPEECH_VERBS = words(
    """warn admit respond observe suggest protest complain promise conclude confirm stress tweet
    post joke quip laugh sigh snap yell scream plead beg demand inquire enquire repeat retort agree
    acknowledge concede testify"""
)

NAMING_PARTICIPLES = words("called named known dubbed titled entitled christened nicknamed")
